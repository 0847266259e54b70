trace-no-books = В этом чате нет лора. Импортируйте лорбук через `/lore import` и привяжите его через `/lore bind`.
trace-unknown-entry = В лорбуках этого чата нет записи с заголовком или ключом «{ $name }». Если её лорбук здесь не используется, привяжите его: `/lore bind`.
trace-heading = В { $which ->
        [last] последнем
       *[next] следующем
    } промпте { $count ->
        [0] не срабатывает ни одна запись лора
       *[other] { $count ->
           [one] срабатывает
           [few] срабатывают
          *[many] срабатывают
       } { $count } { $count ->
           [one] запись
           [few] записи
          *[many] записей
       } лора
    }. Занято токенов из бюджета лора: { $tokens } из { $budget }.
trace-footer = Почему запись не сработала, объяснит `/lore why`.
trace-why-button = Почему не «{ $name }»?
trace-said = сообщение #{ $number } ({ $name })
trace-link = «{ $word }» → **{ $name }**
trace-entry = **{ $name }**
trace-no-slot = (⚠️ не отправлена: в пресете нет места для её позиции)
trace-cause-message = сообщение
trace-cause-entry = другая запись
trace-cause-field = карточка или персона
trace-cause-constant = постоянная запись
trace-cause-sticky = ещё держится (липучка)
trace-cause-decorator = @@activate

trace-fired = Запись **{ $name }** ({ $book }) { $which ->
        [last] сработала в последнем промпте:
       *[next] сработает в следующем промпте:
    }
trace-missed = Запись **{ $name }** ({ $book }) { $which ->
        [last] не сработала в последнем промпте.
       *[next] не сработает в следующем промпте.
    }
trace-fires-next = Если ничего не изменится, в следующем она сработает.
trace-reason-elsewhere = Её лорбук привязан не к тому персонажу или персоне, чей был ход.
trace-reason-disabled = Она выключена.
trace-reason-no-keys = У неё нет ключей, и она не постоянная, поэтому вызвать её нечем.
trace-reason-no-match = Ни одного из её ключей ({ $keys }) нет в последних сообщениях (глубина сканирования: { $detail }).
trace-reason-too-old = Ключ «{ $detail }» встречался, но дальше глубины сканирования. Увеличить её: `/lore settings`.
trace-reason-part-of-word = Ключ «{ $detail }» встречается только внутри более длинного слова, а включён поиск целых слов. Добавьте это слово в ключи или выключите настройку.
trace-reason-wrong-case = Ключ «{ $detail }» встречается только в другом регистре, а регистр учитывается.
trace-reason-secondary = Ключ «{ $detail }» совпал, но { $logic ->
        [and_all] нужны ещё и все её вторичные ключи
        [not_any] она не срабатывает, если есть хоть один из её вторичных ключей
        [not_all] она не срабатывает, если есть все её вторичные ключи
       *[and_any] нужен ещё и один из её вторичных ключей
    } ({ $secondary }).
trace-reason-trigger = Она только для ходов другого вида, например для продолжения или свайпа.
trace-reason-character = Её фильтр персонажей исключает того, кто говорил.
trace-reason-delay = Она ждёт, пока число сообщений в чате дойдёт до { $detail }.
trace-reason-cooldown = Она недавно сработала и сейчас на кулдауне. Осталось сообщений: { $detail }.
trace-reason-decorator = Её текст начинается с `@@dont_activate`.
trace-reason-only-recursion = Она отложена до рекурсии, а рекурсию не начала ни одна запись.
trace-reason-no-recursion = Её ключ есть только в другой записи, а рекурсия выключена или запрещена между ними.
trace-reason-group = Из её группы включения «{ $detail }» выбрана другая запись.
trace-reason-chance = Её вероятность — { $detail }%, и на этот раз она не выпала.
trace-reason-budget = Ключ совпал, но записи перед ней уже исчерпали бюджет лора (токенов: { $detail }). Повысьте её порядок или увеличьте бюджет в `/lore settings`.
