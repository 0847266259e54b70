update-offer = **{ $newer }** 是 **{ $name }** 的新版本吗？如果是，请选择世界书如何处理。你会先看到改动，聊天也都会保留。想两张卡都留着，不用做任何操作。
update-button =
    .merge = 更新并合并世界书
    .replace = 更新并替换世界书
    .keep = 更新并保留我的世界书
    .analyse = 让助手来比较
update-instructions = 给助手的要求（如有）
update-title = 更新 { $name }
update-counts = 世界书条目：新增 { $added } 个，修改 { $changed } 个，删除 { $removed } 个。
update-spare = 批准后，副本 **{ $name }** 将被移除。
update-in-book = 在世界书 **{ $name }** 中：
update-decided =
    ⚖️ { $what }：{ $take ->
        [mine] 保留你的版本。
        [newer] 采用新版本。
       *[blend] 融合两个版本。
    }{ $why }
update-unjudged = ⚠️ 无法询问模型，因此每处冲突都保留了你的版本。
update-too-different = 两者的差异超过 { $limit } 处，模型处理不了这么多。请改为替换或保留世界书。
update-nothing = **{ $newer }** 相比 **{ $name }** 没有新内容。
update-not-a-card = { $name } 中没有角色卡。请附上角色卡的新版本。
update-which = 这里没有角色卡“{ $name }”。请指明要更新哪一张，或使用 `/card import`。
update-same-file = 这正是当初导入 **{ $name }** 的那个文件。可用 `/card rollback` 撤销之后的修改。
