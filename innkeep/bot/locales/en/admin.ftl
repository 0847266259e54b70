admin-not-private = Others would see the answer here. Ask me in a private chat.
admin-status = **Innkeep { $version }**, up { $hours } h { $minutes } min, on { $store ->
        [postgresql] PostgreSQL (these figures are of the process that answers)
       *[sqlite] SQLite
    }
admin-platform = • { $platform }: connected as { $account }
admin-platform-absent = • { $platform }: not connected
admin-connections = **Connections**
admin-connection =
    • **{ $name }** ({ $model } at { $host }): { $trouble ->
        [none] no trouble seen
       *[other] in trouble ({ $trouble })
    } · running { $running } of { $most } · waiting { $waiting } · calls { $calls } · failed { $failures }
admin-refusals = Refusals for a quota: { $count }
admin-faults =
    { $count ->
        [0] No errors since the start.
       *[other] **Errors** ({ $count } since the start; `/admin logs CODE` shows one)
    }
admin-fault = • **{ $code }** · { $when } UTC · { $summary }
admin-fault-shown = The log's entry for { $code }:
admin-no-such-fault = None of the latest errors has the code { $code }. Search the console's log for it: older ones, and those from before a restart, are only there.
admin-logs-button = Log
admin-log = **The log's tail** (all { $count } in the file)
admin-log-empty = Nothing has been logged since the start.
admin-reloaded =
    { $count ->
        [0] The config was read again, and nothing in force has changed.
       *[other] The config was read again. Now in force: { $names }.
    }
admin-needs-restart = These changes take effect after a restart: { $names }.
admin-not-reloaded = The config in force is unchanged. { $problem }
admin-no-file = This process was not started from a config file.
admin-cannot-listen = The monitoring endpoints cannot listen at { $address } ({ $reason }); change monitoring.port or monitoring.host.
