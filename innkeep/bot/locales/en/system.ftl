system-title = System prompt
system-shown = The system prompt is { $origin ->
        [chat] this chat's own
        [card] the card's
        [template] the chosen template's
       *[preset] the preset's
    }:
system-changed = The system prompt is now { $origin ->
        [chat] this chat's own
        [card] the card's
        [template] the chosen template's
       *[preset] the preset's
    }:
system-empty = This chat has no system prompt: the preset's main prompt is off or empty. `/system edit` writes one.
system-edit-button = Edit
system-reset-button = Reset
