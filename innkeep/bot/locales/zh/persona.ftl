persona-unknown = 你没有用户设定“{ $name }”。`/persona list` 可查看列表，`/persona new` 可新建。
persona-worn = 你现在扮演 **{ $name }**。
persona-list =
    { $count ->
        [0] 你还没有用户设定，因此以 **{ $name }** 的身份游玩。可用 `/persona new` 新建。
       *[other] **你的用户设定**（{ $count }）
    }
persona-line = • { $name }
persona-line-worn = • **{ $name }**（正在这里使用）
persona-offered = 角色卡为你准备了身份，仅限本聊天：{ $names }。
persona-wear-button = 扮演 { $name }
persona-bound = 以后每次进入与 **{ $card }** 的新聊天，你都会扮演 **{ $name }**。
persona-unbound = 你已没有绑定到 **{ $card }** 的用户设定。
persona-nondescript = 目前只有名字，角色们对你别无所知。
persona-describe-button = 添加描述
persona-rename-button = 改名
persona-split-button = 名字只是“{ $name }”
persona-split = 你的用户设定现在叫 **{ $name }**，描述为“{ $description }”。
persona-split-late = **{ $name }** 之后已被修改。请使用 `/persona edit` 或 `/persona rename`。
