admin-not-private = 这里的其他人也会看到回答。请私聊问我。
admin-status = **Innkeep { $version }**，已运行 { $hours } 小时 { $minutes } 分钟，数据库为 { $store ->
        [postgresql] PostgreSQL（以下数字仅来自作答的进程）
       *[sqlite] SQLite
    }
admin-platform = • { $platform }：已连接，账号为 { $account }
admin-platform-absent = • { $platform }：未连接
admin-connections = **连接**
admin-connection =
    • **{ $name }**（{ $model }，位于 { $host }）：{ $trouble ->
        [none] 未见异常
       *[other] 异常（{ $trouble }）
    } · 运行中 { $running }/{ $most } · 等待 { $waiting } · 调用 { $calls } · 失败 { $failures }
admin-refusals = 因配额被拒绝的次数：{ $count }
admin-faults =
    { $count ->
        [0] 启动以来没有错误。
       *[other] **错误**（启动以来 { $count } 个；`/admin logs CODE` 可查看详情）
    }
admin-fault = • **{ $code }** · { $when } UTC · { $summary }
admin-fault-shown = { $code } 的日志记录：
admin-no-such-fault = 最近的错误中没有代码为 { $code } 的。请在控制台日志中搜索：较早的和重启之前的错误只在那里有记录。
admin-logs-button = 日志
admin-log = **日志末尾**（全部 { $count } 条见文件）
admin-log-empty = 启动以来没有任何日志。
admin-reloaded =
    { $count ->
        [0] 已重新读取配置，生效的内容没有变化。
       *[other] 已重新读取配置。现已生效：{ $names }。
    }
admin-needs-restart = 这些修改需要重启后生效：{ $names }。
admin-not-reloaded = 当前生效的配置保持不变。{ $problem }
admin-no-file = 这个进程不是通过配置文件启动的。
admin-cannot-listen = 监控端点无法监听 { $address }（{ $reason }）；请修改 monitoring.port 或 monitoring.host。
