persona-unknown = You have no persona “{ $name }”. `/persona list` shows yours, and `/persona new` makes one.
persona-worn = You now play as **{ $name }**.
persona-list =
    { $count ->
        [0] You have no personas, so you play as **{ $name }**. `/persona new` makes one.
       *[other] **Your personas** ({ $count })
    }
persona-line = • { $name }
persona-line-worn = • **{ $name }** (worn here)
persona-offered = The card offers you a part, in this chat only: { $names }.
persona-wear-button = Play as { $name }
persona-bound = You will wear **{ $name }** whenever you enter a new chat with **{ $card }**.
persona-unbound = None of your personas is bound to **{ $card }** now.
persona-nondescript = That is only a name so far: the characters know nothing else of you.
persona-describe-button = Describe
persona-rename-button = Rename
persona-split-button = Only “{ $name }” is the name
persona-split = Your persona is now **{ $name }**, described as “{ $description }”.
persona-split-late = **{ $name }** has been changed since. Use `/persona edit` or `/persona rename`.
