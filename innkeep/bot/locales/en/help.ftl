help-steps = **Three steps to a story**
    1. Bring a SillyTavern card: { $platform ->
        [discord] `/card import`, with its PNG or JSON as the file
        [telegram] send its PNG or JSON as a file, captioned `/card import`
       *[terminal] `/card import` and the path of its PNG or JSON
    }. Or meet { $name }, who is here already.
    2. `/chat start` and the character's name.
    3. Write what you say or do. ◀️ and ▶️ show other replies.
help-playing = You are in a chat with **{ $name }**. Just write what you say or do; ◀️ and ▶️ show other replies.
help-wait = There is no chat here yet. Ask { $contact } to start one, then just write what you say or do. `/persona new` sets who you are.
help-line = `/{ $name }` · { $description }
help-in-story = **In the story**
help-others = **Also**
help-more = `/help` with any of these names says more.
