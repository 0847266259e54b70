prompt-heading =
    发给 { $model } 的**{ $which ->
        [last] 上一次
       *[next] 下一次
    }提示词**（{ $mode ->
        [text] 文本
       *[chat] 聊天
    }补全）：约 { $tokens }/{ $context } token。
prompt-title = 约 { $tokens }/{ $context } token
prompt-section = • { $name }：{ $tokens }
prompt-part-instructions = 指令
prompt-part-card = 角色
prompt-part-persona = 用户设定
prompt-part-lore = 世界书
prompt-part-examples = 对话示例
prompt-part-history = 聊天记录
prompt-part-note = 作者注释
prompt-part-steps = 记忆与指导
prompt-part-reply = 为回复预留
prompt-whole = 没有内容被舍弃。
prompt-left-messages = 已舍弃：最早的 { $count } 条消息。
prompt-left-examples = 已舍弃：{ $count } 段对话示例。
prompt-left-lore-over-budget = 已舍弃：{ $count } 个超出预算的世界书条目。
prompt-left-lore-without-slot = 已舍弃：{ $count } 个在预设中没有位置的世界书条目。
prompt-reused = 它的前 { $share }% 与前一次提示词相同，模型可以复用这部分。
prompt-counted = 模型服务器统计为 { $tokens } token。
prompt-cached = 模型服务器统计为 { $tokens } token，其中 { $cached } 命中缓存。
prompt-rebuilt = 原提示词已不在内存中，这是重新构建的，此后的改动都会体现在这里。
prompt-next-button = 下一次提示词
prompt-lore-button = 世界书
