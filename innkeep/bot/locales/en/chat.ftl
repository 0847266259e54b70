chat-none = There is no chat here. Begin one with `/chat start`.
chat-unknown = There is no chat “{ $name }” here. `/chat list` shows them.
chat-started = New chat with **{ $name }**. Just write to reply.
chat-started-silent = New chat with **{ $name }**. This card has no greeting, so the first word is yours.
chat-kept = The last one is kept as chat { $id }.
chat-resumed = Back in the chat with **{ $name }**.
chat-recap = **{ $name }:** { $text }
chat-ended = The chat with **{ $name }** has ended. It is kept.
chat-list =
    { $count ->
        [0] No chats yet. Begin one with `/chat start`.
       *[other] **Chats** ({ $count })
    }
chat-line =
    { $label }{ $place ->
        [here] { " " }· here
        [elsewhere] { " " }· in another room
       *[ended] { "" }
    }
chat-resume-button = Resume #{ $id } { $name }
chat-card-preset = It uses the card's preset, { $name }.
chat-narrow = `/chat list` with a card's name shows only that card's chats.
chat-no-cast = It has no card, so nobody can reply. Give `/chat resume { $id }` a card's name to carry on with that card.
chat-has-cast = **{ $name }** has its character. Resume it without naming a card.
