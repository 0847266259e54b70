memory-mode =
    { $mode ->
        [on] Memory is **on**. It reads the story in the background, and sends what has left the model's context.
        [off] Memory is **off**. What it holds is kept.
       *[auto] Memory is on **auto**. It costs nothing until this chat nearly fills the model's context.
    }
memory-method =
    { $method ->
        [deep] Recall is **deep**: a model picks the memories before each reply.
       *[fast] Recall is **fast**: no model is called before a reply.
    }
memory-size = Rows: { $rows }. Messages not yet read: { $waiting }.
memory-schema = Its schema comes from “{ $name }”.
memory-schema-unusable = The memory schema in “{ $name }” is faulty, so it is not used.
memory-rebuilding = A rebuild is running.
memory-trouble = The last update failed, and will be tried again after a later reply.
memory-is-off = Memory is off in this chat. `/memory on` turns it on.
memory-empty = This chat's memory holds nothing yet. `/memory show` shows why, and `/memory add` puts a fact in.
memory-no-room = A context of { $context } tokens leaves no room to read the story into memory. Give extraction a larger model with `/model task`, or use a smaller schema.

memory-list-button = Rows
memory-last-button = Last sent
memory-graph-button = Picture
memory-auto-button = Auto
memory-on-button = Turn on
memory-off-button = Turn off
memory-fast-button = Fast recall
memory-deep-button = Deep recall
memory-rebuild-button = Rebuild
memory-stop-button = Stop the rebuild
memory-start-button = Start
memory-clear-button = Empty it
memory-replace-button = Replace it
memory-open-button = Show it
memory-undo-button = Undo
memory-edit-button = Edit
memory-pin-button = Pin
memory-unpin-button = Unpin
memory-forget-button = Forget
memory-release-button = Drop corrections

memory-budget =
    { $tokens ->
        [0] Memory may take a fifth of the context, up to 4,000 tokens and a third of history's room.
       *[other] Memory may take { $tokens } tokens, up to half of history's room.
    }
memory-bad-budget = Give a number of tokens from { $least } to { $most }, or 0 for the usual share.
memory-position =
    { $tables ->
        [core] The Core tables' place:
       *[recall] Recall's place:
    } { $place ->
        [before-card] before the card.
        [after-card] after the card.
        [before-examples] before the example dialogue.
        [after-examples] after the example dialogue.
        [top] above the first message.
       *[end] near the end, at depth { $depth }.
    }
memory-bad-depth = A depth goes with the place “end”, and is from 0 to { $most }.

memory-ask-clear = Empty this chat's memory? Its rows ({ $rows }) and all corrections go for good. `/memory export` saves a copy first.
memory-cleared = This chat's memory is empty. Unless it is off, it reads the story again as you play.
memory-ask-rebuild = Messages that memory has not read: { $messages }. Model calls that it will take: about { $calls }. You can play meanwhile, and it goes on after a restart.
memory-all-read = Memory has read every message but the newest. To read them all again, use `/memory clear` first.
memory-rebuild-begun = The rebuild has begun. `/memory show` shows how far it is, and `/memory rebuild stop` ends it.
memory-rebuild-stopping = The rebuild ends after the call that is under way. What it has read is kept.
memory-rebuild-none = No rebuild is running.
memory-progress = Rebuilding memory: { $read } of { $total } messages read.
memory-rebuilt = Memory is rebuilt. Messages read: { $total }.
memory-rebuild-short = The rebuild ended with { $read } of { $total } messages read. `/memory rebuild` goes on from there.

memory-recalling = Remembering…
memory-deep-late = The recall model took longer than { $seconds } seconds, so fast recall was used.
memory-deep-failed = The recall model failed, so fast recall was used.

memory-list =
    { $count ->
        [0] Memory has no such rows yet. `/memory show` says how much it has read, and `/memory add` puts a fact in.
       *[other] What memory holds, newest first:
    }
memory-row = **{ $kind }** { $text }
memory-message = • **#{ $number } { $name }** { $text }
memory-given = not from this chat's messages
memory-from =
    { $children ->
        [0] from messages #{ $first } to #{ $last }
       *[other] a summary of { $children } rows, from messages #{ $first } to #{ $last }
    }
