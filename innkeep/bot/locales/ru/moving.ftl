moving-importing = Импорт
moving-exporting = Экспорт
moving-player = User
moving-imported = Импортировано в пространство владельцев: { $things }.
moving-imported-shared = Импортировано: { $things }. Карточки, лорбуки и пресеты лежат в общей библиотеке, остальное — в пространстве владельцев.
moving-exported = Экспортировано в { $path }: { $things }.
moving-known = Уже было здесь: { $things }.
moving-left-out = Пропущено, потому что в Innkeep не используется: { $names }
moving-whispers = Шёпот пропущен (сообщений: { $count }), потому что SillyTavern не умеет открывать тайну лишь одному персонажу. Свой шёпот каждый игрок получит через `/chat export`.
moving-next = Чтобы продолжить чат, введите `/chat resume` в `innkeep chat` или в личных сообщениях владельца с ботом.
moving-nothing = ничего
moving-more = и ещё { $count }
moving-repaired = Исправлено в { $count } { $count ->
        [one] файле
        [few] файлах
       *[many] файлах
    }:
moving-unused = Здесь работать не будет, в { $count } { $count ->
        [one] файле
        [few] файлах
       *[many] файлах
    }:
moving-failed = { $count } { $count ->
        [one] файл пропущен
        [few] файла пропущено
       *[many] файлов пропущено
    }:
moving-memory-alone = Это память чата, но самого чата рядом нет. Откройте этот чат и передайте файл команде `/memory import`.
moving-count =
    .card = { $count } { $count ->
        [one] карточка
        [few] карточки
       *[many] карточек
    }
    .persona = { $count } { $count ->
        [one] персона
        [few] персоны
       *[many] персон
    }
    .lorebook = { $count } { $count ->
        [one] лорбук
        [few] лорбука
       *[many] лорбуков
    }
    .preset = { $count } { $count ->
        [one] пресет
        [few] пресета
       *[many] пресетов
    }
    .instruct = { $count } { $count ->
        [one] шаблон
        [few] шаблона
       *[many] шаблонов
    } Instruct
    .context = { $count } { $count ->
        [one] шаблон
        [few] шаблона
       *[many] шаблонов
    } контекста
    .sysprompt = { $count } { $count ->
        [one] системный промпт
        [few] системных промпта
       *[many] системных промптов
    }
    .schema = { $count } { $count ->
        [one] схема
        [few] схемы
       *[many] схем
    } памяти
    .memory = { $count } { $count ->
        [one] граф
        [few] графа
       *[many] графов
    } памяти
    .workflow = { $count } { $count ->
        [one] пайплайн
        [few] пайплайна
       *[many] пайплайнов
    }
    .reasoning = { $count } { $count ->
        [one] шаблон
        [few] шаблона
       *[many] шаблонов
    } рассуждений
    .regex = { $count } { $count ->
        [one] regex-скрипт
        [few] regex-скрипта
       *[many] regex-скриптов
    }
    .group = { $count } { $count ->
        [one] группа
        [few] группы
       *[many] групп
    }
    .chat = { $count } { $count ->
        [one] чат
        [few] чата
       *[many] чатов
    }
    .message = { $count } { $count ->
        [one] сообщение
        [few] сообщения
       *[many] сообщений
    }
    .settings = настройки лора и заметки автора
moving-interrupted = Импорт остановлен. Запустите его снова, чтобы перенести остальное: дубликатов не будет.
moving-nothing-inside = Здесь нет ни карточек, ни лорбуков, ни пресетов, ни чатов. Укажите папку data/default-user из SillyTavern или zip с резервной копией.
moving-inner-zip = Это отдельная резервная копия. Чтобы импортировать её, укажите её в командной строке.
moving-secrets = Это ссылка на секреты SillyTavern, а они никогда не читаются.
moving-unreadable = Не удалось прочитать ({ $reason }). Проверьте путь и права доступа.
moving-fault = На этом файле в Innkeep произошёл сбой ({ $reason }). Пожалуйста, сообщите о нём и по возможности приложите файл.
moving-crashed = При чтении этого файла рабочий процесс завершился, скорее всего из-за нехватки памяти. Освободите память и импортируйте его отдельно.
moving-no-card = Чат сохранён, но его карточки здесь нет. Чтобы играть, импортируйте карточку, а затем снова чат.
moving-missing-book = В настройках указан лорбук «{ $name }», которого здесь нет. Импортируйте его вместе с ними.
moving-card-notes = Заметки автора для отдельных персонажей сохранены для экспорта, но не действуют: { $names }. Действующую заметку карточке задаёт `/card edit NAME character-note`.
moving-global-variables = Глобальные переменные пропущены ({ $count }). У каждого чата они свои, и поначалу их нет.
moving-no-database = Экспортировать нечего: в { $path } нет базы данных. Укажите конфиг бота через --config.
moving-unknown-space = Пространства «{ $name }» нет. Данные есть в этих: { $spaces }
moving-not-empty = { $path } — не пустая папка, а экспорт ничего не перезаписывает. Укажите новую или пустую.
moving-not-written = Не удалось записать { $path } ({ $reason }). Экспорт неполный: устраните причину и повторите его в новую папку.
moving-export-interrupted = Экспорт остановлен, поэтому в { $path } есть не всё. Повторите его в новую папку.
