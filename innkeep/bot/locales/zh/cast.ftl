cast-list =
    { $count ->
        [0] 本聊天没有角色。可用 `/cast add` 添加。
       *[other] 本聊天有 { $count } 个角色。点击名字即可让其发言。
    }
cast-line = • **{ $name }** · 发言频率 { $talk }%
cast-mark-muted = 已禁言
cast-mark-connection = 连接 { $name }
cast-mark-preset = 预设 { $name }
cast-strategy =
    { $strategy ->
        [list] 所有角色按此顺序回答。
        [pooled] 角色轮流发言，每人都说过之后才会再轮到。
        [manual] 角色只在使用 `/cast speak` 时回答。
       *[natural] 被点名或被回复的角色回答，否则按发言频率选一个。
    }可用 `/chat settings` 修改。
cast-added = { $name } 登场了。
cast-unaware = { $name } 不知道自己不在场时说过的话。要让每个角色都知道一切，请在 `/chat settings` 中关闭“在场见闻”。
cast-already = { $name } 已经在场了。
cast-full = 一个场景最多容纳 { $limit } 个角色。可用 `/cast remove` 腾出位置。
cast-removed = { $name } 离场了。用 `/cast add` 可以让其带着记忆回来。
cast-last = { $name } 是这里唯一的角色。请先添加另一个，或用 `/chat end` 结束聊天。
cast-gone = { $name } 已经离场。请先用 `/cast add` 让其回来。
cast-unknown = 本聊天中没有叫这个名字的角色。`/cast list` 可查看谁在场。
cast-muted = { $name } 会留下来听，但在 `/cast unmute` 之前不会回答。
cast-unmuted = { $name } 恢复发言了。
cast-is-muted = { $name } 已被禁言。主持人可以用 `/cast unmute` 解除。
cast-too-few = 这需要两个未被禁言的角色。可用 `/cast add` 添加。
cast-connection = { $name } 现在由连接 { $which } 来写。
cast-connection-reset = { $name } 现在由本聊天的模型来写。
cast-preset = { $name } 在本聊天中现在使用 { $which }。
cast-preset-reset = { $name } 现在使用本聊天的预设和模板。
