command-model-task = Give memory, agents or another kind of task its own model and preset
    .kind = Which kind of task. Leave it out to see them all
    .connection = One of the owner's connections, or “reset”
    .preset = A preset for it, instead of the lean built-in one
    .model = A model's name, or part of it
