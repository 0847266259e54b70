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
system-empty = This chat has no system prompt. `/system edit` writes one.
system-forbidden = ⚠️ It is not sent, because the preset **{ $name }** forbids replacing its main prompt. Change that prompt with `/preset edit main`, or use another preset.
system-switched-off = ⚠️ No system prompt is sent, because the preset **{ $name }** has its main prompt off. `/preset toggle main on` brings it back.
system-edit-button = Edit
system-reset-button = Reset
