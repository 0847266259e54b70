chat-exported =
    The chat **{ $name }**, { $count ->
        [one] 1 message
       *[other] { $count } messages
    }. { $format ->
        [html] Open this file in a browser.
       *[jsonl] SillyTavern can import this file.
    }
chat-imported =
    Imported { $count ->
        [one] 1 message
       *[other] { $count } messages
    } with **{ $cast }**. Just write to carry on.
chat-file-unknown = That is not a SillyTavern chat. Export the chat there as JSONL, and send that file.
chat-file-too-long = That chat is over the limit of { $limit } lines. Split the file in two.
chat-file-needs-card = No card here fits that chat. Import its card first, or name one: `/chat import NAME`.
chat-file-damaged =
    { $count ->
        [one] Line { $lines } is not a readable message, and was skipped.
       *[other] { $count } lines are not readable messages, and were skipped: { $lines }.
    }
chat-file-missing-members = These members of the group have no card here, so they will not reply: { $names }. Their messages are kept.
chat-transcript-hidden = hidden from the model
chat-transcript-reasoning = Reasoning
chat-transcript-swipes =
    { $count ->
        [one] 1 other swipe
       *[other] { $count } other swipes
    }
chat-renamed = This chat is now called **{ $name }**.
chat-branch-title = { $name } (branch)
chat-branch-nothing = This chat has no messages yet. Play a little first.
chat-branched = Now in **{ $name }**, which goes on from message { $at }. The original is kept as chat { $id }.
chat-branched-beside = **{ $name }** goes on from message { $at } in a new thread of that name. The chat here is unchanged.
chat-rewind-title = { $name } (before rewind)
chat-rewind-nothing = That is the latest message already. Name an earlier one.
chat-rewound = Back at message { $at }. The story as it was is kept as chat { $id }.
chat-rewound-shown = Later messages are still on screen, but the model no longer gets them.
chat-delete-ask = Delete chat { $id }, **{ $name }**, with all its messages and swipes? This cannot be undone.
chat-delete-button = Delete
chat-deleted = The chat **{ $name }** is deleted. Its posts stay where they are.
