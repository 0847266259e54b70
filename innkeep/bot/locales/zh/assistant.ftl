assistant-welcome =
    助手已就位，来帮你打磨 **{ $name }**。未经你批准，不会有任何改动。可以试试{ $kind ->
        [card] “让她更内敛一些”“加一个关于魔法体系的条目”或“有没有关于龙的内容？”
        [lorebook] “加一个关于魔法体系的条目”或“有没有关于龙的内容？”
        [workflow] “加一个把控节奏的智能体”或“模拟一个我拔剑的回合”。
        [schema] “把债务也记下来，包括谁欠了什么”。
       *[preset] “要求回复更短一些”或“主提示词写了什么？”
    }
assistant-welcome-new = 描述一下你想要的角色，助手会拟出一张角色卡。
assistant-listening = 从现在起，你在这里输入的内容会发给助手，不会进入故事，直到使用 `/assistant close`。
assistant-in-thread = 直接在这里输入即可。`/assistant close` 结束对话。
assistant-by-command = 输入 `/assistant ask` 再写上你的话；回答只有你能看到。普通消息仍会进入故事。
assistant-thread = 助手在私密子区 **{ $title }** 等你。
assistant-thread-title = 助手：{ $name }
assistant-new-card = 新角色卡
assistant-says = **助手**
assistant-close-button = 退出助手
assistant-closed = 与助手的对话已结束。
assistant-back = 你已退出助手。你输入的内容会重新进入 **{ $name }**。
assistant-none = 你在这里没有与助手对话。可用 `/assistant start` 开始。
assistant-not-private = 这里的其他人也会看到助手的回答。请使用斜杠命令、把我设为本群管理员，或私聊我。
assistant-not-theirs = 你已无权修改它，因此没有执行任何操作。请联系主持人。
assistant-closed-meanwhile = 助手还没完成，对话就已关闭，因此没有提出任何提案。
assistant-endless = 助手经过 { $rounds } 轮仍未完成，我已将它停止。没有任何改动或提案。请一次少提一些要求，或用 `/model task` 给它换个更强的模型。
assistant-slip = ⚠️ 助手的步骤“{ $tool }”失败了，没有造成任何改动：{ $reason }
assistant-built = 批准之后，可用 `/agents on` 开启，用 `/agents studio` 继续完善。
assistant-own-workflow = { $name }的工作流
assistant-own-schema = { $name }的记忆
