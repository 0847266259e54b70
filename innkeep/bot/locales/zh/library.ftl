library-kind =
    { $kind ->
        [card] 角色卡
        [persona] 用户设定
        [lorebook] 世界书
        [instruct] 指令模板
        [context] 上下文模板
        [sysprompt] 系统提示词
        [reasoning] 推理模板
        [regex] 正则脚本
        [group] 群聊
        [workflow] 工作流
        [schema] 记忆结构
       *[preset] 预设
    }
library-mark-shared = 共享
library-mark-yours = 个人
library-unknown-lorebook = 这里没有世界书“{ $name }”。`/lore list` 可查看列表，`/lore new` 可新建。
library-unknown-preset = 这里没有预设“{ $name }”。`/preset list` 可查看列表，`/preset import` 可导入。
library-unknown-regex = 这里没有正则脚本“{ $name }”。`/regex list` 可查看列表。
library-gone = 它刚刚被删除了。
library-bad-name = 名称应为 1 到 { $limit } 个字符。其余文本请写在“ | ”之后或下一行。
library-name-taken = 名称“{ $name }”已被占用。请换一个。
library-read-only = **{ $name }** 是共享或内置的，不能在这里修改或删除。请先复制一份，再修改副本。
library-not-yours = **{ $name }** 由这里的主持人管理。请联系他们。
library-ask-bring = 要在这里使用 **{ $name }**，需要把它从你的个人库复制到这里的库，其他人将能看到。绑定到角色卡的世界书会一并复制。
library-ask-own-copy = **{ $name }** 是共享或内置的，不能修改。要创建一个副本，在这里代替它吗？
library-copy-button = 复制到这里
library-copied = 已把 **{ $name }** 复制为 **{ $copy }**。
library-renamed = **{ $old }** 已改名为 **{ $name }**。
library-ask-delete = 要永久删除{ $kind } **{ $name }** 及其历史记录吗？
library-delete-button = 删除
library-deleted = 已删除 **{ $name }**。
library-ask-share = 要把 **{ $name }** 发布给这个机器人的所有用户吗？
library-share-along = 以下内容与它绑定，也会一并发布：{ $names }。
library-share-replaces = 以下同名的共享内容会被替换，正在使用它们的聊天也会受影响：{ $names }。
library-share-button = 发布
library-shared = **{ $name }** 的当前版本已放入共享库。之后的修改需再次共享才会发布。
library-shared-already = **{ $name }** 已经对所有人开放了。
library-not-shared = **{ $name }** 不在共享库中。
library-ask-unshare = 要从共享库中删除 **{ $name }** 吗？正在使用它的空间会保留一份副本。
library-unshare-button = 撤下
library-unshared = **{ $name }** 已不再共享。{ $spaces ->
        [0] { "" }
       *[other] 正在使用它的 { $spaces } 个空间保留了副本。
    }
library-conflict = { $who } 在此期间修改了 **{ $name }** 的这一部分，因此你的修改未保存。重新打开即可看到对方的版本。
library-does-not-apply = 文档的这一部分已不存在。请重新打开。
library-unknown-revision = **{ $name }** 的版本号范围是 { $first } 到 { $last }。
library-bad-number = “{ $text }”不是 0 到 { $most } 之间的整数。
library-new-picture = **{ $name }** 已换上新头像。
