library-kind =
    { $kind ->
        [card] карточка
        [persona] персона
        [lorebook] лорбук
        [instruct] шаблон Instruct
        [context] шаблон контекста
        [sysprompt] системный промпт
        [reasoning] шаблон рассуждений
        [regex] regex-скрипт
        [group] группа
        [workflow] пайплайн
        [schema] схема памяти
       *[preset] пресет
    }
library-mark-shared = из общей библиотеки
library-mark-yours = из вашей библиотеки
library-unknown-lorebook = Здесь нет лорбука «{ $name }». Список: `/lore list`, создать новый: `/lore new`.
library-unknown-preset = Здесь нет пресета «{ $name }». Список: `/preset list`, добавить новый: `/preset import`.
library-unknown-regex = Здесь нет regex-скрипта «{ $name }». Список: `/regex list`.
library-gone = Это только что удалили.
library-bad-name = В названии должно быть от 1 до { $limit } { $limit ->
        [one] символа
        [few] символов
       *[many] символов
    }. Остальной текст пишите после « | » или с новой строки.
library-name-taken = Название «{ $name }» занято. Выберите другое.
library-read-only = **{ $name }** — из общей или встроенной библиотеки, здесь это нельзя ни изменить, ни удалить. Сделайте копию и меняйте её.
library-not-yours = **{ $name }** — в ведении здешних мастеров. Обратитесь к одному из них.

## Copies

library-ask-bring = **{ $name }** — из вашей личной библиотеки. Чтобы использовать это здесь, нужна копия в здешней библиотеке, где её увидят другие. Вместе с карточкой копируется и привязанный к ней лор.
library-ask-own-copy = **{ $name }** — из общей или встроенной библиотеки, менять это нельзя. Сделать копию и использовать здесь её?
library-copy-button = Скопировать сюда
library-copied = **{ $name }**: создана копия **{ $copy }**.
library-renamed = **{ $old }** теперь называется **{ $name }**.
library-ask-delete = Будет удалено навсегда, вместе с историей изменений: { $kind } **{ $name }**. Удалить?
library-delete-button = Удалить
library-deleted = Удалено: **{ $name }**.

## The shared library

library-ask-share = Опубликовать **{ $name }** для всех пользователей бота?
library-share-along = Будет опубликовано и всё привязанное: { $names }.
library-share-replaces = В общей библиотеке и в использующих её чатах будет заменено одноимённое: { $names }.
library-share-button = Опубликовать
library-shared = **{ $name }** теперь в общей библиотеке, в нынешнем виде. Чтобы туда попали будущие изменения, опубликуйте ещё раз.
library-shared-already = **{ $name }** и так есть в общем доступе.
library-not-shared = **{ $name }** отсутствует в общей библиотеке.
library-ask-unshare = Удалить **{ $name }** из общей библиотеки? Там, где это используется, останется копия.
library-unshare-button = Убрать
library-unshared = **{ $name }** больше не в общей библиотеке.{ $spaces ->
        [0] { "" }
       *[other] { " " }Копия осталась в { $spaces } { $spaces ->
           [one] пространстве
           [few] пространствах
          *[many] пространствах
       }, где это использовалось.
    }

## Changes

library-conflict = **{ $name }**: в этой части тем временем появилась другая правка ({ $who }), поэтому ваша не сохранена. Откройте заново, чтобы её увидеть.
library-does-not-apply = Этой части документа больше нет. Откройте его заново.
library-unknown-revision = **{ $name }**: есть версии от { $first } до { $last }.
library-bad-number = «{ $text }» не подходит: нужно целое число от 0 до { $most }.
library-new-picture = **{ $name }**: аватар обновлён.
