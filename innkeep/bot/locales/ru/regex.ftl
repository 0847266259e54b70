regex-list =
    { $count ->
        [0] Здесь нет regex-скриптов. Добавить: `/regex import`.
       *[other] **Regex-скрипты** ({ $count })
    }
regex-line =
    • { $name } · { $state ->
        [on] включён
       *[off] выключен
    }
regex-switch-button =
    { $state ->
        [on] Включить
       *[off] Выключить
    } { $name }
regex-on = Скрипт **{ $name }** включён.
regex-off = Скрипт **{ $name }** выключен.
