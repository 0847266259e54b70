agents-on = Агенты в этом чате включены, пайплайн: **{ $name }**.
agents-off = Агенты в этом чате выключены.
agents-state = { $on ->
        [0] Агенты в этом чате выключены. Включить: `/agents on`.
       *[other] Агенты в этом чате включены.
    }
agents-are-off = Агенты в этом чате выключены. Мастер может включить их: `/agents on`.
agents-on-button = Включить агентов
agents-edit-button = Изменить
agents-simulate-button = Пробный ход
agents-use-button = Применить в чате
agents-list-button = Все пайплайны

## What a turn costs

agents-cost = Каждый ответ требует ещё до { $calls } { $calls ->
        [one] вызова
        [few] вызовов
       *[many] вызовов
    } модели и ждёт их: они идут в { $rounds } { $rounds ->
        [one] раунд
        [few] раунда
       *[many] раундов
    }.
agents-cost-agenda = Каждый ответ требует ещё от 2 до { $calls } { $calls ->
        [one] вызова
        [few] вызовов
       *[many] вызовов
    } модели, на усмотрение планировщика, и ждёт их.
agents-cost-reruns = Рецензент может вернуть работу на доработку { $count } { $count ->
        [one] раз
        [few] раза
       *[many] раз
    }, и тогда часть вызовов повторится.
agents-cost-tools = Агент с инструментами может сделать ещё до { $count } { $count ->
        [one] вызова
        [few] вызовов
       *[many] вызовов
    }.
agents-cost-each = В каждый вызов входят карточка, активный лор и последние сообщения. Свайп использует те же указания.

## Workflows

agents-workflow = { $place ->
        [chat] **{ $name }** — пайплайн этого чата.
        [card] **{ $name }** — пайплайн, привязанный к карточке.
        [inside] **{ $name }** — пайплайн, вложенный в карточку.
        [space] **{ $name }** — здешний пайплайн по умолчанию.
        [default] **{ $name }** — встроенный пайплайн.
       *[library] Пайплайн **{ $name }**:
    }
agents-node = • { $job ->
        [review] **{ $name }** проверяет: { $reads }
        [final] { $count ->
            [0] **{ $name }** пишет указания
           *[other] **{ $name }** пишет указания, опираясь на: { $reads }
        }
       *[work] { $count ->
            [0] **{ $name }** начинает сразу
           *[other] **{ $name }** читает: { $reads }
        }
    }
agents-agenda = Планировщик раздаёт задания агентам: { $names }. Одновременно работают до { $at_once }, всего заданий до { $runs }, раундов до { $rounds }. Затем **{ $final }** пишет указания.
agents-list = **Пайплайны** (текущий: { $name })
agents-line = • { $name }: { $mode ->
        [single] один агент
        [agenda] планировщик и { $count } { $count ->
            [one] агент
            [few] агента
           *[many] агентов
        }
       *[workflow] пайплайн из { $count } { $count ->
           [one] агента
           [few] агентов
          *[many] агентов
       }
    }
agents-used = Теперь в этом чате действует пайплайн **{ $name }**.
agents-bound = **{ $name }** теперь здешний пайплайн по умолчанию для чатов и карточек, у которых нет своего.
agents-bound-card = **{ $name }** теперь пайплайн карточки **{ $card }** и экспортируется вместе с ней.
agents-unbound = Готово. Теперь действует пайплайн **{ $name }**.
agents-not-bound = Там не привязан ни один пайплайн. Какой действует и почему, покажет `/agents show`.
agents-ask-take-out = Пайплайн **{ $name }** вложен в карточку **{ $card }**. Убрать его оттуда? Вернуть можно будет через `/card rollback`.
agents-take-out-button = Убрать
agents-placing = { $position ->
        [before-character] Указания идут перед описанием персонажа.
        [after-character] Указания идут после описания персонажа.
        [before-note] Указания идут перед заметкой автора.
        [after-note] Указания идут после заметки автора.
        [before-examples] Указания идут перед примерами диалогов.
        [after-examples] Указания идут после примеров диалогов.
       *[depth] Указания идут на глубине { $depth }, с ролью { $role }.
    }
agents-instruction = Перед ними стоит инструкция: { $text }
agents-exported = Вот **{ $name }** в формате Luker. Изменив файл, отправьте его с командой `/agents edit`.
agents-delete-warning = Чаты и карточки, где он используется, вернутся к пайплайну по умолчанию.

