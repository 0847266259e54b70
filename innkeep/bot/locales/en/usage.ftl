usage-bad-days = The chart can cover from 1 to { $limit } days.
usage-heading =
    { $whose ->
        [space] **Everyone here, today**
       *[player] **You, today** (a day begins at 00:00 UTC)
    }
usage-of-limit =
    { $limit ->
        [0] { "" }
       *[other] { " " }of { $limit }
    }
usage-detail =
    cached: { $cached }; calls: { $calls }{ $estimated ->
        [0] { "" }
       *[other] , { $estimated } of them estimated
    }
usage-tokens = • Tokens: { $tokens }{ usage-of-limit } ({ usage-detail })
usage-replies = • Replies in the last minute: { $count }{ usage-of-limit }
usage-services = • Web searches, speech and translation: { $count }{ usage-of-limit }
usage-storage = • Storage: { $used }{ usage-of-limit } MB
usage-title =
    { $scope ->
        [everywhere] Tokens in all spaces
       *[here] Tokens here
    }, { $days ->
        [one] today
       *[other] last { $days } days
    }
usage-period = **{ $title }**: { $tokens } ({ usage-detail })
usage-days = • Latest days: { $items }
usage-people = • By person: { $items }
usage-features = • By feature: { $items }
usage-item = { $name }: { $tokens }
usage-others = { $count } others
usage-nobody = Nobody's
usage-owners = Owners in private
usage-purpose =
    { $purpose ->
        [reply] Replies
        [agents] Agents
        [search] Search
        [assistant] Assistant
        [translation] Translation
        [summary] Summaries
        [extraction] Memory extraction
        [recall] Memory recall
       *[other] { $purpose }
    }
usage-cached = Read from the cache
usage-read = Read anew
usage-written = Written
usage-by-day = By day (UTC)
usage-by-person = By person
usage-by-feature = By feature
