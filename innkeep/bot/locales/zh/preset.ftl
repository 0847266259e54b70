preset-in-use =
    当前预设是 **{ $name }**，{ $origin ->
        [chat] 由本聊天选定
        [carried] 由角色卡自带
        [card] 绑定于角色卡
        [space] 是这里所有聊天的默认预设
       *[default] 即内置预设
    }。
preset-named = **{ $name }**（{ $kind }）
preset-samplers = 采样器：{ $values }。
preset-samplers-neutral = 采样器：全部为中性值。
preset-length = 回复长度：最多 { $tokens } token。
preset-prompt-count = 提示词：共 { $count } 条，已开启 { $on } 条。
preset-layout =
    布局：{ $layout ->
        [stable] 稳定。每回合变化的内容靠近末尾，模型重读得少，响应更快。
       *[exact] 精确。每个部分的位置都与 SillyTavern 一致。
    }
preset-text-mode = 发给模型的是一整段文本，由以下模板生成：
preset-no-text-mode = 这是文本补全预设，而连接只接受聊天消息。它的采样器会搭配内置提示词使用。
preset-no-template = 这是文本补全预设，但还不知道模型用什么模板。在你通过 `/preset templates` 选定之前，它的采样器会搭配内置提示词使用。
preset-list = **预设**（{ $count }）
preset-line = • { $name }
preset-line-in-use = • **{ $name }**，使用中
preset-carried = { $name }（角色卡自带）
preset-used = 本聊天现在使用{ $kind } **{ $name }**。
preset-no-chat = 这里还没有聊天。`/chat start` 可开始一个，`/preset bind` 可为这里的所有聊天设置预设。
preset-saved = 已保存到 **{ $name }**。
preset-copy-name = { $name }（已调整）
preset-copied = **{ $name }** 是共享或内置的，因此本聊天改用它的副本 **{ $copy }**。
preset-card-copied = 自带此预设的角色卡 **{ $name }** 是共享的。这里的聊天已改用角色卡的副本 **{ $copy }**。
preset-length-title = 最大回复长度（token）
preset-length-set = 回复最长可达 { $tokens } token。这只是上限：想要更长的回复，请在 `/note edit` 中提出要求。
preset-length-capped = 为了给故事留出空间，这个模型的上下文把回复限制在 { $most } token 以内。
preset-examples-set =
    本聊天的对话示例已{ $state ->
        [on] 开启
        [off] 关闭
       *[other] 设为 { $state }
    }。
preset-templates = 正在使用的**模板**
preset-template =
    • { $kind }：**{ $name }**，{ $origin ->
        [chat] 由本聊天选定
        [card] 绑定于角色卡
        [space] 这里的默认
       *[detected] 根据模型自动匹配
    }
preset-template-default =
    • { $kind }：{ $which ->
        [instruct] 未选择，也未检测到
       *[other] 内置
    }
preset-templates-idle = 本聊天以聊天消息的形式发送。指令、上下文和系统提示词模板用于文本补全预设，前两者还需要支持文本补全的连接。
preset-templates-list = **可选模板**（{ $count }）。用 `/preset use` 选择，用 `/preset unbind` 取消。
preset-prompts = **{ $name } 的提示词**（共 { $count } 条，已开启 { $on } 条）。点击按钮可开关，`/preset edit` 可修改文本。
preset-no-prompts = **{ $name }** 是文本补全预设，不含提示词。发送的内容由 `/system edit` 和 `/preset templates` 决定。
preset-prompt-label =
    { $state ->
        [on] ✅
        [writer-only] ✍️
       *[off] ⬜
    } { $name }
preset-prompt-line =
    { $name } · { $length ->
        [0] 空
       *[other] { $length } 个字符
    }
preset-prompt-slot = { $name } · 占位符
preset-prompt-unknown = 当前预设中没有提示词“{ $name }”。`/preset prompts` 可查看列表。
preset-prompt-on = **{ $name }** 已开启。
preset-prompt-writer-only = **{ $name }** 仅对写作模型开启。使用此预设的记忆、智能体和其他任务不会收到它。
preset-prompt-off = **{ $name }** 已关闭。
preset-slot-off =
    ⚠️ { $slot ->
        [history] 没有它，模型完全看不到故事。
       *[lore] 该位置的世界书条目将不再发送。
    }
preset-prompt-is-slot = **{ $name }** 是由角色卡、世界书或聊天填充的占位符，本身没有文本。可用 `/preset toggle` 关闭。
preset-prompt-by-file = **{ $name }** 太长，表单放不下。请修改附件，再连同提示词名称一起交给 `/preset edit`。
preset-prompt-saved = 已保存 **{ $name }** 的文本。
preset-prompt-saved-off = 已保存 **{ $name }** 的文本。这条提示词目前是关闭的；可用 `/preset toggle` 开启。
preset-prompt-new-chat = 新聊天
preset-prompt-new-group = 新群聊
preset-prompt-new-example = 新示例聊天
preset-prompt-continue = 续写推进
preset-prompt-group = 群聊推进
preset-prompt-impersonate = AI 帮答
preset-bound = **{ $name }** 现在是这里所有聊天的默认。
preset-bound-card = 与 **{ $card }** 的聊天现在使用 **{ $name }**。
preset-outranked = 本聊天仍使用它自己或角色卡选定的 **{ $name }**。可用 `/preset use` 更换。
preset-unbound = **{ $name }** 已不再{ $place ->
        [chat] 用于本聊天
        [card] 绑定到 **{ $card }**
       *[space] 是这里的默认
    }。
preset-not-bound = **{ $name }** 没有绑定在那里。如果它绑定的是角色卡，请同时指明角色卡。
preset-delete-warning = 使用它的聊天将恢复各自的默认。
preset-use-button = 用于本聊天
preset-list-button = 其他预设
preset-samplers-button = 采样器
preset-prompts-button = 提示词
preset-length-button = 回复长度
preset-templates-button = 模板
preset-stable-button = 稳定布局
preset-exact-button = 精确布局
preset-examples-on-button = 开启对话示例
preset-examples-off-button = 关闭对话示例
