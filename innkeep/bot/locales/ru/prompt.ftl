prompt-heading = **{ $which ->
        [last] Последний
       *[next] Следующий
    } промпт** для { $model } ({ $mode ->
        [text] Text
       *[chat] Chat
    } Completion): примерно { $tokens } из { $context } { $context ->
        [one] токена
        [few] токенов
       *[many] токенов
    }.
prompt-title = Примерно { $tokens } из { $context } { $context ->
        [one] токена
        [few] токенов
       *[many] токенов
    }
prompt-section = • { $name }: { $tokens }
prompt-part-instructions = Инструкции
prompt-part-card = Персонаж
prompt-part-persona = Персона
prompt-part-lore = Лор
prompt-part-examples = Примеры диалогов
prompt-part-history = История чата
prompt-part-note = Заметка автора
prompt-part-steps = Память и указания
prompt-part-reply = Резерв на ответ
prompt-whole = Поместилось всё.
prompt-left-messages = Не вошло: { $count } { $count ->
        [one] сообщение
        [few] сообщения
       *[many] сообщений
    } из начала чата.
prompt-left-examples = Не вошло: { $count } { $count ->
        [one] пример диалога
        [few] примера диалогов
       *[many] примеров диалогов
    }.
prompt-left-lore-over-budget = Не вошло: { $count } { $count ->
        [one] запись
        [few] записи
       *[many] записей
    } сверх бюджета лора.
prompt-left-lore-without-slot = Не вошло: { $count } { $count ->
        [one] запись лора, для которой
        [few] записи лора, для которых
       *[many] записей лора, для которых
    } в пресете нет места.
prompt-reused = Его начало ({ $share }%) совпадает с предыдущим промптом, и модель может не перечитывать эту часть.
prompt-counted = Сервер модели насчитал { $tokens } { $tokens ->
        [one] токен
        [few] токена
       *[many] токенов
    }.
prompt-cached = Сервер модели насчитал { $tokens } { $tokens ->
        [one] токен
        [few] токена
       *[many] токенов
    }, из них в кэше: { $cached }.
prompt-rebuilt = Исходный промпт не сохранился, поэтому он собран заново. В нём видны все изменения, сделанные с тех пор.
prompt-next-button = Следующий промпт
prompt-lore-button = Лор
