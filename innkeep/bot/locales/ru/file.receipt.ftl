file-imported = Импортировано: { $kind } **{ $name }**.
file-imported-book = Лорбук **{ $name }** импортирован: { $entries } { $entries ->
        [one] запись
        [few] записи
       *[many] записей
    }. Привязать его: `/lore bind`.
file-imported-preset = Пресет **{ $name }** импортирован: { $prompts } { $prompts ->
        [one] промпт
        [few] промпта
       *[many] промптов
    }. Применить его: `/preset use`.
file-imported-script = Regex-скрипт **{ $name }** импортирован и включён.
file-imported-script-off = Regex-скрипт **{ $name }** импортирован. Он выключен, как и в файле.
file-with-scripts = В комплекте { file-count.scripts }.
file-book-joined = К карточке привязан лорбук **{ $name }**.
file-book-wanted = Карточка ссылается на лорбук **{ $name }**, которого здесь нет. Импортируйте и его, и он привяжется сам.
file-more = …и ещё { $count }.
file-in-own-library = Сохранено в вашей личной библиотеке, её видите только вы.
file-repairs = Исправлено:
file-unused = Здесь работать не будет:
file-wear-button = Играть как { $name }
file-use-button = Применить в чате: { $name }
file-scripts-button = Показать скрипты
file-exported = Вот **{ $name }** в формате SillyTavern.
file-exported-all = Вот всё одним файлом ({ $count }) в формате SillyTavern.

## innkeep inspect

file-format = Формат: { $format }
file-kind =
    { $kind ->
        [card] Карточка
        [persona] Персона
        [lorebook] Лорбук
        [chat_preset] Пресет Chat Completion
        [text_preset] Пресет Text Completion
        [instruct] Шаблон Instruct
        [context] Шаблон контекста
        [sysprompt] Системный промпт
        [reasoning] Шаблон рассуждений
        [regex] Regex-скрипт
        [group] Группа
        [workflow] Пайплайн
        [schema] Схема памяти
        [chat] Чат
       *[backup] Резервная копия SillyTavern
    }
file-count =
    .entries = { $count } { $count ->
        [one] запись
        [few] записи
       *[many] записей
    } лора
    .greetings = { $count } { $count ->
        [one] приветствие
        [few] приветствия
       *[many] приветствий
    }
    .messages = { $count } { $count ->
        [one] сообщение
        [few] сообщения
       *[many] сообщений
    }
    .prompts = { $count } { $count ->
        [one] промпт
        [few] промпта
       *[many] промптов
    }
    .scripts = { $count } { $count ->
        [one] regex-скрипт
        [few] regex-скрипта
       *[many] regex-скриптов
    }
