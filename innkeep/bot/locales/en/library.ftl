library-kind =
    { $kind ->
        [card] card
        [persona] persona
        [lorebook] lorebook
        [instruct] instruct template
        [context] context template
        [sysprompt] system prompt
        [reasoning] reasoning template
        [regex] regex script
        [group] group
        [workflow] workflow
        [schema] memory schema
       *[preset] preset
    }
library-mark-shared = shared
library-mark-yours = yours
library-unknown-lorebook = There is no lorebook “{ $name }” here. `/lore list` shows them, and `/lore new` makes one.
library-unknown-preset = There is no preset “{ $name }” here. `/preset list` shows them, and `/preset import` adds one.
library-unknown-regex = There is no regex script “{ $name }” here. `/regex list` shows them.
library-gone = That has just been deleted.
library-bad-name = A name has 1 to { $limit } characters. Put any further text after “ | ” or on the next line.
library-name-taken = The name “{ $name }” is taken. Choose another.
library-read-only = **{ $name }** is shared or built in, so it cannot be changed or deleted here. Make a copy, and change that.
library-not-yours = **{ $name }** is in the care of the game masters here. Ask one of them.

## Copies

library-ask-bring = To be used here, **{ $name }** must be copied from your own library into the one here, where others can see it. Lore that is bound to a card comes along.
library-ask-own-copy = **{ $name }** is shared or built in, so it cannot be changed. Make a copy that takes its place here?
library-copy-button = Copy it here
library-copied = Copied **{ $name }** as **{ $copy }**.
library-renamed = **{ $old }** is now **{ $name }**.
library-ask-delete = Delete the { $kind } **{ $name }** and its history for good?
library-delete-button = Delete
library-deleted = Deleted **{ $name }**.

## The shared library

library-ask-share = Publish **{ $name }** to everyone who uses this bot?
library-share-along = These are bound to it, and are published too: { $names }.
library-share-replaces = The shared ones of these names are replaced, in the chats that use them too: { $names }.
library-share-button = Publish
library-shared = **{ $name }** is in the shared library, as it is now. Share it again to publish later changes.
library-shared-already = **{ $name }** is on offer to everyone already.
library-not-shared = **{ $name }** is not in the shared library.
library-ask-unshare = Delete **{ $name }** from the shared library? Every server, group or person that is using it keeps a copy.
library-unshare-button = Withdraw
library-unshared = **{ $name }** is no longer shared.{ $spaces ->
        [0] { "" }
        [one] { " " }The one server, group or person that was using it keeps a copy.
       *[other] { " " }The { $spaces } servers, groups or people that were using it keep a copy.
    }

## Changes

library-conflict = { $who } changed that part of **{ $name }** in the meantime, so yours was not saved. Open it again to see theirs.
library-does-not-apply = That part of the document is no longer there. Open it again.
library-unknown-revision = The revisions of **{ $name }** go from { $first } to { $last }.
library-bad-number = “{ $text }” is not a whole number from 0 to { $most }.
library-new-picture = **{ $name }** has a new picture.
