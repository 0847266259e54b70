chat-exported =
    The chat with **{ $name }**, { $count ->
        [one] 1 message
       *[other] { $count } messages
    }. SillyTavern can import this file.
