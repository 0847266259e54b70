schema-unknown = 没有名为“{ $name }”的记忆结构。`/schema list` 可查看列表。
schema-built-in = 内置
schema-list =
    { $count ->
        [0] 除内置的以外没有其他记忆结构。`/schema new` 可复制一份来修改。
       *[other] 记忆结构：
    }
schema-heading = 记忆结构“{ $name }”：
schema-type =
    • **{ $name }**（{ $id }，{ $core ->
        [1] 始终发送
       *[0] 召回时发送
    }）：{ $columns }
schema-bind-button = 用于本聊天
schema-edit-button = 编辑
schema-which-type = 要修改“{ $name }”的哪个类型？要添加类型，请给 `/schema edit` 一个新的 id。
schema-type-label = 该类型的 JSON；填 - 则移除
schema-saved = 已保存“{ $name }”。可用 `/schema rollback` 撤销。
schema-unchanged = “{ $name }”已经是这样了。
schema-bound =
    { $to ->
        [card] 与 { $card } 的聊天现在使用记忆结构“{ $name }”。
        [space] 这里的聊天现在使用记忆结构“{ $name }”，除非聊天或其角色卡另有指定。
       *[chat] 本聊天现在使用记忆结构“{ $name }”。
    }
    它只对记忆尚未读取的消息生效。要重读其余消息，请先 `/memory clear`，再 `/memory rebuild`。
schema-unbound = 那里已不再使用该记忆结构。
schema-not-bound = 那里没有绑定记忆结构。`/schema show` 可查看正在使用哪一个。
