prompt-heading = **The { $which ->
        [last] last
       *[next] next
    } prompt** for { $model } ({ $mode ->
        [text] text
       *[chat] chat
    } completion): about { $tokens } of { $context } tokens.
prompt-title = About { $tokens } of { $context } tokens
prompt-section = • { $name }: { $tokens }
prompt-part-instructions = Instructions
prompt-part-card = Character
prompt-part-persona = Persona
prompt-part-lore = Lore
prompt-part-examples = Example dialogues
prompt-part-history = History
prompt-part-note = Author's Note
prompt-part-steps = Memory and guidance
prompt-part-reply = Kept for the reply
prompt-whole = Nothing was left out.
prompt-left-messages = Left out: the oldest { $count ->
        [one] message
       *[other] { $count } messages
    }.
prompt-left-examples = Left out: { $count } example { $count ->
        [one] dialogue
       *[other] dialogues
    }.
prompt-left-lore-over-budget = Left out: { $count } lore { $count ->
        [one] entry
       *[other] entries
    } over the lore budget.
prompt-left-lore-without-slot = Left out: { $count } lore { $count ->
        [one] entry
       *[other] entries
    } that the preset has no place for.
prompt-reused = Its first { $share }% is the same as the prompt before, so the model can reuse that part.
prompt-counted = The model's server counted { $tokens } tokens.
prompt-cached = The model's server counted { $tokens } tokens, and had { $cached } of them in its cache.
prompt-rebuilt = The original is no longer in memory, so I built it again. Any change since then shows here.
prompt-next-button = Next prompt
prompt-lore-button = Lore
