admin-not-private = Здесь ответ увидят другие. Спросите меня в личных сообщениях.
admin-status = **Innkeep { $version }**, работает { $hours } ч { $minutes } мин, база: { $store ->
        [postgresql] PostgreSQL (цифры относятся к ответившему процессу)
       *[sqlite] SQLite
    }
admin-platform = • { $platform }: подключено, аккаунт { $account }
admin-platform-absent = • { $platform }: не подключено
admin-connections = **Подключения**
admin-connection =
    • **{ $name }** ({ $model } на { $host }): { $trouble ->
        [none] сбоев не замечено
       *[other] есть сбой ({ $trouble })
    } · в работе { $running } из { $most } · в очереди { $waiting } · вызовов { $calls } · неудачных { $failures }
admin-refusals = Отказов из-за лимитов: { $count }
admin-faults =
    { $count ->
        [0] С момента запуска ошибок не было.
       *[other] **Ошибки** (с момента запуска: { $count }; подробности: `/admin logs CODE`)
    }
admin-fault = • **{ $code }** · { $when } UTC · { $summary }
admin-fault-shown = Запись лога с кодом { $code }:
admin-no-such-fault = Среди последних ошибок нет кода { $code }. Поищите его в логе консоли: старые ошибки и те, что были до перезапуска, есть только там.
admin-logs-button = Лог
admin-log = **Конец лога** (в файле все записи: { $count })
admin-log-empty = С момента запуска в лог ничего не записано.
admin-reloaded =
    { $count ->
        [0] Конфиг перечитан, действующие настройки не изменились.
       *[other] Конфиг перечитан. Вступило в силу: { $names }.
    }
admin-needs-restart = Эти изменения вступят в силу после перезапуска: { $names }.
admin-not-reloaded = Действует прежний конфиг. { $problem }
admin-no-file = Этот процесс запущен без файла конфига.
admin-cannot-listen = Не удалось открыть адрес { $address } для мониторинга ({ $reason }); измените monitoring.port или monitoring.host.
