turn-busy = A reply is being written. Wait for it, or `/stop` it.
turn-moved-on = The story has moved on since then.
turn-interrupted = I was restarted before the reply began. Nothing that you wrote is lost.
turn-undelivered = The reply is saved, but could not be shown.
turn-no-cast = This chat has no character. Give `/chat resume` this chat and a card to carry on, or start another with `/chat start`.
turn-too-large = This does not fit the model's { $context } tokens: the card and its lore take { $fixed }, the last message { $message }, and the reply needs { $reply }. Shorten the message with `/edit`, or use a smaller card or a larger context.
turn-hidden = The last reply is hidden from the model, so it cannot be continued. `/unhide` it first.
