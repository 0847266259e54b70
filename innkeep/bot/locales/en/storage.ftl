storage-full = The bot's disk is full, so nothing can be saved for now. The story is safe, and goes on once the bot's owner has made room.
    .operator = The disk is full. Make room on it; nothing that was saved is lost.
storage-away = The bot cannot reach its database for now. The story is safe, and goes on once the database is back.
    .operator = The database cannot be reached. Check that `data_dir` can be written to and, on PostgreSQL, that the server in `database` is running.
storage-refused = { storage-away }
    .operator = PostgreSQL refused the user or the password, or has no database of that name. Check `database` in the config.
storage-bad-url = `database` must look like postgresql+asyncpg://USER:PASSWORD@HOST/NAME. Leave it out to use SQLite.
storage-newer = This database was written by a newer Innkeep: its tables are at version { $found }, and this one knows up to { $known }. Nothing was changed. Update Innkeep, or go back to an older backup with `innkeep restore`.
