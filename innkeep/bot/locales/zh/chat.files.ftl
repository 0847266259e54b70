chat-exported =
    聊天 **{ $name }**，共 { $count } 条消息。{ $format ->
        [html] 请用浏览器打开这个文件。
       *[jsonl] 这个文件可以导入 SillyTavern。
    }
chat-imported = 已导入与 **{ $cast }** 的 { $count } 条消息。直接发言即可继续。
chat-file-unknown = 这不是 SillyTavern 的聊天记录。请在那里把聊天导出为 JSONL，再发送该文件。
chat-file-too-long = 这个聊天超过了 { $limit } 行的上限。请把文件拆成两个。
chat-file-needs-card = 这里没有与该聊天匹配的角色卡。请先导入它的角色卡，或指定一张：`/chat import NAME`。
chat-file-damaged = 有 { $count } 行不是可读取的消息，已跳过：第 { $lines } 行。
chat-file-missing-members = 群聊的这些成员在这里没有角色卡，因此不会回复：{ $names }。他们的消息已保留。
chat-transcript-hidden = 已对模型隐藏
chat-transcript-reasoning = 推理过程
chat-transcript-swipes = 另有 { $count } 条备选回复
chat-renamed = 本聊天已改名为 **{ $name }**。
chat-branch-title = { $name }（分支）
chat-branch-nothing = 本聊天还没有消息。先玩一会儿吧。
chat-branched = 已进入 **{ $name }**，从消息 { $at } 继续。原聊天保留为 { $id }。
chat-branched-beside = **{ $name }** 将在同名的新子区中从消息 { $at } 继续。这里的聊天保持不变。
chat-rewind-title = { $name }（回退前）
chat-rewind-nothing = 这已经是最新的消息了。请指定更早的一条。
chat-rewound = 已回到消息 { $at }。原来的故事保留为聊天 { $id }。
chat-rewound-shown = 之后的消息仍显示在屏幕上，但不会再发给模型。
chat-delete-ask = 要删除聊天 { $id } **{ $name }** 及其全部消息和备选回复吗？此操作无法撤销。
chat-delete-button = 删除
chat-deleted = 聊天 **{ $name }** 已删除。已发出的消息仍留在原处。
