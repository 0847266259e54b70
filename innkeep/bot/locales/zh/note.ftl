note-title = 作者注释
note-shown = 本聊天的**作者注释**
note-from-space = **作者注释**，来自这里所有聊天的默认设置
note-none = 本聊天没有**作者注释**。它用来提醒模型注意基调、篇幅或剧情，不会显示在故事中。可用 `/note edit` 编写。
note-placement =
    它位于{ $position ->
        [before-main] 主提示词之前
        [after-main] 主提示词之后
       *[in-chat]
            { $depth ->
                [0] 最后一条消息之后
               *[other] 最后 { $depth } 条消息之前
            }（深度 { $depth }）
    }，身份为 { $role }，{ $interval ->
        [1] 每回合都发送
       *[other] 每 { $interval } 条玩家消息发送一次
    }。
note-never = 它的间隔为 0，因此从不发送。`/note interval 1` 可让它每回合都发送。
note-default = **默认作者注释**，用于这里所有未单独设置的聊天
note-no-default = 这里没有默认作者注释。可以写在 `/note default` 后面。
note-depth-title = 注释之后还有多少条消息
note-interval-title = 每多少条消息发送一次
note-edit-button = 编辑
note-clear-button = 清空
note-reset-button = 恢复默认
note-depth-button = 深度
note-role-button = 身份
note-interval-button = 间隔
note-position-button = 位置
note-adopt-button = 使用本聊天的注释
note-drop-button = 移除
