preset-in-use = The preset is **{ $name }**, { $origin ->
        [chat] chosen for this chat
        [carried] which the card carries
        [card] which is bound to the card
        [space] the default for all chats here
       *[default] the built-in one
    }.
preset-named = **{ $name }** ({ $kind })
preset-samplers = Samplers: { $values }.
preset-samplers-neutral = Samplers: all neutral.
preset-length = Replies: up to { $tokens } tokens.
preset-prompt-count = Prompts: { $on } of { $count } on.
preset-layout = Layout: { $layout ->
        [stable] stable. What changes each turn sits near the end, so the model rereads less and answers sooner.
       *[exact] exact. Every piece is where SillyTavern puts it.
    }
preset-text-mode = The model is sent one text, built with:
preset-no-text-mode = This is a text completion preset, and the connection takes only chat messages. Its samplers are used with the built-in prompts.
preset-no-template = This is a text completion preset, and the model's template is not known. Its samplers are used with the built-in prompts until you choose one in `/preset templates`.
preset-list = **Presets** ({ $count })
preset-line = • { $name }
preset-line-in-use = • **{ $name }**, in use
preset-carried = { $name } (the card's own)
preset-used = This chat now uses the { $kind } **{ $name }**.
preset-no-chat = There is no chat here. `/chat start` begins one, and `/preset bind` sets the preset for all chats here.
preset-saved = Saved in **{ $name }**.
preset-copy-name = { $name } (tuned)
preset-copied = **{ $name }** is shared or built in, so this chat now uses a copy of it, **{ $copy }**.
preset-card-copied = The card **{ $name }**, which carries this preset, is shared. The chats here now use a copy of the card, **{ $copy }**.
preset-length-title = The longest reply, in tokens
preset-length-set = Replies may run to { $tokens } tokens. This is a limit: to get longer replies, ask for them in `/note edit`.
preset-length-capped = This model's context limits replies to { $most } tokens, so that the story has room.
preset-examples-set = Example dialogues are { $state } in this chat.

preset-templates = **Templates** in use
preset-template = • { $kind }: **{ $name }**, { $origin ->
        [chat] chosen for this chat
        [card] bound to the card
        [space] the default here
       *[detected] to suit the model
    }
preset-template-default = • { $kind }: { $which ->
        [instruct] none chosen, and none detected
       *[other] the built-in one
    }
preset-templates-idle = This chat is sent as chat messages. Instruct, context and system prompt templates are for a text completion preset, and the first two need a connection that takes text.
preset-templates-list = **On offer** ({ $count }). `/preset use` chooses one, and `/preset unbind` takes the choice back.

preset-prompts = **Prompts of { $name }** ({ $on } of { $count } on). A button switches one, and `/preset edit` changes its text.
preset-no-prompts = **{ $name }** is a text completion preset, which has no prompts. `/system edit` and `/preset templates` set what is sent.
preset-prompt-label = { $state ->
        [on] ✅
        [writer-only] ✍️
       *[off] ⬜
    } { $name }
preset-prompt-line = { $name } · { $length ->
        [0] empty
        [one] 1 character
       *[other] { $length } characters
    }
preset-prompt-slot = { $name } · a slot
preset-prompt-unknown = The preset in use has no prompt “{ $name }”. `/preset prompts` lists them.
preset-prompt-on = **{ $name }** is on.
preset-prompt-writer-only = **{ $name }** is on for the writer only. Memory, agents and other tasks that use this preset do not get it.
preset-prompt-off = **{ $name }** is off.
preset-slot-off = ⚠️ { $slot ->
        [history] Without it, the model sees none of the story.
       *[lore] Lore entries in that position are no longer sent.
    }
preset-prompt-is-slot = **{ $name }** is a slot that the card, the lore or the chat fills, so it has no text of its own. `/preset toggle` switches it off.
preset-prompt-by-file = **{ $name }** is too long for a form. Change the attached file, and give it to `/preset edit` with the prompt's name.
preset-prompt-saved = Saved the text of **{ $name }**.
preset-prompt-saved-off = Saved the text of **{ $name }**. That prompt is off; `/preset toggle` switches it on.
preset-prompt-new-chat = New chat
preset-prompt-new-group = New group chat
preset-prompt-new-example = New example chat
preset-prompt-continue = Continue nudge
preset-prompt-group = Group nudge
preset-prompt-impersonate = Impersonation

preset-bound = **{ $name }** is now the default for all chats here.
preset-bound-card = Chats with **{ $card }** now use **{ $name }**.
preset-outranked = This chat goes on with **{ $name }**, which it or its card has chosen. `/preset use` changes that.
preset-unbound = **{ $name }** is no longer { $place ->
        [chat] chosen for this chat
        [card] bound to **{ $card }**
       *[space] the default here
    }.
preset-not-bound = **{ $name }** is not bound there. If it is bound to a card, name the card too.
preset-delete-warning = Chats that use it go back to their default.

preset-use-button = Use in this chat
preset-list-button = Other presets
preset-samplers-button = Samplers
preset-prompts-button = Prompts
preset-length-button = Reply length
preset-templates-button = Templates
preset-stable-button = Stable layout
preset-exact-button = Exact layout
preset-examples-on-button = Turn examples on
preset-examples-off-button = Turn examples off
