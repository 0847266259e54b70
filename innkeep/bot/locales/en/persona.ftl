persona-unknown = You have no persona “{ $name }”. `/persona list` shows yours, and `/persona new` makes one.
persona-bad-name = A persona's name has 1 to { $limit } characters. Put a description after “ | ” or on the next line.
persona-worn = You now play as **{ $name }**.
persona-list =
    { $count ->
        [0] You have no personas, so you play as **{ $name }**. `/persona new` makes one.
       *[other] **Your personas** ({ $count })
    }
persona-line = • { $name }
persona-line-worn = • **{ $name }** (worn here)
