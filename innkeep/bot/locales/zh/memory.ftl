memory-mode =
    { $mode ->
        [on] 记忆已**开启**。它在后台阅读故事，并发送已移出模型上下文的内容。
        [off] 记忆已**关闭**。已有内容会保留。
       *[auto] 记忆处于**自动**模式。在本聊天快占满模型上下文之前，不产生任何开销。
    }
memory-method =
    { $method ->
        [deep] 召回方式为**深度**：每次回复前由模型挑选记忆。
       *[fast] 召回方式为**快速**：回复前不调用模型。
    }
memory-size = 记录：{ $rows } 条。尚未读取的消息：{ $waiting } 条。
memory-schema = 记忆结构来自“{ $name }”。
memory-schema-unusable = “{ $name }”中的记忆结构有误，因此未被使用。
memory-rebuilding = 正在重建。
memory-trouble = 上次更新失败了，会在之后的某条回复后重试。
memory-is-off = 本聊天未开启记忆。可用 `/memory on` 开启。
memory-empty = 本聊天的记忆还是空的。`/memory show` 可查看原因，`/memory add` 可写入一件事。
memory-no-room = { $context } token 的上下文不足以把故事读入记忆。请用 `/model task` 给 extraction 换一个更大的模型，或使用更小的记忆结构。
memory-list-button = 记录
memory-last-button = 上次发送
memory-graph-button = 图谱
memory-auto-button = 自动
memory-on-button = 开启
memory-off-button = 关闭
memory-fast-button = 快速召回
memory-deep-button = 深度召回
memory-rebuild-button = 重建
memory-stop-button = 停止重建
memory-start-button = 开始
memory-clear-button = 清空
memory-replace-button = 替换
memory-open-button = 查看
memory-undo-button = 撤销
memory-edit-button = 编辑
memory-pin-button = 固定
memory-unpin-button = 取消固定
memory-forget-button = 遗忘
memory-release-button = 放弃更正
memory-budget =
    { $tokens ->
        [0] 记忆最多可占上下文的五分之一，且不超过 4,000 token 和聊天记录空间的三分之一。
       *[other] 记忆最多可占 { $tokens } token，且不超过聊天记录空间的一半。
    }
memory-bad-budget = 请填 { $least } 到 { $most } 之间的 token 数，或填 0 使用默认比例。
memory-position =
    { $tables ->
        [core] 核心表
       *[recall] 召回内容
    }的位置：{ $place ->
        [before-card] 角色卡之前。
        [after-card] 角色卡之后。
        [before-examples] 对话示例之前。
        [after-examples] 对话示例之后。
        [top] 第一条消息之前。
       *[end] 接近末尾，深度 { $depth }。
    }
memory-bad-depth = 深度只能与位置“end”搭配，范围是 0 到 { $most }。
memory-ask-clear = 要清空本聊天的记忆吗？全部 { $rows } 条记录和所有更正都将永久删除。可以先用 `/memory export` 保存一份。
memory-cleared = 本聊天的记忆已清空。只要没有关闭，它会随着游玩重新阅读故事。
memory-ask-rebuild = 记忆尚未读取 { $messages } 条消息，大约需要调用模型 { $calls } 次。期间可以照常游玩，重启后也会继续。
memory-all-read = 除最新的消息外，记忆已全部读完。要从头重读，请先使用 `/memory clear`。
memory-rebuild-begun = 重建已开始。`/memory show` 可查看进度，`/memory rebuild stop` 可停止。
memory-rebuild-stopping = 重建会在当前这次调用结束后停止。已读取的内容会保留。
memory-rebuild-none = 没有正在进行的重建。
memory-progress = 正在重建记忆：已读取 { $read }/{ $total } 条消息。
memory-rebuilt = 记忆重建完成，共读取 { $total } 条消息。
memory-rebuild-short = 重建已结束，读取了 { $read }/{ $total } 条消息。可用 `/memory rebuild` 接着读。
memory-recalling = 回忆中…
memory-deep-late = 召回模型超过 { $seconds } 秒仍未完成，已改用快速召回。
memory-deep-failed = 召回模型出错了，已改用快速召回。
memory-list =
    { $count ->
        [0] 记忆中还没有这类记录。`/memory show` 可查看已读多少，`/memory add` 可写入一件事。
       *[other] 记忆的内容，最新的在前：
    }
memory-row = **{ $kind }** { $text }
memory-message = • **#{ $number } { $name }** { $text }
memory-given = 并非来自本聊天的消息
memory-from =
    { $children ->
        [0] 来自消息 #{ $first } 至 #{ $last }
       *[other] { $children } 条记录的总结，来自消息 #{ $first } 至 #{ $last }
    }
