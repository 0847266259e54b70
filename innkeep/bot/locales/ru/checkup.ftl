checkup-line =
    { $verdict ->
        [fine] ок{ "    " }
        [doubtful] учтите
       *[broken] ОШИБКА
    } { $text }
checkup-summary =
    { $broken ->
        [0] Ошибок нет. Замечаний: { $doubtful }.
       *[other] Нужно исправить ошибок: { $broken }. Замечаний: { $doubtful }.
    }
checkup-config = В конфиге нет ошибок.
checkup-config-readable = В файле { $path } есть секреты, а читать его может любой пользователь этой машины; выполните для него chmod 600.
checkup-no-owner = У бота нет владельца в { $platform }; задайте access.owners или используйте код, который выводит `innkeep run`.
checkup-unknown = В конфиге указан ID { $id }, но бот его не видит; исправьте ID или добавьте туда бота.
checkup-folder-unwritable = { $path } — не папка, в которую может писать этот пользователь; смените её владельца или data_dir.
checkup-folder-full = На диске, где находится { $path }, свободно всего { $free } МБ.
checkup-database = База данных отвечает и не требует обновления.
checkup-database-old = База данных отвечает. Её таблицы обновятся при следующем запуске.
checkup-database-new = Базы данных ещё нет. Она появится при первом запуске.
checkup-database-damaged = Файл базы данных повреждён; остановите бота, сохраните копию файла и выполните `innkeep restore`.
checkup-discord-account = Discord принимает токен (аккаунт { $account }), Message Content Intent включён.
checkup-discord-no-gateway = Шлюз Discord не открылся, поэтому права бота не проверены; убедитесь, что этой машине разрешены соединения WebSocket.
checkup-discord-no-server = Бота ещё нет ни на одном сервере. Пригласите его: { $link }
checkup-discord-permitted = У бота есть все нужные права на { $count } { $count ->
        [one] сервере
        [few] серверах
       *[many] серверах
    }.
checkup-discord-lacks = { $where }: боту не хватает прав: { $permissions }. Администратор сервера может выдать их его роли.
checkup-telegram-account = Telegram принимает токен (аккаунт { $account }).
checkup-telegram-privacy = Включён режим приватности, поэтому в группах, где бот не администратор, он видит только команды и ответы ему; сделайте его администратором или отправьте /setprivacy боту @BotFather.
checkup-telegram-admin = Бот — администратор в { $id }.
checkup-telegram-not-admin = Бот не администратор в { $id }, поэтому не может ни отвечать там приватно, ни точно знать, кто состоит в группе; сделайте его администратором.
checkup-model = Подключение { $name } отвечает: модель { $model }, контекст { $context } ток.
checkup-model-failed = Подключение { $name } не отвечает. { $problem }
checkup-model-slow = Подключение { $name } ничего не выдало за { $seconds } с; проверьте, не занят ли сервер и загрузился ли он.
checkup-embedded = Файл модели для встроенного подключения { $name } на месте.
checkup-embedded-absent = Встроенное подключение { $name } скачает модель при первом запуске.
