file-imported = Imported the { $kind } **{ $name }**.
file-imported-book = Imported the lorebook **{ $name }**, with { $entries ->
        [one] 1 entry
       *[other] { $entries } entries
    }. `/lore bind` puts it to use.
file-imported-preset = Imported the preset **{ $name }**, with { $prompts ->
        [one] 1 prompt
       *[other] { $prompts } prompts
    }. `/preset use` puts it to use.
file-imported-script = Imported the regex script **{ $name }**. It is on.
file-imported-script-off = Imported the regex script **{ $name }**. It is off, as in its file.
file-with-scripts = It brings { file-count.scripts }.
file-book-joined = The lorebook **{ $name }** goes with it.
file-book-wanted = It names the lorebook **{ $name }**, which is not here. Import that too, and the two are joined.
file-more = …and { $count } more.
file-in-own-library = That is in your own library, which only you can see.
file-repairs = Repaired:
file-unused = Will not run here:
file-wear-button = Play as { $name }
file-use-button = Use { $name } in this chat
file-scripts-button = Show the scripts
file-exported = Here is **{ $name }**, as SillyTavern takes it.
file-exported-all = Here is everything in one file ({ $count }), as SillyTavern takes it.

## innkeep inspect

file-format = Format: { $format }
file-kind =
    { $kind ->
        [card] Card
        [persona] Persona
        [lorebook] Lorebook
        [chat_preset] Chat completion preset
        [text_preset] Text completion preset
        [instruct] Instruct template
        [context] Context template
        [sysprompt] System prompt
        [reasoning] Reasoning template
        [regex] Regex script
        [group] Group
        [workflow] Workflow
        [schema] Memory schema
        [chat] Chat
       *[backup] SillyTavern backup
    }
file-count =
    .entries = { $count ->
            [one] 1 lore entry
           *[other] { $count } lore entries
        }
    .greetings = { $count ->
            [one] 1 greeting
           *[other] { $count } greetings
        }
    .messages = { $count ->
            [one] 1 message
           *[other] { $count } messages
        }
    .prompts = { $count ->
            [one] 1 prompt
           *[other] { $count } prompts
        }
    .scripts = { $count ->
            [one] 1 regex script
           *[other] { $count } regex scripts
        }
