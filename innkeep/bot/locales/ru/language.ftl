language-story = Модели указан язык ответов: { $language }. После `/language story off` язык снова будет зависеть от карточки.
language-story-none = Модели не указано, на каком языке писать. Чтобы указать, введите `/language story` и язык.
language-unknown = Я не знаю языка «{ $name }». Укажите название или код, например Russian, Español или ja.
language-too-long = Название языка не может быть длиннее { $limit } { $limit ->
        [one] символа
        [few] символов
       *[many] символов
    }. Для подробных указаний есть `/note edit`.
language-auto-button = По языку приложения
language-chosen = Мой язык здесь — **{ $language }**, что бы ни стояло у кого в приложении. Язык истории задаётся отдельно: `/language story`.
language-shared = Каждому я отвечаю на языке его приложения. Язык сообщений для всей комнаты — **{ $language }**.
language-own = Я следую языку вашего приложения, здесь это **{ $language }**.
language-no-interface = Языка «{ $name }» в интерфейсе нет. Выберите en, ru, zh или auto. Историю можно вести на любом языке: `/language story`.
