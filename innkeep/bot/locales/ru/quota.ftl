quota-whose =
    { $whose ->
        [space] У этого сервера или группы
       *[player] У вас
    }
quota-replies = { quota-whose } исчерпан лимит: { $limit } { $limit ->
        [one] ответ
        [few] ответа
       *[many] ответов
    } в минуту. Он обновится через { $seconds } { $seconds ->
        [one] секунду
        [few] секунды
       *[many] секунд
    }.
quota-tokens = { quota-whose } исчерпан лимит на сегодня: { $limit } { $limit ->
        [one] токен
        [few] токена
       *[many] токенов
    }. Он обновится в 00:00 UTC, через { $hours } ч { $minutes } мин.
quota-services = { quota-whose } исчерпан лимит веб-поиска, речи и перевода на сегодня: { $limit }. Он обновится в 00:00 UTC, через { $hours } ч { $minutes } мин.
quota-storage = { quota-whose } не хватает места: занято { $used } из { $limit } МБ. Оно появится, как только вы удалите часть чатов или карточек; чтобы не потерять их, сначала сделайте экспорт.
quota-kept = Написанное сохранено, и тогда на него придёт ответ.
quota-place =
    { $place ->
        [1] Модель занята; сейчас подойдёт ваша очередь
       *[other] Модель занята; ваше место в очереди: { $place }
    }
quota-your-turn = Ваша очередь
