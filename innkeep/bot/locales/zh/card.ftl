card-counts = { $greetings } 条开场白和 { $entries } 个世界书条目
card-unknown = 这里没有角色卡“{ $name }”。`/card list` 可查看列表，`/card import` 可导入。
card-play-button = 与 { $name } 开始聊天
card-list = **角色卡**（{ $count }）
card-line = • { $name }
card-title = **{ $name }**
    { card-counts }
card-tokens = **Token** 每次提示词约占 { $always }；开场白 { $greeting }，对话示例 { $examples }，世界书 { $lore }
card-creator = **作者** { $text }
card-tags = **标签** { $text }
card-notes = **作者的话** { $text }
card-description = **描述** { $text }
card-scenario = **情景** { $text }
card-bound = **已绑定** { $text }
card-personas = **自带的用户设定** { $text }
card-presets = **自带的预设** { $text }
card-edit-button = 编辑
card-chats-button = 相关聊天
card-found =
    { $count ->
        [0] 没有名称或标签含“{ $text }”的角色卡。
       *[other] **含“{ $text }”的角色卡**（{ $count }）
    }
card-made = 已创建 **{ $name }**。可用 `/card avatar` 设置头像。
card-has-chats = 它的 { $count } 个聊天会保留，也可以导出。没有其他角色的聊天，需要用 `/chat resume` 指定另一张角色卡才能继续。
card-adult = **{ $name }** 带有成人标签，只能在有年龄限制的频道游玩。
card-adult-in-private = **{ $name }** 带有成人标签。机器人所有者可以在配置的 `[access]` 下设置 `adult_in_private`，允许在私聊中游玩。
card-adult-hidden = 它带有成人标签，因此在这里既不显示也不能游玩。
card-attach-what = 请在角色卡后面写上你的某个用户设定，或一个预设。
card-attach-chat-preset = 角色卡只能内嵌聊天补全预设，而 **{ $name }** 不是。
card-attached = **{ $name }** 现在内嵌了 { $what } 的副本，可在它的聊天中使用，并随角色卡一起导出。
card-carries-nothing = **{ $name }** 没有内嵌用户设定或预设。可用 `/card attach` 添加。
card-detach-which = **{ $name }** 内嵌了 { $names }。要移除哪一个？
card-detached = **{ $name }** 不再内嵌 { $what }。可用 `/card rollback` 撤销。
