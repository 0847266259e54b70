proposal-heading = **{ $number }. { $what }**
proposal-only = **{ $what }**
proposal-edit = { $name }: { $what }
proposal-new = Будет создано: { $kind } { $name }
proposal-for-card = С привязкой к карточке **{ $name }**.
proposal-entry =
    { $fate ->
        [added] добавить запись «{ $name }»
        [deleted] удалить запись «{ $name }»
       *[changed] изменить запись «{ $name }»
    }
proposal-entry-heading = ▸ *{ $what }*
proposal-primary = { $name }: основной лорбук
proposal-primary-book = Лорбук **{ $name }** будет действовать вместо встроенного лорбука карточки или её нынешнего основного.
proposal-primary-own = Будет действовать встроенный лорбук карточки.
proposal-attached = Здесь показано не всё. Полный список изменений — в приложенном файле.
proposal-approve-all =
    { $count ->
        [1] Одобрить
       *[other] Одобрить все
    }
proposal-reject-all =
    { $count ->
        [1] Отклонить
       *[other] Отклонить все
    }
proposal-approve-one = Одобрить { $number }
proposal-reject-one = Отклонить { $number }
proposal-history-button = Изменения: { $name }
proposal-approved = ✅ Готово. { $what }
proposal-rejected = ❌ Отклонено. { $what }
proposal-stale = ⚠️ Не выполнено: с момента предложения эту часть уже изменили. Попросите ещё раз. { $what }
proposal-still-waiting = Ещё ждут решения ({ $count }):
proposal-more = Ещё { $count } { $count ->
        [one] предложение ждёт
        [few] предложения ждут
       *[many] предложений ждут
    } решения: `/assistant review`.
proposal-none = Здесь нет предложений, которые ждут вашего решения.
proposal-gone = Это предложение вас не ждёт: оно уже рассмотрено, заменено или адресовано не вам. Актуальные покажет `/assistant review`.
proposal-too-many = Уже { $limit } { $limit ->
        [one] предложение ждёт
        [few] предложения ждут
       *[many] предложений ждут
    } вашего решения. Сначала рассмотрите часть: `/assistant review`.
