proposal-heading = **{ $number }. { $what }**
proposal-only = **{ $what }**
proposal-edit = { $name }: { $what }
proposal-new = New { $kind }: { $name }
proposal-for-card = It will be bound to **{ $name }**.
proposal-entry =
    { $fate ->
        [added] add the entry “{ $name }”
        [deleted] delete the entry “{ $name }”
       *[changed] change the entry “{ $name }”
    }
proposal-entry-heading = ▸ *{ $what }*
proposal-primary = { $name }: primary lorebook
proposal-primary-book = **{ $name }** will play in place of the card's own lorebook, or of its present primary one.
proposal-primary-own = The card will play with its own lorebook.
proposal-attached = That is shortened. The attached file has every change in full.
proposal-approve-all =
    { $count ->
        [1] Approve
       *[other] Approve all
    }
proposal-reject-all =
    { $count ->
        [1] Reject
       *[other] Reject all
    }
proposal-approve-one = Approve { $number }
proposal-reject-one = Reject { $number }
proposal-history-button = History of { $name }
proposal-approved = ✅ Done. { $what }
proposal-rejected = ❌ Rejected. { $what }
proposal-stale = ⚠️ Not done, because that part has been changed since this was proposed. Ask for it again. { $what }
proposal-still-waiting = Still waiting ({ $count }):
proposal-more =
    { $count ->
        [one] One more proposal is waiting: `/assistant review`.
       *[other] { $count } more proposals are waiting: `/assistant review`.
    }
proposal-none = No proposal is waiting for you here.
proposal-gone = That is not waiting for you: it was decided or replaced, or is someone else's. `/assistant review` shows what is.
proposal-too-many = { $limit } proposals are waiting for you. Decide some with `/assistant review` first.
