file-imported = 已导入{ $kind } **{ $name }**。
file-imported-book = 已导入世界书 **{ $name }**，含 { $entries } 个条目。可用 `/lore bind` 启用。
file-imported-preset = 已导入预设 **{ $name }**，含 { $prompts } 条提示词。可用 `/preset use` 启用。
file-imported-script = 已导入正则脚本 **{ $name }**，并已启用。
file-imported-script-off = 已导入正则脚本 **{ $name }**。按文件中的设置，它处于停用状态。
file-with-scripts = 它自带 { file-count.scripts }。
file-book-joined = 世界书 **{ $name }** 已与它绑定。
file-book-wanted = 它引用了世界书 **{ $name }**，但这里还没有。把它也导入，两者就会自动绑定。
file-more = ……另有 { $count } 项。
file-in-own-library = 它在你的个人库中，只有你能看到。
file-repairs = 已修复：
file-unused = 在这里不会运行：
file-wear-button = 扮演 { $name }
file-use-button = 在本聊天使用 { $name }
file-scripts-button = 查看脚本
file-exported = 这是 **{ $name }**，SillyTavern 可直接导入。
file-exported-all = 全部内容（{ $count } 项）都在这个文件里，SillyTavern 可直接导入。
file-format = 格式：{ $format }
file-kind =
    { $kind ->
        [card] 角色卡
        [persona] 用户设定
        [lorebook] 世界书
        [chat_preset] 聊天补全预设
        [text_preset] 文本补全预设
        [instruct] 指令模板
        [context] 上下文模板
        [sysprompt] 系统提示词
        [reasoning] 推理模板
        [regex] 正则脚本
        [group] 群聊
        [workflow] 工作流
        [schema] 记忆结构
        [chat] 聊天记录
       *[backup] SillyTavern 备份
    }
file-count =
    .entries = { $count } 个世界书条目
    .greetings = { $count } 条开场白
    .messages = { $count } 条消息
    .prompts = { $count } 条提示词
    .scripts = { $count } 个正则脚本
