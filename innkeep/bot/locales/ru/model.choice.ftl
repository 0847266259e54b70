model-choice-shown = Ответы здесь пишет **{ $model }** через подключение **{ $connection }**, контекст: { $context } { $context ->
        [one] токен
        [few] токена
       *[many] токенов
    }.
model-choice-made = Теперь в этом чате пишет **{ $model }** через подключение **{ $connection }**, контекст: { $context } { $context ->
        [one] токен
        [few] токена
       *[many] токенов
    }. Пресет остался прежним.
model-choice-gone = В этом чате было выбрано подключение **{ $name }**, но в конфиге его больше нет.
model-choice-others = Другие подключения: { $names }.
model-choice-list-button = Модели
model-choice-reset-button = По умолчанию
model-choice-list = **Модели** ({ $count }). Выберите одну или напишите часть названия после `/model use`.
model-choice-line = • { $name }
model-choice-no-list = Подключение **{ $name }** не выдало списка моделей. Если его сервер работает, владелец бота может указать модель в конфиге.
model-choice-several = «{ $name }» есть в названии { $count } { $count ->
        [one] модели
        [few] моделей
       *[many] моделей
    }. Выберите одну или уточните название.
model-choice-unknown = Нет ни модели, ни подключения «{ $name }». Список: `/model list`.
model-choice-unknown-connection = Подключения «{ $name }» нет. Список покажет `/model show`, а добавляет их владелец бота в конфиге.