memory-column =
    { $fixed ->
        [1] • { $column } (corrected):
       *[0] • { $column }:
    }
memory-tie = ↳ { $start } → { $relation } → { $end }
memory-name-label = Name
memory-unknown-row = Memory has no row called “{ $name }”. `/memory search` finds rows by what they say.
memory-row-gone = That row is no longer in this chat's memory. `/memory list` shows what is.
memory-unknown-type = This chat's memory has no type “{ $name }”. `/schema show` lists its types.
memory-unknown-column = That row has no column “{ $name }”. It has: { $columns }.
memory-too-long = That is { $length } characters, and “{ $column }” holds { $limit }. Shorten it, or put it in a lorebook.
memory-needs-text = “{ $column }” cannot be empty. `/memory forget` takes the whole row out.
memory-added = Memory now holds “{ $name }”.
memory-edited = Corrected “{ $name }”. Extraction will leave that column as you wrote it.
memory-released = The columns of “{ $name }” follow the story again.
memory-pinned = “{ $name }” is now sent with every reply of those who know it.
memory-unpinned = “{ $name }” is no longer pinned.
memory-forgot = Forgot “{ $name }”, and extraction will not bring it back. The messages that tell of it can still be recalled: `/hide` keeps one out.
memory-forgot-all = Forgot “{ $name }” and every row that it sums up. The messages that tell of them can still be recalled: `/hide` keeps one out.
memory-undone = That change to memory is taken back.
memory-nothing-to-undo = That change is no longer in this chat's memory.

memory-found =
    { $count ->
        [0] Nothing in memory or in the story matches “{ $text }”.
       *[other] Found for “{ $text }”:
    }
memory-indexing = Older messages are still being indexed, so there may be more in a moment.
memory-nothing-sent = Memory has put nothing into a recent prompt. It begins once messages leave the model's context.
memory-after-whisper = That prompt held a whisper, so only the one who whispered can see this, in private.
memory-last =
    { $method ->
        [deep] For { $name }'s reply to #{ $number }, memory sent { $tokens } tokens, picked by deep recall.
       *[fast] For { $name }'s reply to #{ $number }, memory sent { $tokens } tokens, picked by fast recall.
    }
memory-last-gone = Left out here because they have changed or gone since: { $count }.
memory-why =
    { $why ->
        [core] — *Core: always sent*
        [pinned] — *pinned*
        [named] — *named as “{ $detail }”*
        [words] — *shares words: { $detail }*
        [meaning] — *close in meaning*
        [linked] — *tied to “{ $detail }”*
        [beside] — *next to a message that matched*
        [date] — *from a date that was named*
       *[chosen] — *chosen by the recall model*
    }
memory-drawn = Rows in the picture: { $shown } of { $rows }. `/memory graph` with a name shows that row's surroundings.

memory-exported = Here is this chat's memory. Rows: { $rows }.
memory-ask-replace = Replace this chat's memory (rows: { $old }) with the file's (rows: { $new })? Corrections go too.
memory-imported = Rows imported: { $rows }. They hang on this chat's messages, and go when those do.
memory-imported-past = Rows imported: { $rows }. They are not of this chat's messages, so they stand as its past, and everyone knows them.
memory-strange-types = This chat's schema lacks some of their types, so those rows are kept but not sent: { $names }. `/schema import` brings the schema in.
memory-not-a-graph = That file is no memory graph. Use one from `/memory export` or from Luker's export, or a chat's memory_graph__floor_log file.
memory-is-schema = That file is a memory schema. `/schema import` takes it.
memory-empty-file = That file holds no rows for this chat.
memory-old-log = That memory is in an older Luker's format. Open the chat once in today's Luker, which converts it, and import it again. Or have it worked out anew with `/memory rebuild`.
memory-bad-log = Change { $number } of that log does not fit what came before it. Import the chat that it belongs to first, or export the graph from Luker.
memory-type-twice = That schema has two types with the id “{ $name }”. Give each its own.
