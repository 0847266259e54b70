assistant-welcome =
    The assistant is here for **{ $name }**. Nothing changes until you approve it. { $kind ->
        [card] Try “make her more reserved”, “add an entry on the magic system” or “is there anything on dragons?”.
        [lorebook] Try “add an entry on the magic system” or “is there anything on dragons?”.
        [workflow] Try “add an agent who watches the pacing” or “simulate a turn in which I draw my sword”.
        [schema] Try “remember debts too, with who owes what”.
       *[preset] Try “ask for shorter replies” or “what does the main prompt say?”.
    }
assistant-welcome-new = Describe the character that you want, and the assistant will propose a card.
assistant-listening = What you type here now goes to the assistant and not into a story, until `/assistant close`.
assistant-in-thread = Just type here. `/assistant close` ends the conversation.
assistant-by-command = Write `/assistant ask` and then your message; only you see the answers. Plain messages still go into the story.
assistant-thread = The assistant is waiting for you in the private thread **{ $title }**.
assistant-thread-title = Assistant: { $name }
assistant-new-card = a new card
assistant-says = **Assistant**
assistant-close-button = Leave the assistant
assistant-closed = The conversation with the assistant is over.
assistant-back = You have left the assistant. What you type goes into **{ $name }** again.
assistant-none = You are not talking to the assistant here. `/assistant start` begins.
assistant-not-private = Others would see the assistant's answers here. Use the slash command, make me an admin of this group, or write to me in private.
assistant-not-theirs = That is no longer yours to change, so nothing was done. Ask a game master.
assistant-closed-meanwhile = The conversation was closed before the assistant had finished, so nothing was proposed.
assistant-endless = The assistant was still not done after { $rounds } rounds, so I stopped it. Nothing was changed or proposed. Ask for less at once, or give it a stronger model with `/model task`.
assistant-slip = ⚠️ The assistant's step “{ $tool }” failed and changed nothing: { $reason }
assistant-built = Once you have approved it, `/agents on` turns it on and `/agents studio` refines it.
assistant-own-workflow = { $name }'s workflow
assistant-own-schema = { $name }'s memory
