turn-busy = 正在生成回复。请稍候，或用 `/stop` 停止。
turn-moved-on = 故事已经往前推进了。
turn-interrupted = 回复开始之前我被重启了。你写的内容没有丢失。
turn-undelivered = 回复已保存，但未能显示。
turn-no-cast = 本聊天没有角色。请用 `/chat resume` 指定本聊天和一张角色卡来继续，或用 `/chat start` 另开一个。
turn-too-large = 内容超出了模型的 { $context } token：角色卡及其世界书占 { $fixed }，最后一条消息占 { $message }，回复还需要 { $reply }。请用 `/edit` 缩短消息，或改用更小的角色卡或更大的上下文。
turn-hidden = 上一条回复已对模型隐藏，无法续写。请先用 `/unhide` 取消隐藏。
