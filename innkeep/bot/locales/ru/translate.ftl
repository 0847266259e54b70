translate-off = В этом чате ничего не переводится. Чтобы начать, введите `/translate on` и свой язык.
translate-replies = Ответы переводятся, язык: **{ $language }**.
translate-replies-off = Ответы показываются без перевода.
translate-messages = Сообщения игроков переводятся для модели, язык: **{ $language }**.
translate-messages-off = Сообщения игроков модель получает без перевода.
translate-by-service = Для этого тексты отправляются в { $service }.
translate-by-model = Переводит модель; назначить другую можно через `/model task`.
translate-which = Укажите язык, на котором играете, например `/translate on Russian`.
translate-original = **{ $name }**, в оригинале:
translate-original-button = Оригинал
translate-again-button = Перевести
translate-trying = Перевожу ещё раз.
translate-failed-note = без перевода
translate-reply-failed = Ответ не удалось перевести, поэтому он показан в оригинале.
translate-message-failed = Сообщение не удалось перевести, поэтому модель получила его в оригинале.
translate-aside-failed = Это не удалось перевести.
translate-not-a-reply = Это сообщение — не ответ персонажа. Выберите ответ.
translate-slow = Перевод занял больше { $seconds } с. Владелец бота может увеличить translation.seconds.
translate-cut = Модели-переводчику не хватило места до конца текста. Назначьте для перевода модель с контекстом побольше: `/model task`.
translate-too-long = Тексты длиннее { $limit } { $limit ->
        [one] символа
        [few] символов
       *[many] символов
    } не переводятся. Сократите этот через `/edit`.
