system-title = 系统提示词
system-shown =
    系统提示词来自{ $origin ->
        [chat] 本聊天的单独设置
        [card] 角色卡
        [template] 所选模板
       *[preset] 预设
    }：
system-changed =
    系统提示词现在来自{ $origin ->
        [chat] 本聊天的单独设置
        [card] 角色卡
        [template] 所选模板
       *[preset] 预设
    }：
system-empty = 本聊天没有系统提示词：预设的主提示词已关闭或为空。可用 `/system edit` 编写。
system-edit-button = 编辑
system-reset-button = 重置
