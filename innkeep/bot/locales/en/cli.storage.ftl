cli-backup = Write a backup, while the bot runs or not
    .file = where to write it (default: the backups folder in data_dir)
cli-restore = Put a backup in the database's place, keeping what was there as another backup
cli-to-postgres = Copy the SQLite database into the empty PostgreSQL one that the config names
