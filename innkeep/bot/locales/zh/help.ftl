help-steps = **三步开始一个故事**
    1. 导入一张 SillyTavern 角色卡：{ $platform ->
        [discord] 使用 `/card import`，附上它的 PNG 或 JSON 文件
        [telegram] 把它的 PNG 或 JSON 作为文件发送，说明文字写 `/card import`
       *[terminal] 输入 `/card import` 和它的 PNG 或 JSON 路径
    }。也可以先见见已经在这里的 { $name }。
    2. 输入 `/chat start` 和角色的名字。
    3. 写下你说的话或做的事。◀️ 和 ▶️ 可切换其他回复。
help-playing = 你正在与 **{ $name }** 聊天。直接写下你说的话或做的事；◀️ 和 ▶️ 可切换其他回复。
help-wait = 这里还没有聊天。请 { $contact } 开始一个，然后直接写下你说的话或做的事。`/persona new` 可设定你是谁。
help-line = `/{ $name }` · { $description }
help-in-story = **故事中**
help-others = **其他**
help-more = 在 `/help` 后加上其中任一名称，可查看详情。
