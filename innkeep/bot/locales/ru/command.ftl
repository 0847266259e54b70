### Translated by a model. The glossary follows Russian SillyTavern usage:
### card карточка, lorebook лорбук, entry запись, key ключ, preset пресет, prompt промпт, swipe свайп,
### Author's Note заметка автора, summary пересказ, game master мастер, connection подключение, space пространство,
### workflow пайплайн, guidance указания, memory row строка, recall подбор, revision версия, layout компоновка.
### A name has no known gender and is never declined: put a noun or a colon before it, and its verb in the present.

command-start = С чего начать
command-help = Список команд
    .topic = О какой команде или группе рассказать
command-claim = Стать владельцем по коду из консоли
    .code = Код из консоли

command-swipe = Написать другой вариант последнего ответа
    .hint = Что должно быть иначе
command-previous = Показать предыдущий свайп
command-next = Показать следующий свайп или написать новый
command-continue = Продолжить последний ответ
command-stop = Остановить ответ, который сейчас пишется
command-undo = Отменить последний ответ и сообщение, на которое он был дан
command-edit = Изменить сообщение: то, на которое вы отвечаете, или последнее
    .message = Какое сообщение, например #3
    .text = Новый текст; не указывайте, чтобы править прежний
    .file = Новый текст в файле
    .menu = Изменить в истории

command-card = Карточки персонажей
command-card-list = Список карточек
    .page = Номер страницы
command-card-show = Показать карточку
    .card = Какая карточка

command-chat = Начать, продолжить, разветвить или экспортировать чат
command-chat-start = Начать здесь новый чат
    .card = С кем играть
command-chat-list = Список чатов
    .card = Только с этой карточкой
    .page = Номер страницы
command-chat-resume = Продолжить здесь один из чатов
    .chat = Какой чат
    .card = Кто заменит персонажа, если его карточка удалена
command-chat-end = Завершить здешний чат и сохранить его

command-persona = Кто вы в истории
command-persona-new = Создать персону и играть за неё
    .name = Имя
    .description = Что о вас знают персонажи
command-persona-use = Играть за одну из своих персон
    .persona = Какая персона
command-persona-off = Играть под собственным именем
command-persona-list = Список ваших персон
    .page = Номер страницы

command-access = Кому можно играть
command-access-grant = Разрешить человеку или роли играть или управлять игрой
    .who = Человек или роль
    .level = Уровень доступа; по умолчанию player
command-access-revoke = Отозвать доступ
    .who = Человек или роль
command-access-list = Показать, у кого есть доступ
    .page = Номер страницы

command-lore = Лорбуки
command-regex = Скрипты, которые переписывают текст
command-preset = Настройки промптов и сэмплеров
