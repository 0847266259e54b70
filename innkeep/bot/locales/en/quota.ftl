quota-whose =
    { $whose ->
        [space] This server or group has
       *[player] You have
    }
quota-replies =
    { quota-whose } reached the limit of { $limit ->
        [one] one reply
       *[other] { $limit } replies
    } a minute. It lifts in { $seconds ->
        [one] a second
       *[other] { $seconds } seconds
    }.
quota-tokens = { quota-whose } used today's { $limit } tokens. The limit lifts at 00:00 UTC, in { $hours } h { $minutes } min.
quota-services = { quota-whose } reached today's limit on web searches, speech and translation, which is { $limit }. It lifts at 00:00 UTC, in { $hours } h { $minutes } min.
quota-storage = { quota-whose } no room for that: { $used } of { $limit } MB are in use. The limit lifts as soon as some chats or cards are deleted; export them first to keep them.
quota-kept = What was written is kept, and will be answered then.
quota-place =
    { $place ->
        [1] The model is busy; you are next
       *[other] The model is busy; you are number { $place } in line
    }
quota-your-turn = It is your turn
