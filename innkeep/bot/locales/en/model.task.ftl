model-task-list = **Tasks** are the model calls that do not write the story. Each kind can have a connection and a preset of its own, for every chat here.
model-task-unset = { $own ->
        [yes] • **{ $kind }**: the chat's model, with the preset **{ $preset }**
       *[no] • **{ $kind }**: the chat's model, with the lean preset
    }
model-task-set = { $own ->
        [yes] • **{ $kind }**: **{ $model }** on **{ $connection }**, with the preset **{ $preset }**
       *[no] • **{ $kind }**: **{ $model }** on **{ $connection }**, with the lean preset
    }
model-task-how = Choose a connection below, or name a connection, a preset and a model after `/model task { $kind }`.
model-task-reset-button = Back to the chat's model
model-task-which = Name the kind of task too: { $kinds }.
model-task-several = { $count } models have “{ $name }” in their names. Type more of it; `/model list` shows them.
