privacy-stored = **存储了什么**
    • 在有聊天进行的地方，玩家的消息、悄悄话和图片，连同其 ID 和名字，以及各条回复。戏外发言和无权限者的消息不会存储。
    • 角色卡、用户设定和其他文档，连同修改者，以及与助手的对话。
    • 从故事中整理出的内容：记忆、总结、规划、搜索笔记和译文。
    • 每日 token 用量、授权或屏蔽记录，以及谁删除了什么。
    运行这个机器人的人可以读取以上全部内容。
privacy-sent = **这里的文本会发往何处**
privacy-sent-nothing = 你在这里没有使用权限，因此你在这里写的内容不会被存储或转发。
privacy-sent-story = • 故事、用户设定和图片，用于每条回复：{ $hosts }
privacy-sent-memory = • 故事，用于记忆：{ $hosts }
privacy-sent-asked = • 有人请求总结或使用助手时：{ $hosts }
privacy-sent-agents = • 故事，用于智能体，可能发往：{ $hosts }
privacy-sent-research = • 最近的消息，用于决定搜索什么：{ $hosts }
privacy-sent-search = • 联网搜索时的搜索词：{ $hosts }，随后会访问搜到的网页
privacy-sent-translation = • 消息和回复，用于翻译：{ $hosts }
privacy-sent-speech = • 需要朗读的回复：{ $hosts }
privacy-sent-transcription = • 语音消息，用于转成文字：{ $hosts }
privacy-sent-plugin = • 插件 { $hosts } 可以读取故事，也可能把它发往别处
privacy-this-machine = 机器人所在的机器
privacy-kept = **保存多久**：直到被删除，或机器人被移出服务器或群组 { $days } 天之后。
privacy-backups = 已清除的数据在自动备份中最多还会保留 { $days } 天；在所有者手动创建的备份中，会保留到所有者删除该备份为止。
privacy-backups-unknown = 已清除的数据会留在所有者创建的备份中，直到所有者删除该备份。
privacy-rights = `/privacy export` 可获取你的数据，`/privacy delete` 可将其清除。其他事宜请联系 { $contact }。
privacy-policy = 隐私政策：{ $url }
privacy-export-button = 获取我的数据
privacy-delete-button = 清除我的数据
privacy-erase-button = 永久清除
privacy-not-private = 这里的其他人也会看到你的数据。请私聊向我发送 `/privacy export`。
privacy-export-part = 这是你的数据的第 { $number } 个文件，后面还有。
privacy-exported =
    { $count ->
        [1] 这是你的全部数据。
       *[other] 这是 { $count } 个文件中的最后一个。请把它们全部解压到同一个文件夹。
    }
privacy-read-me =
    你在 Innkeep 中的数据
    
    own/ 是你个人空间中的全部内容：私聊、角色卡、用户设定，以及从中整理出的内容。
    own/files/ 存放 own/documents 所引用的图片和压缩包。
    shared/ 是你在服务器和群组中写下或做过的事。那里其他人的消息和各条回复不只属于你，因此不包含在内。
    
    每个 .jsonl 文件每行一条记录。时间是自 1970 年起的秒数（UTC）。
    以 .001、.002 等结尾的文件是同一个文件的分卷：请按顺序合并。
    如果除本文件外没有其他内容，说明没有存储任何与你有关的数据。
    需要 SillyTavern 能打开的文件，请使用 /chat export 和 /card export。
privacy-delete-ask = **要清除你的全部数据吗？** 这包括你的私聊、个人库和用户设定，你在所有服务器和群组中的消息和悄悄话，以及你加入之后在那里生成的记忆、总结和笔记。此操作无法撤销，可以先用 `/privacy export` 留一份副本。
privacy-delete-owners = **你是所有者，因此这会清除所有所有者与终端共用的整个私人空间。**
privacy-remains = 仍会保留的有：这个平台上已发出的消息；共同故事中的回复（逐字引用你的部分会被删去）；你添加到服务器或群组库中的内容；授权或屏蔽记录中你的 ID；以及今天的 token 用量（保留到明天）。
privacy-not-yours = 这是别人的按钮。要清除你自己的数据，请使用 `/privacy delete`。
privacy-deleted = 你的数据已清除。今后你在聊天中写的内容会重新开始存储。
privacy-erase-who = 请指定某人，或用 ID 指定服务器或群组，例如 `discord:guild:123`。身份组没有数据。
privacy-erase-ask = 要清除 { $name }（{ $id }）的全部数据吗？此操作无法撤销。
privacy-erased = { $id } 的数据已清除。
privacy-export-often = 你刚刚已经请求了 { $count } 次数据。请一小时后再试。
