task-no-answer = Модель не дала пригодного ответа за { $tries } { $tries ->
        [one] попытку
        [few] попытки
       *[many] попыток
    }. Попробуйте ещё раз или назначьте этой задаче модель посильнее: `/model task`.
task-too-large = Задаче нужно { $tokens } { $tokens ->
        [one] токен
        [few] токена
       *[many] токенов
    } и место для ответа, а её модель вмещает { $context }. Назначьте ей модель с контекстом побольше: `/model task`.
task-no-connection = Подключения «{ $name }» нет. Список: `/model show`.
task-no-preset = Здесь нет пресета «{ $name }». Список: `/preset list`.
task-calling = Использую { $tools }…
