chat-none = Здесь нет чата. Начать: `/chat start`.
chat-unknown = Здесь нет чата «{ $name }». Список: `/chat list`.
chat-started = Новый чат: **{ $name }**. Чтобы ответить, просто пишите.
chat-started-silent = Новый чат: **{ $name }**. У этой карточки нет приветствия, так что первое слово за вами.
chat-kept = Предыдущий сохранён как чат { $id }.
chat-resumed = Вы снова в чате: **{ $name }**.
chat-recap = **{ $name }:** { $text }
chat-ended = Чат **{ $name }** завершён и сохранён.
chat-list =
    { $count ->
        [0] Чатов пока нет. Начать: `/chat start`.
       *[other] **Чаты** ({ $count })
    }
chat-line =
    { $label }{ $place ->
        [here] { " " }· здесь
        [elsewhere] { " " }· в другой комнате
       *[ended] { "" }
    }
chat-resume-button = Продолжить #{ $id } { $name }
chat-card-preset = В нём действует пресет карточки: { $name }.
chat-narrow = `/chat list` с именем карточки покажет только её чаты.
chat-no-cast = У него нет карточки, и отвечать некому. Чтобы продолжить, укажите имя карточки после `/chat resume { $id }`.
chat-has-cast = В чате **{ $name }** уже есть персонаж. Продолжите его, не указывая карточку.
