agents-on = 本聊天已开启智能体，工作流为 **{ $name }**。
agents-off = 本聊天已关闭智能体。
agents-state =
    { $on ->
        [0] 本聊天未开启智能体。可用 `/agents on` 开启。
       *[other] 本聊天已开启智能体。
    }
agents-are-off = 本聊天未开启智能体。主持人可以用 `/agents on` 开启。
agents-on-button = 开启智能体
agents-edit-button = 编辑
agents-simulate-button = 模拟
agents-use-button = 用于本聊天
agents-list-button = 全部工作流
agents-cost = 每条回复最多额外调用模型 { $calls } 次，需要等待 { $rounds } 轮。
agents-cost-agenda = 每条回复会额外调用模型 2 到 { $calls } 次，具体由规划者决定，回复需等待它们完成。
agents-cost-reruns = 审查者最多可打回 { $count } 次，部分调用会因此重做。
agents-cost-tools = 带工具的智能体最多还会再调用 { $count } 次。
agents-cost-each = 每次调用都会带上角色卡、已触发的世界书和最近的聊天。备选回复会沿用同一份指导。
agents-workflow =
    { $place ->
        [chat] **{ $name }** 是本聊天的工作流。
        [card] **{ $name }** 是绑定到角色卡的工作流。
        [inside] **{ $name }** 是角色卡自带的工作流。
        [space] **{ $name }** 是这里的默认工作流。
        [default] **{ $name }** 是内置工作流。
       *[library] 工作流 **{ $name }**：
    }
agents-node =
    • { $job ->
        [review] **{ $name }** 审查 { $reads }
        [final]
            { $count ->
                [0] **{ $name }** 撰写指导
               *[other] **{ $name }** 根据 { $reads } 撰写指导
            }
       *[work]
            { $count ->
                [0] **{ $name }** 立即开始
               *[other] **{ $name }** 读取 { $reads }
            }
    }
agents-agenda = 规划者调度 { $names }：每次 { $at_once } 个，最多 { $rounds } 轮、共 { $runs } 项任务。最后由 **{ $final }** 撰写指导。
agents-list = **工作流**（正在使用：{ $name }）
agents-line =
    • { $name }：{ $mode ->
        [single] 单个智能体
        [agenda] 含 { $count } 个智能体的议程
       *[workflow] 含 { $count } 个智能体的工作流
    }
agents-used = 本聊天现在使用工作流 **{ $name }**。
agents-bound = **{ $name }** 现在是这里的默认工作流，用于没有自己工作流的聊天和角色卡。
agents-bound-card = **{ $name }** 现在是 **{ $card }** 的工作流，导出角色卡时会一并带上。
agents-unbound = 好了。现在使用的工作流是 **{ $name }**。
agents-not-bound = 那里没有绑定工作流。`/agents show` 可查看正在使用哪一个及其原因。
agents-ask-take-out = 工作流 **{ $name }** 内嵌在 **{ $card }** 中。要从角色卡里移除吗？之后可用 `/card rollback` 恢复。
agents-take-out-button = 移除
agents-placing =
    { $position ->
        [before-character] 指导位于角色定义之前。
        [after-character] 指导位于角色定义之后。
        [before-note] 指导位于作者注释之前。
        [after-note] 指导位于作者注释之后。
        [before-examples] 指导位于对话示例之前。
        [after-examples] 指导位于对话示例之后。
       *[depth] 指导位于深度 { $depth }，身份为 { $role }。
    }
agents-instruction = 指导前的说明是：{ $text }
agents-exported = 这是 **{ $name }**，Luker 可直接导入。修改文件后，用 `/agents edit` 发回即可。
agents-delete-warning = 使用它的聊天和角色卡将恢复默认。
agents-edit-which = 想修改 **{ $name }** 的哪一部分？它的智能体有 { $names }。阶段和限额在“布局”里。
agents-layout-button = 布局
agents-field =
    .instructions = 指令
    .template = 模板
    .connection = 连接
    .preset = 预设
    .tools = 工具（chat, lore, memory, search）
    .layout = 布局（JSON）
agents-unknown-agent = 该工作流没有名为“{ $name }”的智能体，现有的是 { $names }。为新名称填写指令即可添加。
agents-missing =
    { $what ->
        [connection] 智能体“{ $agent }”无法使用连接“{ $name }”，因为没有这个名称的连接。`/model show` 可查看现有的。
       *[preset] 智能体“{ $agent }”无法使用预设“{ $name }”，因为没有这个名称的预设。`/preset list` 可查看现有的。
    }
agents-saved = 已保存 **{ $name }**。可用 `/agents simulate` 试运行。
agents-unchanged = **{ $name }** 没有任何变化。
agents-progress =
    { $done ->
        [0] 智能体工作中：{ $names }
       *[other] 智能体工作中：{ $names }（已完成 { $done } 个）
    }
agents-stand-in =
    工作流指定的{ $what ->
        [connection] 连接
       *[preset] 预设
    }“{ $name }”不存在，已改用平时的那个。可用 `/agents edit` 修改。
agents-guided =
    { $guided ->
        [yes] 指导由其他智能体已完成的部分组成。
       *[no] 这条回复没有指导。
    }
agents-short-failure = 有智能体出错了。{ agents-guided }
agents-short-deadline = 智能体超时了。{ agents-guided }
agents-short-reruns = 最后一次重做后审查者仍有异议，被否决的内容已舍弃。{ agents-guided }
agents-short-limit = 智能体已达到单条回复的工作量上限。{ agents-guided }
agents-no-run = 这里没有你能查看的近期规划。使用 `/agents on` 后智能体才会规划回复；涉及悄悄话的规划只会私下显示给说悄悄话的人。
agents-last =
    { $state ->
        [none] **{ $name }** 回应消息 #{ $number } 时没有指导。
        [edited] **{ $name }** 回应消息 #{ $number } 的指导（已编辑）：
       *[written] **{ $name }** 回应消息 #{ $number } 的指导：
    }
agents-guidance-title = 指导
agents-amended = 指导已修改。换一条回复即可按新指导生成。
agents-swipe-button = 换一条
agents-replan-button = 重新规划
agents-trace-button = 运行轨迹
agents-thoughts = **{ $name }** 的内心想法：
agents-no-thoughts = 那条回复之前没有思考内容。主持人可以用 `/agents use Stepped thinking` 开启。
agents-run = **{ $workflow }** 为 { $name } 调用了 { $calls } 次，用时 { $seconds } 秒，读取 { $prompt_tokens } token，生成 { $reply_tokens } token。
agents-attempt = • **{ $name }**：{ $note }
agents-note =
    { $tokens ->
        [0] { $outcome }，{ $seconds } 秒
       *[other] { $outcome }，{ $seconds } 秒，{ $tokens } token
    }
agents-outcome =
    .done = 完成
    .approved = 通过
    .objected = 有异议
    .rejected = 被否决
    .outdated = 已过时
    .failed = 失败
    .late = 超时
    .idle = 无内容可读
    .skipped = 已跳过
agents-more = ……另有 { $count } 项见文件。
agents-simulated = **写作模型将收到以下内容**（故事不受影响）：
agents-sent-back = 打回
agents-sent-back-to = 已打回：{ $names }
agents-timeline = 智能体启动后的秒数
agents-brief = 任务：{ $text }
agents-figures = 模型：{ $model }。调用：{ $calls } 次。读取：{ $prompt_tokens } token。生成：{ $reply_tokens } token。
