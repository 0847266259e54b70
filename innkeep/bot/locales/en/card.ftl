card-counts =
    { $greetings ->
        [one] 1 greeting
       *[other] { $greetings } greetings
    } and { $entries ->
        [one] 1 lore entry
       *[other] { $entries } lore entries
    }
card-unknown = There is no card “{ $name }” here. `/card list` shows them, and `/card import` adds one.
card-play-button = Start a chat with { $name }
card-list = **Cards** ({ $count })
card-line = • { $name }
card-title = **{ $name }**
    { card-counts }
card-tokens = **Tokens** about { $always } in every prompt; greeting { $greeting }, examples { $examples }, lore { $lore }
card-creator = **By** { $text }
card-tags = **Tags** { $text }
card-notes = **Notes** { $text }
card-description = **Description** { $text }
card-scenario = **Scenario** { $text }
card-bound = **Bound to it** { $text }
card-personas = **Its personas** { $text }
card-presets = **Its presets** { $text }
card-edit-button = Edit
card-chats-button = Its chats
card-found =
    { $count ->
        [0] No card has “{ $text }” in its name or its tags.
       *[other] **Cards with “{ $text }”** ({ $count })
    }
card-made = Made **{ $name }**. `/card avatar` gives them a picture.
card-has-chats =
    { $count ->
        [one] Its one chat is kept,
       *[other] Its { $count } chats are kept,
    } and can be exported. A chat with no other character cannot go on until `/chat resume` is given another card.

## Adult cards

card-adult = **{ $name }** is tagged as adult, so it plays only in an age-restricted channel.
card-adult-in-private = **{ $name }** is tagged as adult. The bot's owner can allow that in private chats, with `adult_in_private` under `[access]` in the config.
card-adult-hidden = It is tagged as adult, so it is neither shown nor played here.

## What a card carries

card-attach-what = Name one of your personas, or a preset, after the card.
card-attach-chat-preset = A card can carry only chat completion presets, and **{ $name }** is not one.
card-attached = **{ $name }** now carries a copy of { $what }. That is on offer in its chats, and goes wherever the card goes.
card-carries-nothing = **{ $name }** carries no personas or presets. `/card attach` adds one.
card-detach-which = **{ $name }** carries { $names }. Which should go?
card-detached = **{ $name }** no longer carries { $what }. `/card rollback` undoes that.
