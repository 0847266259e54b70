lore-list =
    { $count ->
        [0] There are no lorebooks here. `/lore new` makes one, and `/lore import` adds one.
       *[other] **Lorebooks** ({ $count })
    }
lore-entries =
    { $count ->
        [one] 1 entry
       *[other] { $count } entries
    }
lore-line = • **{ $name }** · { lore-entries } · not in use
lore-line-bound = • **{ $name }** · { lore-entries } · in use for { $places }
lore-line-card = • **{ $name }** · { lore-entries } · inside the card
lore-gives-way = (Not played: the lorebook **{ $name }** is in its place, as in SillyTavern.)
lore-made = Made the lorebook **{ $name }**. `/lore add` writes an entry, and `/lore bind` puts the book to use.

## Where a book is in use

lore-place =
    { $place ->
        [chat] this chat
        [space] every chat here
       *[other] another chat
    }
lore-unknown-place = There is no card, and you have no persona, called “{ $name }”. Name one, or say `chat` or `space`.
lore-no-chat = There is no chat here. Start one first, or name a card, a persona or `space` after the book.
lore-bound = **{ $name }** is now in use for { $place }.
lore-unbound = **{ $name }** is no longer in use for { $place }.
lore-not-bound = **{ $name }** has no binding here for { $place }. Name a card, a persona or `space` after the book.

## Entries

lore-entry-line =
    { $entry }{ $state ->
        [off] { " " }(off)
        [always] { " " }(always on)
       *[keyed] { "" }
    } · { $text }
lore-found =
    { $count ->
        [0] No entry has “{ $text }” in it.
       *[other] **Entries with “{ $text }”** ({ $count })
    }
lore-found-many = **Entries with “{ $text }”** (the first { $count })
lore-unknown-entry = **{ $name }** has no entry with the number, title or keyword “{ $entry }”. `/lore show` lists them.
lore-which-entry = Several entries go by “{ $entry }”. Choose one, or give its number.
lore-add-button = Add an entry
lore-added = Added { $entry } to **{ $name }**.
lore-added-constant = Added { $entry } to **{ $name }**. It has no keywords, so it is always on.
lore-remove-button = Remove
lore-ask-remove = Remove { $entry } from **{ $name }**?
lore-removed = Removed { $entry } from **{ $name }**. `/lore rollback` brings it back.
