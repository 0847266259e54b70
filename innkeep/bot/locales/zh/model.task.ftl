model-task-list = **任务**是指不用于写故事的模型调用。每类任务都可以有专用的连接和预设，适用于这里的所有聊天。
model-task-unset =
    • **{ $kind }**：聊天的模型，使用{ $own ->
        [yes] 预设 **{ $preset }**
       *[no] 精简预设
    }
model-task-set =
    • **{ $kind }**：**{ $connection }** 上的 **{ $model }**，使用{ $own ->
        [yes] 预设 **{ $preset }**
       *[no] 精简预设
    }
model-task-how = 请在下方选择连接，或在 `/model task { $kind }` 后写上连接、预设和模型。
model-task-reset-button = 恢复为聊天的模型
model-task-which = 请同时指明任务类型：{ $kinds }。
model-task-several = 有 { $count } 个模型的名称含“{ $name }”。请输入得更完整些；`/model list` 可查看列表。
model-task-kind =
    .extraction = 在后台把故事写入记忆。
    .recall = 召回方式为 deep 时，在回复前挑选记忆。
    .summary = 为 `/squash new` 总结旧消息。
    .agents = 使用 `/agents on` 后规划每条回复。
    .search = 使用 `/search on` 后上网查资料。
    .assistant = 在 `/assistant start` 中和你一起修改角色卡、世界书和预设。
    .translation = 没有翻译服务时，为 `/translate on` 翻译。
