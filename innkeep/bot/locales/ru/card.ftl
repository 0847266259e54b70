card-counts =
    { $greetings } { $greetings ->
        [one] приветствие
        [few] приветствия
       *[many] приветствий
    } и { $entries } { $entries ->
        [one] запись
        [few] записи
       *[many] записей
    } лора
card-unknown = Здесь нет карточки «{ $name }». Список: `/card list`, добавить новую: `/card import`.
card-play-button = Начать чат: { $name }
card-list = **Карточки** ({ $count })
card-line = • { $name }
card-title = **{ $name }**
    { card-counts }
card-tokens = **Токены** около { $always } в каждом промпте; приветствие { $greeting }, примеры { $examples }, лор { $lore }
card-creator = **Автор** { $text }
card-tags = **Теги** { $text }
card-notes = **Примечания** { $text }
card-description = **Описание** { $text }
card-scenario = **Сценарий** { $text }
card-bound = **Привязано** { $text }
card-personas = **Персоны** { $text }
card-presets = **Пресеты** { $text }
card-edit-button = Изменить
card-chats-button = Чаты
card-found =
    { $count ->
        [0] Нет карточек с «{ $text }» в имени или тегах.
       *[other] **Карточки по запросу «{ $text }»** ({ $count })
    }
card-made = Карточка **{ $name }** создана. Добавить аватар: `/card avatar`.
card-has-chats = Её чаты ({ $count }) сохранятся, их можно будет экспортировать. Чат, где нет других персонажей, не продолжить, пока вы не укажете другую карточку в `/chat resume`.

## Adult cards

card-adult = Карточка **{ $name }** помечена как 18+, поэтому играть с ней можно только в канале с возрастным ограничением.
card-adult-in-private = Карточка **{ $name }** помечена как 18+. Владелец бота может разрешить такие в личных сообщениях: `adult_in_private` в разделе `[access]` конфига.
card-adult-hidden = Карточка помечена как 18+, поэтому здесь её нельзя ни посмотреть, ни запустить.

## What a card carries

card-attach-what = После карточки укажите свою персону или пресет.
card-attach-chat-preset = В карточку можно вложить только пресет Chat Completion, а **{ $name }** к ним не относится.
card-attached = В карточку **{ $name }** вложена копия: { $what }. Она доступна в чатах этой карточки и переносится вместе с ней.
card-carries-nothing = В карточке **{ $name }** нет ни персон, ни пресетов. Вложить: `/card attach`.
card-detach-which = В карточку **{ $name }** вложены: { $names }. Что убрать?
card-detached = Из карточки **{ $name }** убрано: { $what }. Вернуть: `/card rollback`.
