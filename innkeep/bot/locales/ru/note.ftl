note-title = Заметка автора
note-shown = **Заметка автора** этого чата
note-from-space = **Заметка автора**, заданная по умолчанию для всех здешних чатов
note-none = В этом чате нет **заметки автора**. Она напоминает модели о тоне, длине ответов или сюжете, а в истории не видна. Написать: `/note edit`.
note-placement = Она вставляется { $position ->
        [before-main] перед основным промптом
        [after-main] после основного промпта
       *[in-chat] { $depth ->
            [0] после последнего сообщения
            [1] перед последним сообщением
           *[other] за { $depth } { $depth ->
               [one] сообщение
               [few] сообщения
              *[many] сообщений
           } до конца
        } (глубина { $depth })
    }, с ролью { $role }, { $interval ->
        [1] на каждом ходу
       *[other] раз в { $interval } { $interval ->
           [one] сообщение
           [few] сообщения
          *[many] сообщений
       } игроков
    }.
note-never = Она не отправляется, потому что её интервал равен 0. Отправлять на каждом ходу: `/note interval 1`.
note-default = **Заметка автора по умолчанию** для всех здешних чатов, у которых нет своей
note-no-default = Здесь нет заметки автора по умолчанию. Напишите её после `/note default`.
note-depth-title = Сколько сообщений идёт после заметки
note-interval-title = Раз во сколько сообщений отправлять
note-edit-button = Изменить
note-clear-button = Очистить
note-reset-button = По умолчанию
note-depth-button = Глубина
note-role-button = Роль
note-interval-button = Интервал
note-position-button = Позиция
note-adopt-button = Взять из этого чата
note-drop-button = Удалить
