preset-in-use = Пресет: **{ $name }**, { $origin ->
        [chat] выбран для этого чата
        [carried] вложен в карточку
        [card] привязан к карточке
        [space] задан по умолчанию для всех здешних чатов
       *[default] встроенный
    }.
preset-named = **{ $name }** ({ $kind })
preset-samplers = Сэмплеры: { $values }.
preset-samplers-neutral = Сэмплеры: все нейтральны.
preset-length = Ответы: до { $tokens } { $tokens ->
        [one] токена
        [few] токенов
       *[many] токенов
    }.
preset-prompt-count = Промпты: включено { $on } из { $count }.
preset-layout = Компоновка: { $layout ->
        [stable] stable. Всё, что меняется от хода к ходу, стоит ближе к концу, поэтому модель меньше перечитывает и быстрее отвечает.
       *[exact] exact. Каждая часть стоит там же, где в SillyTavern.
    }
preset-text-mode = Модель получает один текст, собранный по шаблонам:
preset-no-text-mode = Это пресет Text Completion, а подключение работает только в режиме Chat Completion. Его сэмплеры применяются со встроенными промптами.
preset-no-template = Это пресет Text Completion, а шаблон модели неизвестен. Пока вы не выберете шаблон в `/preset templates`, его сэмплеры применяются со встроенными промптами.
preset-list = **Пресеты** ({ $count })
preset-line = • { $name }
preset-line-in-use = • **{ $name }**, используется
preset-carried = { $name } (из карточки)
preset-used = Теперь в этом чате действует { $kind } **{ $name }**.
preset-no-chat = Здесь нет чата. `/chat start` начнёт его, а `/preset bind` задаст пресет для всех здешних чатов.
preset-saved = Сохранено в пресете **{ $name }**.
preset-copy-name = { $name } (настроенный)
preset-copied = Пресет **{ $name }** общий или встроенный, поэтому в этом чате теперь действует его копия **{ $copy }**.
preset-card-copied = Этот пресет вложен в карточку **{ $name }** из общей библиотеки. Здешние чаты теперь используют её копию **{ $copy }**.
preset-length-title = Максимальная длина ответа в токенах
preset-length-set = Длина ответа: до { $tokens } { $tokens ->
        [one] токена
        [few] токенов
       *[many] токенов
    }. Это лишь предел: чтобы ответы стали длиннее, попросите об этом в `/note edit`.
preset-length-capped = Контекст этой модели позволяет ответы до { $most } { $most ->
        [one] токена
        [few] токенов
       *[many] токенов
    }, чтобы оставалось место для истории.
preset-examples-set = Примеры диалогов в этом чате { $state ->
        [on] включены
        [off] выключены
       *[other] { $state }
    }.

preset-templates = Действующие **шаблоны**
preset-template = • { $kind }: **{ $name }**, { $origin ->
        [chat] выбран для этого чата
        [card] привязан к карточке
        [space] задан здесь по умолчанию
       *[detected] подобран под модель
    }
preset-template-default = • { $kind }: { $which ->
        [instruct] не выбран и не определён
       *[other] встроенный
    }
preset-templates-idle = Этот чат работает в режиме Chat Completion. Шаблоны Instruct, контекста и системного промпта нужны для пресета Text Completion, а первым двум нужно ещё и подключение с этим режимом.
preset-templates-list = **Доступные** ({ $count }). Выбрать: `/preset use`, отменить выбор: `/preset unbind`.

preset-prompts = **Промпты пресета { $name }** (включено { $on } из { $count }). Кнопка переключает промпт, а `/preset edit` меняет его текст.
preset-no-prompts = **{ $name }** — пресет Text Completion, промптов в нём нет. Что отправлять модели, задают `/system edit` и `/preset templates`.
preset-prompt-label = { $state ->
        [on] ✅
        [writer-only] ✍️
       *[off] ⬜
    } { $name }
preset-prompt-line = { $name } · { $length ->
        [0] пусто
       *[other] { $length } { $length ->
           [one] символ
           [few] символа
          *[many] символов
       }
    }
preset-prompt-slot = { $name } · слот
preset-prompt-unknown = В текущем пресете нет промпта «{ $name }». Список: `/preset prompts`.
preset-prompt-on = Промпт **{ $name }** включён.
preset-prompt-writer-only = Промпт **{ $name }** включён только для модели, которая пишет ответ. Память, агенты и другие задачи с этим пресетом его не получают.
preset-prompt-off = Промпт **{ $name }** выключен.
preset-slot-off = ⚠️ { $slot ->
        [history] Без него модель совсем не видит историю.
       *[lore] Записи лора в этой позиции больше не отправляются.
    }
preset-prompt-is-slot = **{ $name }** — слот, который заполняет карточка, лор или чат, поэтому своего текста у него нет. Выключить его: `/preset toggle`.
preset-prompt-by-file = Промпт **{ $name }** не помещается в форму. Измените приложенный файл и передайте его команде `/preset edit` вместе с названием промпта.
preset-prompt-saved = Текст промпта **{ $name }** сохранён.
preset-prompt-saved-off = Текст промпта **{ $name }** сохранён. Сам промпт выключен; включить: `/preset toggle`.
preset-prompt-new-chat = Новый чат
preset-prompt-new-group = Новый групповой чат
preset-prompt-new-example = Новый пример чата
preset-prompt-continue = Подсказка для продолжения
preset-prompt-group = Подсказка для группы
preset-prompt-impersonate = Перевоплощение

preset-bound = **{ $name }** теперь действует по умолчанию во всех здешних чатах.
preset-bound-card = В чатах с карточкой **{ $card }** теперь действует **{ $name }**.
preset-outranked = В этом чате по-прежнему действует **{ $name }**: так выбрано для чата или его карточки. Изменить: `/preset use`.
preset-unbound = **{ $name }** больше не { $place ->
        [chat] выбран для этого чата
        [card] привязан к карточке **{ $card }**
       *[space] действует здесь по умолчанию
    }.
preset-not-bound = **{ $name }** там не привязан. Если он привязан к карточке, укажите и её.
preset-delete-warning = Чаты, где он используется, вернутся к варианту по умолчанию.

preset-use-button = Применить в чате
preset-list-button = Другие пресеты
preset-samplers-button = Сэмплеры
preset-prompts-button = Промпты
preset-length-button = Длина ответа
preset-templates-button = Шаблоны
preset-stable-button = Компоновка stable
preset-exact-button = Компоновка exact
preset-examples-on-button = Включить примеры
preset-examples-off-button = Выключить примеры
