error-unexpected = У меня что-то пошло не так. Владелец бота найдёт это в логе по коду { $code }.
error-unknown-command = Команды /{ $name } нет. Список: `/help`.
error-not-a-number = «{ $text }» — не целое число.
error-not-a-choice = «{ $text }» не подходит. Варианты: { $choices }.
error-unknown-member = Команды /{ $name } нет. Вот похожие:
error-near-command = Команды /{ $name } нет. Может быть, `/{ $meant }`?
error-did-you-mean = Может быть, { $names }?
