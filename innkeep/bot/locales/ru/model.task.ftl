model-task-list = **Задачи** — это вызовы модели, которые не пишут саму историю. Каждому их виду можно назначить своё подключение и пресет, сразу для всех здешних чатов.
model-task-unset = { $own ->
        [yes] • **{ $kind }**: модель чата, пресет **{ $preset }**
       *[no] • **{ $kind }**: модель чата, облегчённый пресет
    }
model-task-set = { $own ->
        [yes] • **{ $kind }**: **{ $model }** через **{ $connection }**, пресет **{ $preset }**
       *[no] • **{ $kind }**: **{ $model }** через **{ $connection }**, облегчённый пресет
    }
model-task-how = Выберите подключение ниже или укажите подключение, пресет и модель после `/model task { $kind }`.
model-task-reset-button = Вернуть модель чата
model-task-which = Укажите и вид задачи: { $kinds }.
model-task-several = «{ $name }» есть в названии { $count } { $count ->
        [one] модели
        [few] моделей
       *[many] моделей
    }. Уточните название; список: `/model list`.
model-task-kind =
    .extraction = Фоном заносит историю в память.
    .recall = Подбирает воспоминания перед ответом в режиме deep.
    .summary = Пересказывает старые сообщения для `/squash new`.
    .agents = Планирует каждый ответ, после `/agents on`.
    .search = Ищет в сети, после `/search on`.
    .assistant = Правит с вами карточки, лор и пресеты в `/assistant start`.
    .translation = Переводит для `/translate on`, если этого не делает сервис перевода.
