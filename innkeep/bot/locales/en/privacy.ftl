privacy-stored = **What is stored**
    • Players' messages, whispers and pictures where a chat is running, with their id and name, and the replies. Out-of-character remarks and strangers' messages are not.
    • Cards, personas and other documents, with who changed them, and talks with the assistant.
    • What is worked out from a story: memory, summaries, plans, search notes and translations.
    • Tokens used per day, access given or blocked, and who deleted what.
    Whoever runs this bot can read all of it.
privacy-sent = **Where text from here is sent**
privacy-sent-nothing = You have no access here, so nothing that you write here is stored or sent on.
privacy-sent-story = • The story, personas and pictures, for each reply: { $hosts }
privacy-sent-memory = • The story, for memory: { $hosts }
privacy-sent-asked = • For a summary or the assistant, when someone asks: { $hosts }
privacy-sent-agents = • The story, for agents, to any of: { $hosts }
privacy-sent-research = • The latest messages, to decide what to search for: { $hosts }
privacy-sent-search = • Search words, when the web is searched: { $hosts }, and then the pages that it finds
privacy-sent-translation = • Messages and replies, for translation: { $hosts }
privacy-sent-speech = • Replies that are read aloud: { $hosts }
privacy-sent-transcription = • Voice messages, to be written down: { $hosts }
privacy-sent-plugin = • The plugin { $hosts } can read the story, and may send it elsewhere
privacy-this-machine = the bot's own machine
privacy-kept = **How long.** Until it is deleted, or { $days } days after the bot is removed from a server or group.
privacy-backups = Automatic backups keep erased data for up to { $days } days, and any that the owner made by hand until the owner deletes them.
privacy-backups-unknown = Any backup that the owner has made keeps erased data until the owner deletes it.
privacy-rights = `/privacy export` gives you your data, and `/privacy delete` erases it. For anything else, ask { $contact }.
privacy-policy = Privacy policy: { $url }
privacy-export-button = Get my data
privacy-delete-button = Erase my data
privacy-erase-button = Erase for good
privacy-not-private = Others would see your data here. Send me `/privacy export` in a private chat.
privacy-export-part = This is file { $number } of your data. More follow.
privacy-exported =
    { $count ->
        [one] This is all of your data.
       *[other] This is the last of { $count } files. Unpack them all into one folder.
    }
privacy-read-me =
    Your data in Innkeep

    own/ is everything in your own space: private chats, cards, personas, and what was worked out from them.
    own/files/ holds the pictures and archives that own/documents names.
    shared/ is what you wrote or did in servers and groups. Other people's messages and the replies there are not yours alone, so they are left out.

    Each .jsonl file holds one record a line. Times are seconds since 1970, in UTC.
    Files that end in .001, .002 and so on are pieces of one file: join them in that order.
    If there is nothing beside this file, nothing is stored about you.
    For files that SillyTavern opens, use /chat export and /card export.
privacy-delete-ask = **Erase all of your data?** This takes your private chats, your library and personas, and your messages and whispers in every server and group, with the memory, summaries and notes made there since you joined in. It cannot be undone, and `/privacy export` gets you a copy first.
privacy-delete-owners = **You are an owner, so this erases the whole private space that all owners and the terminal share.**
privacy-remains = What stays: posts on this platform; replies in shared stories, with word-for-word quotes of you cut out; what you added to the library of a server or group; your id on any grant or block; and today's token count, until tomorrow.
privacy-not-yours = That button is someone else's. To erase your own data, use `/privacy delete`.
privacy-deleted = Your data is erased. What you write in a chat from now on is stored again.
privacy-erase-who = Name a person, or a server or group by its id, such as `discord:guild:123`. A role has no data.
privacy-erase-ask = Erase all the data of { $name } ({ $id })? It cannot be undone.
privacy-erased = The data of { $id } is erased.
privacy-export-often = You have asked for your data { $count } times just now. Ask again in an hour.