## Editing

agents-edit-which = Что изменить в пайплайне **{ $name }**? Его агенты: { $names }. Этапы и лимиты заданы в структуре.
agents-layout-button = Структура
agents-field =
    .instructions = Инструкции
    .template = Шаблон
    .connection = Подключение
    .preset = Пресет
    .tools = Инструменты (chat, lore, memory, search)
    .layout = Структура в JSON
agents-unknown-agent = В этом пайплайне нет агента «{ $name }». Есть такие: { $names }. Чтобы добавить нового, задайте ему инструкции.
agents-missing = { $what ->
        [connection] Агент «{ $agent }» не может использовать подключение «{ $name }»: такого нет. Список: `/model show`.
       *[preset] Агент «{ $agent }» не может использовать пресет «{ $name }»: такого нет. Список: `/preset list`.
    }
agents-saved = Пайплайн **{ $name }** сохранён. Опробовать: `/agents simulate`.
agents-unchanged = В пайплайне **{ $name }** ничего не изменилось.

## During a turn

agents-progress = { $done ->
        [0] Работают агенты: { $names }
       *[other] Работают агенты: { $names } (готово: { $done })
    }
agents-stand-in = { $what ->
        [connection] В пайплайне указано подключение «{ $name }», которого здесь нет, поэтому взято обычное. Изменить: `/agents edit`.
       *[preset] В пайплайне указан пресет «{ $name }», которого здесь нет, поэтому взят обычный. Изменить: `/agents edit`.
    }
agents-guided = { $guided ->
        [yes] Указания собраны из остальной готовой работы.
       *[no] Для этого ответа указаний нет.
    }
agents-short-failure = У одного из агентов произошёл сбой. { agents-guided }
agents-short-deadline = Агентам не хватило времени. { agents-guided }
agents-short-reruns = Рецензент возражал и после последней доработки, поэтому отклонённое им не учтено. { agents-guided }
agents-short-limit = Агенты исчерпали лимит работы на один ответ. { agents-guided }

## Looking at a run

agents-no-run = Здесь нет недавнего плана, который вы могли бы увидеть. Агенты планируют ответы после `/agents on`, а план, основанный на шёпоте, видит только автор шёпота и только приватно.
agents-last = { $state ->
        [none] **{ $name }**: для ответа на сообщение #{ $number } указаний не было.
        [edited] **{ $name }**: указания для ответа на сообщение #{ $number }, с правками:
       *[written] **{ $name }**: указания для ответа на сообщение #{ $number }:
    }
agents-guidance-title = Указания
agents-amended = Указания изменены. Сделайте свайп, чтобы получить ответ по ним.
agents-swipe-button = Свайп
agents-replan-button = Новый план
agents-trace-button = Ход работы
agents-thoughts = **{ $name }** думает про себя:
agents-no-thoughts = Перед этим ответом мыслей не было. Мастер может включить их: `/agents use Stepped thinking`.
agents-run = **{ $workflow }**, персонаж { $name }: { $calls } { $calls ->
        [one] вызов
        [few] вызова
       *[many] вызовов
    } за { $seconds } с; токенов прочитано { $prompt_tokens }, написано { $reply_tokens }.
agents-attempt = • **{ $name }**: { $note }
agents-note = { $tokens ->
        [0] { $outcome }, { $seconds } с
       *[other] { $outcome }, { $seconds } с, { $tokens } { $tokens ->
           [one] токен
           [few] токена
          *[many] токенов
       }
    }
agents-outcome =
    .done = готово
    .approved = одобрено
    .objected = есть возражения
    .rejected = отклонено
    .outdated = устарело
    .failed = сбой
    .late = время вышло
    .idle = нечего читать
    .skipped = пропущено
agents-more = …и ещё { $count } в файле.
agents-simulated = **Модель получила бы такие указания** (история не тронута):
agents-sent-back = на доработку
agents-sent-back-to = На доработку: { $names }
agents-timeline = Секунды с начала работы агентов
agents-brief = Задание: { $text }
agents-figures = Модель: { $model }. Вызовов: { $calls }. Токенов прочитано: { $prompt_tokens }. Токенов написано: { $reply_tokens }.
