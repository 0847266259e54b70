setup-found = 正在使用 { $host } 上的 { $model }。
setup-offer =
    本机没有正在运行的模型服务器，Innkeep 将自行运行一个模型。
    要下载 { $title }（{ $size } GB）吗？否则将使用演示模型（{ $small } GB）
setup-falling-back = { $title } 下载失败，暂时先用演示模型。
setup-downloading = 正在把 { $title }（{ $size } GB）下载到 { $folder }。只需下载一次。
setup-demo-quality = { $title } 只是演示水平，经常会跟不上剧情。想要更好的回复，请启动 KoboldCpp、llama.cpp 或 Ollama，或运行 `innkeep chat --model { $better }`。
setup-no-such-model = 没有内置模型“{ $name }”；请指定一个存在的 .gguf 文件，或其中之一：{ $known }。
setup-claim = 这个机器人在 { $platform } 上还没有所有者。要成为所有者，请私聊向机器人发送：  /claim { $code }
setup-model-unreachable = { $host } 没有响应；请启动模型服务器，或更正 connections.{ $name }.url。
setup-model-key = { $host } 拒绝了 API 密钥；请重新把它填入 connections.{ $name }.key。
setup-model-address = { $host } 没有列出模型；请等它加载完毕，并检查 connections.{ $name }.kind 和 .url。兼容 OpenAI 的地址通常以 /v1 结尾。
setup-model-none = { $host } 没有加载模型；请在那里加载一个，或设置 connections.{ $name }.model。
setup-model-cuts = 以“openai”方式访问时，{ $host } 会悄悄截断过长的提示词；请把 connections.{ $name }.kind 设为 "{ $kind }"。
setup-model-no-template = Innkeep 不认识 { $host } 上这个模型的指令模板；请设置 connections.{ $name }.template，或删除 mode = "text"。
setup-problem = { $problem }
setup-invalid = 这个 { $field } 不可用：{ $reason }。
setup-token-help =
    首先需要机器人令牌。
    Discord：在 https://discord.com/developers/applications 创建应用，在 Bot 页面开启 Message Content Intent，再点击 Reset Token。
    Telegram：向 @BotFather 发送 /newbot。
setup-ask-token = 机器人令牌（输入不会显示）
setup-not-a-token = 这不是机器人令牌；请完整粘贴，前后不要有其他内容。
setup-model-help =
    令牌可用。接下来选择模型，请输入以下之一：
    “local”：在本机查找 KoboldCpp、llama.cpp、Ollama 或 LM Studio
    服务商：openrouter、openai、anthropic、gemini 或 deepseek
    服务器地址，例如 http://192.168.1.20:5001
    “embedded”：由 Innkeep 自行运行模型
setup-ask-url = 模型
setup-none-local = 本机的常用端口上没有模型服务器响应；请启动一个，或输入地址或“embedded”。
setup-ask-key = API 密钥，如不需要可留空（输入不会显示）
setup-models = 它有 { $count } 个模型，其中包括：{ $models }
setup-ask-model = 模型名称
setup-ask-context = 上下文长度（token）
setup-unfinished = 设置尚未完成，输入就已结束，因此没有写入任何内容。
setup-file-header = 由 `innkeep init` 生成。各项设置的说明见 docs/config.md。
setup-done-discord =
    已写入 { $path }。请用下面的链接把机器人邀请到你的服务器，再用 `innkeep run` 启动：
    { $link }
setup-done-telegram =
    已写入 { $path }。请用 `innkeep run` 启动机器人，然后打开：
    { $link }
setup-again-discord = Discord 拒绝了令牌；请在 Developer Portal 的 Bot 页面点击 Reset Token，并把新令牌粘贴到这里。
setup-again-telegram = Telegram 拒绝了令牌；请向 @BotFather 发送 /token，并把回复粘贴到这里。
setup-again-unreachable = { $host } 没有响应；请启动模型服务器，或输入其他地址。
setup-again-key = { $host } 拒绝了 API 密钥；请重新输入模型，然后粘贴完整的密钥。
setup-again-address = { $host } 没有列出模型；请等它加载完毕，或输入其他地址。兼容 OpenAI 的地址通常以 /v1 结尾。
setup-again-none = { $host } 没有加载模型；请在那里加载一个，再重新输入地址。
setup-again-kind = 以“openai”方式访问时，{ $host } 会悄悄截断过长的提示词；请输入“{ $kind }”、一个空格和它的地址。
setup-again-template = Innkeep 不认识 { $host } 上这个模型的指令模板；请在那里加载其他模型，或输入其他地址。
setup-again-name = 服务器不认识这个模型；请重新输入服务器，再输入其列表中的名称。
setup-again-not-an-api = 这个地址的响应不像模型服务器；请输入其他地址。兼容 OpenAI 的地址通常以 /v1 结尾。
