note-title = Author's Note
note-shown = **Author's Note** of this chat
note-from-space = **Author's Note**, from the default for all chats here
note-none = This chat has no **Author's Note**. One reminds the model of tone, length or plot, and is not shown in the story. `/note edit` writes it.
note-placement = It goes { $position ->
        [before-main] before the main prompt
        [after-main] after the main prompt
       *[in-chat] { $depth ->
            [0] after the last message
            [one] before the last message
           *[other] before the last { $depth } messages
        } (depth { $depth })
    }, with the role { $role }, { $interval ->
        [one] on every turn
       *[other] once in { $interval } player messages
    }.
note-never = It is never sent, because its interval is 0. `/note interval 1` sends it on every turn.
note-default = **Default Author's Note**, for every chat here that has not set its own
note-no-default = There is no default Author's Note here. Write one after `/note default`.
note-depth-title = How many messages follow the note
note-interval-title = Send it once in how many messages
note-edit-button = Edit
note-clear-button = Clear
note-reset-button = Back to the default
note-depth-button = Depth
note-role-button = Role
note-interval-button = Interval
note-position-button = Position
note-adopt-button = Use this chat's note
note-drop-button = Remove
