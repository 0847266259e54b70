system-title = Системный промпт
system-shown = Системный промпт взят { $origin ->
        [chat] из настроек этого чата
        [card] из карточки
        [template] из выбранного шаблона
       *[preset] из пресета
    }:
system-changed = Теперь системный промпт берётся { $origin ->
        [chat] из настроек этого чата
        [card] из карточки
        [template] из выбранного шаблона
       *[preset] из пресета
    }:
system-empty = В этом чате нет системного промпта: основной промпт пресета выключен или пуст. Написать: `/system edit`.
system-edit-button = Изменить
system-reset-button = Сбросить
