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
    About { $tokens } tokens, { card-counts }
card-creator = **By** { $text }
card-tags = **Tags** { $text }
card-notes = **Notes** { $text }
card-description = **Description** { $text }
card-scenario = **Scenario** { $text }
