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
model-task-kind =
    .extraction = Reads the story into memory, in the background.
    .recall = Picks memories before a reply, when recall is deep.
    .summary = Sums up old messages for `/squash new`.
    .agents = Plans each reply, after `/agents on`.
    .search = Looks things up on the web, after `/search on`.
    .assistant = Edits cards, lore and presets with you in `/assistant start`.
    .translation = Translates for `/translate on`, unless a translation service does.
