usage-bad-days = График может охватывать от 1 до { $limit } { $limit ->
        [one] дня
        [few] дней
       *[many] дней
    }.
usage-heading =
    { $whose ->
        [space] **Общий расход здесь за сегодня**
       *[player] **Ваш расход за сегодня** (день начинается в 00:00 UTC)
    }
usage-of-limit =
    { $limit ->
        [0] { "" }
       *[other] { " " }из { $limit }
    }
usage-detail =
    из кэша: { $cached }; вызовов: { $calls }{ $estimated ->
        [0] { "" }
       *[other] , из них посчитано приблизительно: { $estimated }
    }
usage-tokens = • Токены: { $tokens }{ usage-of-limit } ({ usage-detail })
usage-replies = • Ответов за последнюю минуту: { $count }{ usage-of-limit }
usage-services = • Веб-поиск, речь и перевод: { $count }{ usage-of-limit }
usage-storage = • Хранилище: { $used }{ usage-of-limit } МБ
usage-title =
    { $scope ->
        [everywhere] Токены во всех пространствах
       *[here] Токены здесь
    } { $days ->
        [1] за сегодня
       *[other] за { $days } { $days ->
           [one] день
           [few] дня
          *[many] дней
       }
    }
usage-period = **{ $title }**: { $tokens } ({ usage-detail })
usage-days = • Последние дни: { $items }
usage-people = • По людям: { $items }
usage-features = • По функциям: { $items }
usage-item = { $name }: { $tokens }
usage-others = Остальные ({ $count })
usage-nobody = Ничьи
usage-owners = Владельцы в личке
usage-purpose =
    { $purpose ->
        [reply] Ответы
        [agents] Агенты
        [search] Поиск
        [assistant] Ассистент
        [translation] Перевод
        [summary] Пересказы
        [extraction] Память: извлечение
        [recall] Память: подбор
       *[other] { $purpose }
    }
usage-cached = Взято из кэша
usage-read = Прочитано заново
usage-written = Написано
usage-by-day = По дням (UTC)
usage-by-person = По людям
usage-by-feature = По функциям
