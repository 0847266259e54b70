cli-about = A roleplay bot for Discord and Telegram. With no subcommand it runs the bot if a platform is configured, and otherwise opens a chat in the terminal.
cli-config = the config file (default: innkeep.toml)
cli-chat = Play in the terminal
    .model = use this embedded model: qwen3-4b, smollm2-360m, smollm2-135m or a .gguf file
cli-init = Ask for a bot token and a model, check both, and write the config
cli-run = Run the bot on every configured platform
