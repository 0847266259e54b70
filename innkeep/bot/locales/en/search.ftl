search-off = Search is off in this chat, and its notes stay out of the prompt. `/search on` switches it on.
search-on = Search is on in this chat. The model writes its queries from the story, and they go to **{ $provider }**.
search-on-agent = Before each reply, an agent decides whether facts are needed and keeps them as notes. That takes one more model call, and a few more when it searches. A swipe reuses its notes.
search-on-tools = The writer can search and read pages as it replies. Each time that it does takes one more model call. A character who has been whispered to does not, lest a query give the secret away.
search-on-button = Switch on
search-off-button = Switch off
search-working = Looking for facts…
search-skipped = The search for this reply was skipped.

search-notes = { $count ->
        [0] There are no notes yet.
        [one] **1 note**
       *[other] **{ $count } notes**
    }
search-line = • { $name }
search-line-shared = • { $name } (from another chat)
search-constant = In every prompt.
search-keyed = In the prompt when the story mentions: { $keywords }
search-forget-button = Forget
search-forgotten = Forgot the note **{ $name }**.
search-unknown-note = This chat has no note “{ $name }”. `/search show` lists them.
search-not-own = The note **{ $name }** is shared by the chat { $chat }. Forget it there, or stop sharing there with `/search share off`.
search-shared = This chat shares its notes with every chat here that has search on.
search-unshared = This chat's notes are its own again.
search-no-notes = There are no notes to export. The agent writes them after `/search on`.
search-exported = { $count ->
        [one] The note is attached as a lorebook.
       *[other] The { $count } notes are attached as a lorebook.
    }

search-nothing = Nothing was found.
search-bad-query = A query has at least one word, and at most { $words } words and { $characters } characters.
search-not-text = That page has no text that can be read.
search-blocked = DuckDuckGo gave no results page, which it does when it takes a server for a robot. Try again later; the bot's owner can choose SearXNG or Brave in the config.
search-no-json = SearXNG refused the search. The bot's owner needs to add `json` to `search.formats` in its settings.yml.
search-no-engines = None of SearXNG's engines found anything, and some did not answer. Try again later.
