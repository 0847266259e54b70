schema-unknown = Схемы памяти «{ $name }» нет. Список: `/schema list`.
schema-built-in = Встроенная
schema-list =
    { $count ->
        [0] Схем памяти нет, кроме встроенной. `/schema new` создаст её копию, которую можно менять.
       *[other] Схемы памяти:
    }
schema-heading = Схема памяти «{ $name }»:
schema-type =
    { $core ->
        [1] • **{ $name }** ({ $id }, отправляется всегда): { $columns }
       *[0] • **{ $name }** ({ $id }, отправляется по подбору): { $columns }
    }
schema-bind-button = Применить в чате
schema-edit-button = Изменить
schema-which-type = Какой тип в схеме «{ $name }» изменить? Чтобы добавить новый, укажите в `/schema edit` новый id.
schema-type-label = Тип в JSON или «-», чтобы удалить его
schema-saved = Схема «{ $name }» сохранена. Отменить изменение: `/schema rollback`.
schema-unchanged = В схеме «{ $name }» уже так и написано.
schema-bound =
    { $to ->
        [card] В чатах с карточкой { $card } теперь действует схема памяти «{ $name }».
        [space] В здешних чатах теперь действует схема памяти «{ $name }», если у чата или его карточки нет своей.
       *[chat] В этом чате теперь действует схема памяти «{ $name }».
    }
    Она применяется к сообщениям, которых память ещё не читала. Чтобы перечитать остальные: `/memory clear`, затем `/memory rebuild`.
schema-unbound = Эта схема там больше не действует.
schema-not-bound = Там не привязана ни одна схема. Какая действует, покажет `/schema show`.
