schema-unknown = There is no memory schema called “{ $name }”. `/schema list` shows them.
schema-built-in = Built-in
schema-list =
    { $count ->
        [0] There are no memory schemas but the built-in one. `/schema new` makes a copy of it to change.
       *[other] Memory schemas:
    }
schema-heading = The memory schema “{ $name }”:
schema-type =
    { $core ->
        [1] • **{ $name }** ({ $id }, always sent): { $columns }
       *[0] • **{ $name }** ({ $id }, sent when recalled): { $columns }
    }
schema-bind-button = Use in this chat
schema-edit-button = Edit
schema-which-type = Which type of “{ $name }”? To add one, give `/schema edit` a new id.
schema-type-label = The type as JSON, or - to remove it
schema-saved = Saved “{ $name }”. `/schema rollback` takes the change back.
schema-unchanged = “{ $name }” says that already.
schema-bound =
    { $to ->
        [card] Chats with { $card } now follow the memory schema “{ $name }”.
        [space] Chats here now follow the memory schema “{ $name }”, unless they or their cards have their own.
       *[chat] This chat now follows the memory schema “{ $name }”.
    }
    It applies to messages that memory has yet to read. To read the others again: `/memory clear`, then `/memory rebuild`.
schema-unbound = That schema is no longer in use there.
schema-not-bound = No schema is bound there. `/schema show` tells which one is in use.