memory-column =
    { $fixed ->
        [1] • { $column }（已更正）：
       *[0] • { $column }：
    }
memory-tie = ↳ { $start } → { $relation } → { $end }
memory-name-label = 名称
memory-unknown-row = 记忆中没有名为“{ $name }”的记录。`/memory search` 可按内容查找。
memory-row-gone = 这条记录已不在本聊天的记忆中。`/memory list` 可查看现有的。
memory-unknown-type = 本聊天的记忆没有“{ $name }”这个类型。`/schema show` 可查看所有类型。
memory-unknown-column = 这条记录没有字段“{ $name }”。它的字段有：{ $columns }。
memory-too-long = 内容有 { $length } 个字符，而“{ $column }”最多容纳 { $limit } 个。请缩短，或写进世界书。
memory-needs-text = “{ $column }”不能为空。`/memory forget` 可移除整条记录。
memory-added = 已记住“{ $name }”。
memory-edited = 已更正“{ $name }”。自动提取不会再改动你写的这个字段。
memory-released = “{ $name }”的各字段将重新随故事更新。
memory-pinned = 从现在起，知道“{ $name }”的角色每次回复都会带上它。
memory-unpinned = 已取消固定“{ $name }”。
memory-forgot = 已遗忘“{ $name }”，自动提取不会再把它找回来。提到它的消息仍可能被召回：可用 `/hide` 排除。
memory-forgot-all = 已遗忘“{ $name }”及它所总结的全部记录。提到它们的消息仍可能被召回：可用 `/hide` 排除。
memory-undone = 已撤销对记忆的那次修改。
memory-nothing-to-undo = 那次修改已不在本聊天的记忆中。
memory-found =
    { $count ->
        [0] 记忆和故事中都没有与“{ $text }”匹配的内容。
       *[other] “{ $text }”的搜索结果：
    }
memory-indexing = 较早的消息仍在建立索引，稍后可能会有更多结果。
memory-nothing-sent = 记忆最近没有往提示词里放任何内容。有消息移出模型上下文后才会开始。
memory-after-whisper = 那次提示词含有悄悄话，因此只有说悄悄话的人能私下查看。
memory-last =
    { $name } 回复 #{ $number } 时，记忆发送了 { $tokens } token，由{ $method ->
        [deep] 深度
       *[fast] 快速
    }召回挑选。
memory-last-gone = 另有 { $count } 项因之后被修改或删除而未列出。
memory-why =
    — *{ $why ->
        [core] 核心：始终发送
        [pinned] 已固定
        [named] 以“{ $detail }”被提及
        [words] 含相同的词：{ $detail }
        [meaning] 语义相近
        [linked] 与“{ $detail }”有关联
        [beside] 紧邻一条匹配的消息
        [date] 来自被提及的日期
       *[chosen] 由召回模型选中
    }*
memory-drawn = 图中显示了 { $shown }/{ $rows } 条记录。在 `/memory graph` 后加上名称，可查看该记录的周边。
memory-exported = 这是本聊天的记忆，共 { $rows } 条记录。
memory-ask-replace = 要用文件中的记忆（{ $new } 条记录）替换本聊天的记忆（{ $old } 条记录）吗？更正也会一并清除。
memory-imported = 已导入 { $rows } 条记录。它们依附于本聊天的消息，消息删除时会随之消失。
memory-imported-past = 已导入 { $rows } 条记录。它们并非来自本聊天的消息，因此被视为往事，所有角色都知道。
memory-strange-types = 本聊天的记忆结构缺少其中一些类型，相应的记录会保留但不会发送：{ $names }。可用 `/schema import` 导入记忆结构。
memory-not-a-graph = 这个文件不是记忆图谱。请使用 `/memory export` 或 Luker 导出的文件，或聊天的 memory_graph__floor_log 文件。
memory-is-schema = 这个文件是记忆结构。请用 `/schema import` 导入。
memory-empty-file = 这个文件里没有适用于本聊天的记录。
memory-old-log = 这份记忆使用的是旧版 Luker 的格式。请先在新版 Luker 中打开一次该聊天以完成转换，再重新导入；也可以用 `/memory rebuild` 重新生成。
memory-bad-log = 该日志的第 { $number } 次变更与之前的内容对不上。请先导入它所属的聊天，或从 Luker 导出图谱。
memory-type-twice = 这个记忆结构中有两个类型的 id 都是“{ $name }”。请让它们各不相同。
