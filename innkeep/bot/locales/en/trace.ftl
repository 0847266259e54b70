trace-no-books = This chat has no lore. Import a lorebook with `/lore import`, and put it to use with `/lore bind`.
trace-unknown-entry = No lorebook of this chat has an entry with the title or keyword “{ $name }”. If its book is not in use here, `/lore bind` it.
trace-heading = { $count ->
        [0] No lore entry fires
        [one] One lore entry fires
       *[other] { $count } lore entries fire
    } in the { $which ->
        [last] last
       *[next] next
    } prompt, taking { $tokens } of the { $budget } tokens that lore may have.
trace-footer = `/lore why` tells why an entry did not fire.
trace-why-button = Why not { $name }?
trace-said = { $name }'s message #{ $number }
trace-link = “{ $word }” → **{ $name }**
trace-entry = **{ $name }**
trace-no-slot = (⚠️ not sent: the preset has no place for its position)
trace-cause-message = a message
trace-cause-entry = another entry
trace-cause-field = the card or persona
trace-cause-constant = always on
trace-cause-sticky = still sticky
trace-cause-decorator = @@activate

trace-fired = **{ $name }** ({ $book }) { $which ->
        [last] fired in the last prompt:
       *[next] would fire in the next prompt:
    }
trace-missed = **{ $name }** ({ $book }) { $which ->
        [last] did not fire in the last prompt.
       *[next] would not fire in the next prompt.
    }
trace-fires-next = As things stand now, it would fire in the next one.
trace-reason-elsewhere = Its book goes with another character or persona than the one whose turn it was.
trace-reason-disabled = It is switched off.
trace-reason-no-keys = It has no keywords and is not constant, so nothing can call it up.
trace-reason-no-match = None of its keywords ({ $keys }) is in the last { $detail } messages, which is as far back as lore is looked for.
trace-reason-too-old = “{ $detail }” was said, but further back than the scan depth. `/lore settings` can raise that.
trace-reason-part-of-word = “{ $detail }” is there only inside a longer word, and whole-word matching is on. Add the longer word as a keyword, or turn that setting off.
trace-reason-wrong-case = “{ $detail }” is there only with other capitals, and matching is case-sensitive.
trace-reason-secondary = “{ $detail }” matched, but { $logic ->
        [and_all] it also needs all of
        [not_any] it stays out when there is any of
        [not_all] it stays out when there are all of
       *[and_any] it also needs one of
    } its secondary keywords ({ $secondary }).
trace-reason-trigger = It is only for other kinds of turn, such as continue or swipe.
trace-reason-character = Its character filter leaves out the one who spoke.
trace-reason-delay = It waits until the chat has { $detail } messages.
trace-reason-cooldown = It fired recently, and is cooling down for { $detail } more messages.
trace-reason-decorator = Its text begins with `@@dont_activate`.
trace-reason-only-recursion = It is delayed until recursion, and no other entry started one.
trace-reason-no-recursion = Its keyword is only in another entry, and recursion is off or barred between the two.
trace-reason-group = Another entry of its inclusion group “{ $detail }” was chosen.
trace-reason-chance = It has a { $detail }% chance, and lost the roll.
trace-reason-budget = It matched, but entries that come first had used up the lore budget of { $detail } tokens. Raise its order, or the budget in `/lore settings`.
