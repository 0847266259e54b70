access-stranger = У вас здесь нет доступа. Открыть его может { $contact }; ваш ID: { $id }.
access-too-low = Это доступно только мастерам. Помочь может { $contact }.
access-the-owner = владелец бота
access-everyone = все участники
access-who = Укажите, о ком речь: отправьте команду в ответ на сообщение этого человека, назовите его ID или напишите «everyone» для всей группы.
access-level =
    { $level ->
        [owner] владелец
        [blocked] в блокировке
        [game-master] мастер
       *[player] игрок
    }
access-scope =
    { $scope ->
        [everywhere] везде
        [config] везде, по конфигу
       *[here] здесь
    }
access-granted = **{ $name }** теперь { access-level } { access-scope }.
access-revoked = **{ $name }**: доступ отозван.
access-revoked-partly = **{ $name }**: доступ здесь отозван, но остаётся тот, который владелец выдал везде.
access-no-grant = { $name }: здесь доступ не выдавался. У кого он есть, покажет `/access list`.
access-in-config = { $name }: доступ задан в конфиге. Убрать его оттуда может владелец.
access-not-below = Выдавать и отзывать можно только уровень ниже вашего.
access-private-room = В этой комнате только вы. Это делается на сервере или в группе.
access-list =
    { $count ->
        [0] Здесь доступ ещё никому не выдан. Выдать: `/access grant`.
       *[other] **Доступ** ({ $count })
    }
access-line = • { $name }: { access-level } { access-scope }
access-wrong-code = Код не подходит. Пока у бота нет владельца, действующий код виден в консоли.
access-claimed = Теперь вы владелец этого бота. `/start` начнёт историю, а `/access grant` откроет доступ другим.
access-moved = Группа { $old } теперь имеет ID { $new }; исправьте его в разделе [access] конфига.
access-owners-only = Это доступно только владельцу бота.
access-work-blocked = Тому, кто начал эту работу, закрыт доступ, поэтому она остановлена.
access-blocked = Вам здесь закрыли доступ. Если это ошибка, помочь может { $contact }; ваш ID: { $id }.
access-not-in-private = Этот бот не играет в личных сообщениях. Играйте на сервере или в группе.
access-closed-room = В этой комнате бот не играет. Где можно играть, подскажет { $contact }.
access-not-member = Этот бот только для участников своего сообщества, а вы в нём не состоите или у вас нет нужной роли. Помочь может { $contact }; ваш ID: { $id }.
access-feature =
    { $feature ->
        [agents] Агенты вам здесь недоступны.
        [search] Поиск в интернете вам здесь недоступен.
        [speech] Озвучка вам здесь недоступна.
        [assistant] Ассистент вам здесь недоступен.
        [memory] Память вам здесь недоступна.
       *[translation] Перевод вам здесь недоступен.
    } Что доступно каждой роли, решает владелец бота.
access-connection = Подключение «{ $name }» вам недоступно. Мастер может выбрать другое: `/model use`.
access-block-made = **{ $name }** теперь в блокировке { access-scope }.
access-block-lifted = **{ $name }**: блокировка здесь снята.
access-no-block = { $name } здесь не в блокировке. Список покажет `/access list`.
access-block-in-config = { $name }: блокировка задана в конфиге. Убрать её оттуда может владелец.
access-owners-block = { $name }: блокировку поставил владелец, и снять её может только он.
access-channels =
    { $count ->
        [0] Игрокам здесь открыты все комнаты.
       *[other] Игроки здесь могут играть только в { $count } { $count ->
           [one] комнате
           [few] комнатах
          *[many] комнатах
       }.
    }
access-channels-changed =
    { $change ->
        [allow] Эта комната в списке. { access-channels }
        [remove] Эта комната убрана из списка. { access-channels }
       *[any] { access-channels }
    }
access-channel-not-listed = Этой комнаты нет в списке. Чтобы закрыть её, выполните `/access channel allow` в тех комнатах, которые должны остаться открытыми.
access-last-channel = Это единственная комната в списке. Сначала добавьте другую или откройте все: `/access channel any`.
access-audit =
    { $count ->
        [0] Здесь ещё не выдавали доступ и ничего не удаляли.
       *[other] **Журнал действий** ({ $count }; сначала новые, время в UTC)
    }
access-audit-line = • { $when } · { $name } · { $action } · { $subject }
access-audit-line-in = { access-audit-line } · где: { $space }
