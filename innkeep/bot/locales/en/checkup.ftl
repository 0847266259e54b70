checkup-line =
    { $verdict ->
        [fine] ok{ "   " }
        [doubtful] note{ " " }
       *[broken] FAULT
    } { $text }
checkup-summary =
    { $broken ->
        [0] No faults. Notes: { $doubtful }.
       *[other] Faults to mend: { $broken }. Notes: { $doubtful }.
    }
checkup-config = The config is valid.
checkup-config-readable = { $path } holds secrets, and every user of this machine can read it; run chmod 600 on it.
checkup-no-owner = The bot has no owner on { $platform }; set access.owners, or use the code that `innkeep run` prints.
checkup-unknown = The config names { $id }, which the bot cannot see; correct the ID, or add the bot there.
checkup-folder-unwritable = { $path } is not a folder that this user can write to; change its owner, or data_dir.
checkup-folder-full = The disk that holds { $path } has only { $free } MB free.
checkup-database = The database answers and is up to date.
checkup-database-old = The database answers. The next start will bring its tables up to date.
checkup-database-new = There is no database yet. The first start will make one.
checkup-database-damaged = The database file is damaged; stop the bot, keep a copy of the file, and use `innkeep restore`.
checkup-discord-account = Discord accepts the token, as { $account }, and the Message Content Intent is on.
checkup-discord-no-gateway = Discord's gateway did not open, so the bot's permissions could not be checked; see that this machine may open WebSocket connections.
checkup-discord-no-server = The bot is in no server yet. Invite it: { $link }
checkup-discord-permitted =
    The bot has all its permissions in { $count ->
        [one] one server
       *[other] { $count } servers
    }.
checkup-discord-lacks = In { $where } the bot lacks: { $permissions }. A server admin can allow that for its role.
checkup-telegram-account = Telegram accepts the token, as { $account }.
checkup-telegram-privacy = Privacy mode is on, so in groups where the bot is no admin it sees only commands and replies; make it an admin, or send /setprivacy to @BotFather.
checkup-telegram-admin = The bot is an admin of { $id }.
checkup-telegram-not-admin = The bot is no admin of { $id }, so it can neither answer there in private nor be sure who is a member; make it one.
checkup-model = The connection { $name } answers, with { $model } and a context of { $context } tokens.
checkup-model-failed = The connection { $name } does not answer. { $problem }
checkup-model-slow = The connection { $name } wrote nothing in { $seconds } seconds; see whether its server is busy or still loading.
checkup-embedded = The embedded connection { $name } has its model file.
checkup-embedded-absent = The embedded connection { $name } will download its model at the first start.
