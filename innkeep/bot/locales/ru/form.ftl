form-question = { $label }: отправьте следующим сообщением. Отмена: `/cancel`.
form-optional = { $label }: отправьте следующим сообщением. Пропустить: `/skip`.
form-none-open = Сейчас нет вопроса, который ждёт вашего ответа. Остановить ответ персонажа: `/stop`.
form-cancelled = Отменено.
form-cancel-button = Отмена
form-too-long = Этот текст не помещается в форму: в неё входит до { $limit } { $limit ->
        [one] символа
        [few] символов
       *[many] символов
    }. Прикрепите новый текст файлом.
form-too-late = Форма открывалась слишком долго. Попробуйте ещё раз.
form-choose = Выберите вариант или напишите его название после /{ $name }.
form-nothing-to-choose = Выбирать пока не из чего. Как что-нибудь добавить: `/help { $group }`.
form-page = Страница { $number } из { $count }
form-earlier = ‹ Назад
form-later = Дальше ›
form-takes-nothing = После `/{ $name }` ничего писать не нужно, поэтому команда не выполнена. Если всё это был текст, напишите его после `/{ $other }`.
form-leave-out-button = Без слова «{ $word }»
form-all-text-button = Всё это текст
form-expired = Время вышло. Повторите команду.

## Editing a field

form-which-field = **{ $name }**: выберите, что изменить.
form-field-line = **{ $label }** { $text }
form-field-prompt =
    { $field ->
        [other-greetings] Другие приветствия, через <NEXT>
        [keys] Ключи через запятую
        [secondary-keys] Вторичные ключи через запятую
        [tags] Теги через запятую
        [order] { $label }
        [depth] { $label }
        [probability] { $label }
        [sticky] Сколько сообщений держится, сработав
        [cooldown] Через сколько сообщений сработает снова
        [delay] Сколько сообщений нужно чату для срабатывания
        [group] Группа: сработает одна из всех («-» — нет)
        [group-weight] Вес при жеребьёвке в группе
        [scan-depth] Сколько сообщений смотреть («-» — как везде)
        [outlet] Имя в макросе outlet («-» — нет)
        [triggers] normal, swipe, continue, impersonate или «-»
        [filter-names] Имена карточек через запятую («-» — все)
        [filter-tags] Теги карточек через запятую («-» — все)
        [recursion-level] Только по рекурсии: от 1; 0 — выключено
       *[other] { $label } («-» очистит)
    }
form-field-choice =
    { $field ->
        [logic] **{ $label }** { $text }. Сколько вторичных ключей нужно вдобавок к основному: любой, не все, ни одного или все.
        [filter-excludes] **{ $label }** { $text }. При yes запись срабатывает для всех, кроме этих персонажей и тегов.
        [group-priority] **{ $label }** { $text }. При yes запись побеждает в своей группе без жеребьёвки.
        [exclude-recursion] **{ $label }** { $text }. При yes другие записи её не вызывают.
        [prevent-recursion] **{ $label }** { $text }. При yes она не вызывает другие записи.
       *[other] **{ $label }** { $text }
    }
form-saved = **{ $name }**: поле «{ $label }» сохранено.
form-unchanged = **{ $name }**: ничего не изменилось.
form-your-text = Вот что вы написали:
form-edit-more-button = Изменить что-то ещё
form-field =
    .description = Описание
    .personality = Характер
    .scenario = Сценарий
    .greeting = Приветствие
    .other-greetings = Другие приветствия
    .examples = Примеры диалогов
    .system = Системный промпт
    .post-history = Инструкции после истории
    .character-note = Заметка о персонаже
    .creator = Автор
    .creator-notes = Примечания автора
    .tags = Теги
    .title = Заголовок
    .content = Содержимое
    .keys = Ключи
    .secondary-keys = Вторичные ключи
    .enabled = Включена
    .constant = Постоянная
    .order = Порядок
    .position = Позиция
    .depth = Глубина
    .role = Роль
    .probability = Вероятность (%)
    .logic = Логика вторичных ключей
    .whole-words = Целые слова
    .match-case = Учитывать регистр
    .sticky = Липучка
    .cooldown = Кулдаун
    .delay = Задержка
    .group = Группа
    .group-weight = Вес в группе
    .group-priority = Приоритет в группе
    .exclude-recursion = Исключить из рекурсии
    .prevent-recursion = Пресечь рекурсию
    .scan-depth = Глубина поиска
    .outlet = Выход (outlet)
    .triggers = Триггеры
    .filter-names = Только для персонажей
    .filter-tags = Только для тегов
    .filter-excludes = Обратить фильтр
    .recursion-level = Уровень рекурсии
