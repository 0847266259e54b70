task-no-answer = 模型尝试了 { $tries } 次，都没有给出可用的回答。请再试一次，或用 `/model task` 给这项任务换个更强的模型。
task-too-large = 这项任务需要 { $tokens } token，还要给回答留出空间，而它的模型只能读取 { $context }。请用 `/model task` 换一个上下文更大的模型。
task-no-connection = 没有名为“{ $name }”的连接。`/model show` 可查看列表。
task-no-preset = 这里没有名为“{ $name }”的预设。`/preset list` 可查看列表。
task-calling = 正在使用 { $tools }…
