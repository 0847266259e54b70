chat-none = 这里还没有聊天。用 `/chat start` 开始一个吧。
chat-unknown = 这里没有聊天“{ $name }”。`/chat list` 可查看列表。
chat-started = 已开始与 **{ $name }** 的新聊天。直接发言即可回复。
chat-started-silent = 已开始与 **{ $name }** 的新聊天。这张角色卡没有开场白，请你先开口。
chat-kept = 上一个聊天保留为 { $id }。
chat-resumed = 已回到与 **{ $name }** 的聊天。
chat-recap = **{ $name }**：{ $text }
chat-ended = 与 **{ $name }** 的聊天已结束，记录已保留。
chat-list =
    { $count ->
        [0] 还没有聊天。用 `/chat start` 开始一个吧。
       *[other] **聊天**（{ $count }）
    }
chat-line =
    { $label }{ $place ->
        [here] { " " }· 在这里
        [elsewhere] { " " }· 在其他房间
       *[ended] { "" }
    }
chat-resume-button = 继续 #{ $id } { $name }
chat-card-preset = 它使用角色卡自带的预设 { $name }。
chat-narrow = 在 `/chat list` 后加上角色卡名称，可只看它的聊天。
chat-no-cast = 它没有角色卡，因此没人能回复。在 `/chat resume { $id }` 后加上角色卡名称，即可用那张卡继续。
chat-has-cast = **{ $name }** 已有角色。继续它时不必指定角色卡。
