lore-list =
    { $count ->
        [0] Здесь нет лорбуков. Создать: `/lore new`, импортировать: `/lore import`.
       *[other] **Лорбуки** ({ $count })
    }
lore-entries = { $count } { $count ->
        [one] запись
        [few] записи
       *[many] записей
    }
lore-line = • **{ $name }** · { lore-entries } · не используется
lore-line-bound = • **{ $name }** · { lore-entries } · используется: { $places }
lore-line-card = • **{ $name }** · { lore-entries } · внутри карточки
lore-gives-way = (Не действует: его заменяет лорбук **{ $name }**, как и в SillyTavern.)
lore-made = Лорбук **{ $name }** создан. Добавить запись: `/lore add`, привязать лорбук: `/lore bind`.

## Where a book is in use

lore-place =
    { $place ->
        [chat] этот чат
        [space] все здешние чаты
       *[other] другой чат
    }
lore-unknown-place = Нет ни карточки, ни вашей персоны с именем «{ $name }». Укажите другое имя, `chat` или `space`.
lore-no-chat = Здесь нет чата. Сначала начните его или укажите после лорбука карточку, персону или `space`.
lore-bound = Лорбук **{ $name }** привязан: { $place }.
lore-unbound = Лорбук **{ $name }** отвязан: { $place }.
lore-not-bound = У лорбука **{ $name }** здесь нет такой привязки: { $place }. Укажите после лорбука карточку, персону или `space`.

## Entries

lore-entry-line =
    { $entry }{ $state ->
        [off] { " " }(выключена)
        [always] { " " }(постоянная)
       *[keyed] { "" }
    } · { $text }
lore-found =
    { $count ->
        [0] Нет записей, где встречается «{ $text }».
       *[other] **Записи по запросу «{ $text }»** ({ $count })
    }
lore-found-many = **Записи по запросу «{ $text }»** (первые { $count })
lore-unknown-entry = В лорбуке **{ $name }** нет записи с номером, заголовком или ключом «{ $entry }». Список: `/lore show`.
lore-which-entry = Под «{ $entry }» подходит несколько записей. Выберите одну или укажите её номер.
lore-add-button = Добавить запись
lore-added = Запись { $entry } добавлена в лорбук **{ $name }**.
lore-added-constant = Запись { $entry } добавлена в лорбук **{ $name }**. Ключей у неё нет, поэтому она действует постоянно.
lore-remove-button = Удалить
lore-ask-remove = Удалить запись { $entry } из лорбука **{ $name }**?
lore-removed = Запись { $entry } удалена из лорбука **{ $name }**. Вернуть: `/lore rollback`.
