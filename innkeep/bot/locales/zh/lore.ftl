lore-list =
    { $count ->
        [0] 这里还没有世界书。`/lore new` 可新建，`/lore import` 可导入。
       *[other] **世界书**（{ $count }）
    }
lore-entries = { $count } 个条目
lore-line = • **{ $name }** · { lore-entries } · 未启用
lore-line-bound = • **{ $name }** · { lore-entries } · 用于：{ $places }
lore-line-card = • **{ $name }** · { lore-entries } · 内嵌于角色卡
lore-gives-way = （未生效：已由世界书 **{ $name }** 代替，与 SillyTavern 一致。）
lore-made = 已创建世界书 **{ $name }**。用 `/lore add` 添加条目，用 `/lore bind` 启用。
lore-place =
    { $place ->
        [chat] 本聊天
        [space] 这里的所有聊天
       *[other] 其他聊天
    }
lore-unknown-place = 没有叫“{ $name }”的角色卡，你也没有这个名称的用户设定。请指定一个，或填 `chat` 或 `space`。
lore-no-chat = 这里还没有聊天。请先开始一个，或在世界书后写上角色卡、用户设定或 `space`。
lore-bound = **{ $name }** 现已用于{ $place }。
lore-unbound = **{ $name }** 已不再用于{ $place }。
lore-not-bound = **{ $name }** 在这里没有绑定到{ $place }。请在世界书后写上角色卡、用户设定或 `space`。
lore-entry-line =
    { $entry }{ $state ->
        [off] （已停用）
        [always] （常驻）
       *[keyed] { "" }
    } · { $text }
lore-found =
    { $count ->
        [0] 没有含“{ $text }”的条目。
       *[other] **含“{ $text }”的条目**（{ $count }）
    }
lore-found-many = **含“{ $text }”的条目**（前 { $count } 个）
lore-unknown-entry = **{ $name }** 中没有编号、标题或关键词为“{ $entry }”的条目。`/lore show` 可查看列表。
lore-which-entry = 有多个条目符合“{ $entry }”。请选择一个，或给出编号。
lore-add-button = 添加条目
lore-added = 已把 { $entry } 添加到 **{ $name }**。
lore-added-constant = 已把 { $entry } 添加到 **{ $name }**。它没有关键词，因此是常驻条目。
lore-remove-button = 移除
lore-ask-remove = 要从 **{ $name }** 中移除 { $entry } 吗？
lore-removed = 已从 **{ $name }** 中移除 { $entry }。可用 `/lore rollback` 恢复。
