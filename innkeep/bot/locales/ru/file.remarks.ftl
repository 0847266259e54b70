## Repairs

file-converted-card = Преобразовано в карточку SillyTavern.
file-converted-book = Преобразовано в лорбук SillyTavern (World Info).
file-prompts-only = В файле только промпты, поэтому сэмплеры остаются на усмотрение модели.
file-card-unnamed = В карточке не было имени, теперь она называется { $name }.
file-unusual-chunk = Карточка лежала в таком блоке PNG, который SillyTavern пропускает. Экспорт отсюда там откроется.
file-other-chunk = Одна копия карточки в PNG повреждена, поэтому прочитана другая.
file-picture-dropped = Картинка повреждена и пропущена. Поставить другую: `/card avatar`.
file-text-for-list = Поле «{ $field }» было одной строкой и прочитано как список.
file-null-fields = Поля со значением null прочитаны как пустые: { $fields }.
file-text-for-number = Числа, записанные текстом, прочитаны как числа ({ $count }).
file-text-for-keys = Ключи лора, записанные одной строкой, прочитаны как списки ({ $count }).
file-entries-off = Записи лора без пометки «enabled» выключены, как и в SillyTavern ({ $count }).
file-absent-prompts = Пропущены промпты, которые есть в списке порядка, но не в самом пресете ({ $count }).
file-missing-assets = В архиве нет ресурсов, на которые ссылается карточка ({ $count }).
file-unsafe-paths = Пропущены файлы, чьи пути ведут за пределы архива ({ $count }).

## What will not run

file-code-kept = Скрипты сохранены для экспорта, но никогда не запускаются: { $fields }.
file-scripted-text = JavaScript и EJS внутри текста остаются обычным текстом ({ $count }).
file-html-scripts = HTML, который выводят regex-скрипты, показывается обычным текстом ({ $count }).
file-assets-kept = Звуки и другие ресурсы, кроме картинок, сохранены для экспорта, но не воспроизводятся ({ $count }).
file-connection-dropped = Файл не может решать, куда уходят запросы, поэтому эти поля очищены: { $fields }.
file-reply-start = Текст из поля «Start Reply With» пропущен.
file-byaf-chats = Сохранённые чаты Backyard пропущены ({ $count }), как и его сэмплеры и дополнительные картинки.
