error-unexpected = 我这边出了点问题。机器人所有者可以在日志中按代码 { $code } 查找。
error-unknown-command = 没有 /{ $name } 这个命令。`/help` 可查看命令列表。
error-not-a-number = “{ $text }”不是整数。
error-not-a-choice = “{ $text }”不在可选范围内：{ $choices }。
error-unknown-member = 没有 /{ $name } 这个命令。相近的命令有：
error-near-command = 没有 /{ $name } 这个命令。你是想用 `/{ $meant }` 吗？
error-did-you-mean = 你是指 { $names } 吗？
