cli-doctor = Check the config, the tokens, intents and permissions, the database and the models
