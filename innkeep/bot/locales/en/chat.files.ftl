chat-exported =
    The chat with **{ $name }**, { $count ->
        [one] 1 message
       *[other] { $count } messages
    }. SillyTavern can import this file.
chat-imported =
    Imported { $count ->
        [one] 1 message
       *[other] { $count } messages
    }.
chat-file-unknown = That is not a SillyTavern chat. Export the chat there as JSONL, and send that file.
chat-file-too-long = That chat is over the limit of { $limit } lines. Split the file in two.
chat-file-needs-card = No card here fits that chat. Import its card first, or name one: `/chat import NAME`.
