regex-list =
    { $count ->
        [0] There are no regex scripts here. `/regex import` adds some.
       *[other] **Regex scripts** ({ $count })
    }
regex-line =
    • { $name } · { $state ->
        [on] on
       *[off] off
    }
regex-switch-button =
    { $state ->
        [on] Turn on
       *[off] Turn off
    } { $name }
regex-on = **{ $name }** is on.
regex-off = **{ $name }** is off.
