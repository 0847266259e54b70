setup-found = Using { $model } at { $host }.
setup-offer = No model server is running here, so Innkeep will run a model itself.
    Download { $title } ({ $size } GB)? If not, you get a demo model ({ $small } GB)
setup-falling-back = { $title } could not be downloaded, so the demo model will do for now.
setup-downloading = Downloading { $title } ({ $size } GB) to { $folder }. This happens once.
setup-demo-quality = { $title } is demo quality: it will often lose the thread. For better replies start KoboldCpp, llama.cpp or Ollama, or run `innkeep chat --model { $better }`.
setup-no-such-model = There is no embedded model “{ $name }”; name a .gguf file that exists, or one of: { $known }.
setup-claim = This bot has no owner on { $platform } yet. To become it, send the bot this there, in a private message:  /claim { $code }

setup-model-unreachable = Nothing answers at { $host }; start the model server, or correct connections.{ $name }.url.
setup-model-key = { $host } refused the API key; copy it again into connections.{ $name }.key.
setup-model-address = { $host } did not list its models; wait until it has loaded, and check connections.{ $name }.kind and .url. An OpenAI-compatible address usually ends in /v1.
setup-model-none = { $host } has no model loaded; load one there, or set connections.{ $name }.model.
setup-model-cuts = { $host } shortens long prompts unseen when it is spoken to as “openai”; set connections.{ $name }.kind to "{ $kind }".
setup-model-no-template = The instruct template of the model at { $host } is not one that Innkeep knows; set connections.{ $name }.template, or remove mode = "text".
setup-problem = { $problem }
setup-invalid = That { $field } will not do: { $reason }.

setup-token-help = First, a bot token.
    Discord: at https://discord.com/developers/applications make an application, and under Bot switch on Message Content Intent and press Reset Token.
    Telegram: send /newbot to @BotFather.
setup-ask-token = Bot token (not shown)
setup-not-a-token = That is not a bot token; paste it whole, with nothing around it.
setup-model-help = The token works. Next, a model. Enter one of:
    “local”, to find KoboldCpp, llama.cpp, Ollama or LM Studio on this machine
    a service: openrouter, openai, anthropic, gemini or deepseek
    a server's address, such as http://192.168.1.20:5001
    “embedded”, to have Innkeep run a model itself
setup-ask-url = Model
setup-none-local = No model server answers on this machine's usual ports; start one, or enter an address or “embedded”.
setup-ask-key = API key, if it needs one (not shown)
setup-models = It has { $count } models, among them: { $models }
setup-ask-model = Model name
setup-ask-context = Context size in tokens
setup-unfinished = The input ended before setup had finished, so nothing was written.
setup-file-header = Written by `innkeep init`. docs/config.md describes every setting.
setup-done-discord = Wrote { $path }. Invite the bot to your server with this link, then start it with `innkeep run`:
    { $link }
setup-done-telegram = Wrote { $path }. Start the bot with `innkeep run`, then open:
    { $link }
setup-again-discord = Discord refused the token; press Reset Token under Bot in the Developer Portal, and paste the new one here.
setup-again-telegram = Telegram refused the token; send /token to @BotFather, and paste the answer here.
setup-again-unreachable = Nothing answers at { $host }; start the model server, or enter another address.
setup-again-key = { $host } refused the API key; enter the model again, and then paste the whole key.
setup-again-address = { $host } did not list its models; wait until it has loaded, or enter another address. An OpenAI-compatible one usually ends in /v1.
setup-again-none = { $host } has no model loaded; load one there, and enter it again.
setup-again-kind = { $host } shortens long prompts unseen when it is spoken to as “openai”; enter “{ $kind }”, a space, and its address.
setup-again-template = The instruct template of the model at { $host } is not one that Innkeep knows; load another model there, or enter another address.
setup-again-name = The server does not know that model; enter the server again, and then a name from its list.
setup-again-not-an-api = That address does not answer as a model server does; enter another. An OpenAI-compatible one usually ends in /v1.
