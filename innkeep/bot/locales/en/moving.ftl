moving-importing = Importing
moving-exporting = Exporting
moving-player = User
moving-imported = Imported into the owners' space: { $things }.
moving-imported-shared = Imported: { $things }. Cards, lorebooks and presets are in the shared library, and the rest in the owners' space.
moving-exported = Exported to { $path }: { $things }.
moving-known = Already here: { $things }.
moving-left-out = Left out, as Innkeep has no use for them: { $names }
moving-whispers = { $count ->
    [one] One whisper was
   *[other] { $count } whispers were
    } left out, because SillyTavern cannot keep a secret to one character. Each player gets their own with `/chat export`.
moving-next = To carry a chat on, use `/chat resume` in `innkeep chat` or in an owner's DM.
moving-nothing = nothing
moving-more = and { $count } more
moving-repaired =
    { $count ->
        [one] Repaired in 1 file:
       *[other] Repaired in { $count } files:
    }
moving-unused =
    { $count ->
        [one] Will not run here, in 1 file:
       *[other] Will not run here, in { $count } files:
    }
moving-failed =
    { $count ->
        [one] 1 file was skipped:
       *[other] { $count } files were skipped:
    }
moving-memory-alone = It is the memory of a chat that is not beside it. Open that chat and give the file to `/memory import`.
moving-count =
    .card = { $count } { $count ->
        [one] card
       *[other] cards
    }
    .persona = { $count } { $count ->
        [one] persona
       *[other] personas
    }
    .lorebook = { $count } { $count ->
        [one] lorebook
       *[other] lorebooks
    }
    .preset = { $count } { $count ->
        [one] preset
       *[other] presets
    }
    .instruct = { $count } { $count ->
        [one] instruct template
       *[other] instruct templates
    }
    .context = { $count } { $count ->
        [one] context template
       *[other] context templates
    }
    .sysprompt = { $count } { $count ->
        [one] system prompt
       *[other] system prompts
    }
    .schema = { $count } { $count ->
        [one] memory schema
       *[other] memory schemas
    }
    .memory = { $count } { $count ->
        [one] memory graph
       *[other] memory graphs
    }
    .workflow = { $count } { $count ->
        [one] workflow
       *[other] workflows
    }
    .reasoning = { $count } { $count ->
        [one] reasoning template
       *[other] reasoning templates
    }
    .regex = { $count } { $count ->
        [one] regex script
       *[other] regex scripts
    }
    .group = { $count } { $count ->
        [one] group
       *[other] groups
    }
    .chat = { $count } { $count ->
        [one] chat
       *[other] chats
    }
    .message = { $count } { $count ->
        [one] message
       *[other] messages
    }
    .settings = the lore and note settings
moving-interrupted = The import was stopped. Run it again to bring the rest: nothing comes twice.
moving-nothing-inside = It holds no cards, lorebooks, presets or chats. Name SillyTavern's data/default-user folder, or a backup zip.
moving-inner-zip = This is a backup of its own. Name it on the command line to import it.
moving-secrets = This is a link to SillyTavern's secrets, which are never read.
moving-unreadable = It cannot be read ({ $reason }). Check the path and its permissions.
moving-fault = Innkeep failed on it ({ $reason }). Please report that, with the file if you can.
moving-crashed = Reading it ended the worker process, most likely for lack of memory. Try it alone, with more memory free.
moving-no-card = This chat is stored, but its card is not here. Import the card and then the chat again, and it can be played.
moving-missing-book = The settings use the lorebook “{ $name }”, which is not here. Import it together with them.
moving-card-notes = The Author's Notes of single characters are kept for export, and not played: { $names }. `/card edit NAME character-note` gives a card one that is.
moving-global-variables = Global variables are left out ({ $count }). Each chat keeps its own, and starts with none.
moving-no-database = There is nothing to export: { $path } holds no database. Name the bot's config with --config.
moving-unknown-space = There is no space “{ $name }”. These hold something: { $spaces }
moving-not-empty = { $path } is not an empty folder, and nothing is ever overwritten. Name a new or empty one.
moving-not-written = { $path } cannot be written ({ $reason }). The export is incomplete: fix that, and export to a new folder.
moving-export-interrupted = The export was stopped, so { $path } is incomplete. Export again to a new folder.
