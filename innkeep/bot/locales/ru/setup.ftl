setup-found = Используется { $model } на { $host }.
setup-offer = Здесь не запущен сервер моделей, поэтому Innkeep запустит модель сам.
    Скачать { $title } ({ $size } ГБ)? Если нет, будет демо-модель ({ $small } ГБ)
setup-falling-back = Не удалось скачать { $title }, поэтому пока поработает демо-модель.
setup-downloading = Модель { $title } ({ $size } ГБ) скачивается в { $folder }. Это нужно только один раз.
setup-demo-quality = { $title } — демо-модель, она будет часто терять нить. Чтобы ответы стали лучше, запустите KoboldCpp, llama.cpp или Ollama либо выполните `innkeep chat --model { $better }`.
setup-no-such-model = Встроенной модели «{ $name }» нет; укажите существующий файл .gguf или одну из этих: { $known }.
setup-claim = У бота ещё нет владельца в { $platform }. Чтобы стать им, отправьте боту в личные сообщения:  /claim { $code }

setup-model-unreachable = По адресу { $host } никто не отвечает; запустите сервер модели или исправьте connections.{ $name }.url.
setup-model-key = Сервер { $host } не принял API-ключ; скопируйте его заново в connections.{ $name }.key.
setup-model-address = Сервер { $host } не выдал список моделей; дождитесь его загрузки и проверьте connections.{ $name }.kind и .url. Адрес OpenAI-совместимого сервера обычно оканчивается на /v1.
setup-model-none = На { $host } не загружена модель; загрузите её там или задайте connections.{ $name }.model.
setup-model-cuts = Сервер { $host } незаметно обрезает длинные промпты, если обращаться к нему как к «openai»; задайте для connections.{ $name }.kind значение "{ $kind }".
setup-model-no-template = Innkeep не знает шаблона Instruct модели на { $host }; задайте connections.{ $name }.template или уберите mode = "text".
setup-problem = { $problem }
setup-invalid = Такое значение { $field } не подходит: { $reason }.

setup-token-help = Сначала нужен токен бота.
    Discord: создайте приложение на https://discord.com/developers/applications, затем в разделе Bot включите Message Content Intent и нажмите Reset Token.
    Telegram: отправьте /newbot боту @BotFather.
setup-ask-token = Токен бота (ввод скрыт)
setup-not-a-token = Это не токен бота; вставьте его целиком и без лишних символов.
setup-model-help = Токен работает. Теперь модель. Введите что-то одно:
    «local», чтобы найти на этой машине KoboldCpp, llama.cpp, Ollama или LM Studio
    название сервиса: openrouter, openai, anthropic, gemini или deepseek
    адрес сервера, например http://192.168.1.20:5001
    «embedded», чтобы Innkeep запустил модель сам
setup-ask-url = Модель
setup-none-local = На обычных портах этой машины не отвечает ни один сервер моделей; запустите его либо введите адрес или «embedded».
setup-ask-key = API-ключ, если он нужен (ввод скрыт)
setup-models = Там { $count } { $count ->
        [one] модель
        [few] модели
       *[many] моделей
    }, в том числе: { $models }
setup-ask-model = Название модели
setup-ask-context = Размер контекста в токенах
setup-unfinished = Ввод закончился раньше, чем настройка, поэтому ничего не записано.
setup-file-header = Создано командой `innkeep init`. Все настройки описаны в docs/config.md.
setup-done-discord = Файл { $path } записан. Пригласите бота на свой сервер по этой ссылке, затем запустите его командой `innkeep run`:
    { $link }
setup-done-telegram = Файл { $path } записан. Запустите бота командой `innkeep run`, затем откройте:
    { $link }
setup-again-discord = Discord не принял токен; нажмите Reset Token в разделе Bot на Developer Portal и вставьте новый сюда.
setup-again-telegram = Telegram не принял токен; отправьте /token боту @BotFather и вставьте ответ сюда.
setup-again-unreachable = По адресу { $host } никто не отвечает; запустите сервер модели или введите другой адрес.
setup-again-key = Сервер { $host } не принял API-ключ; укажите модель ещё раз, а затем вставьте ключ целиком.
setup-again-address = Сервер { $host } не выдал список моделей; дождитесь его загрузки или введите другой адрес. Адрес OpenAI-совместимого сервера обычно оканчивается на /v1.
setup-again-none = На { $host } не загружена модель; загрузите её там и введите адрес ещё раз.
setup-again-kind = Сервер { $host } незаметно обрезает длинные промпты, если обращаться к нему как к «openai»; введите «{ $kind }», пробел и его адрес.
setup-again-template = Innkeep не знает шаблона Instruct модели на { $host }; загрузите там другую модель или введите другой адрес.
setup-again-name = Сервер не знает такой модели; укажите сервер ещё раз, а затем название из его списка.
setup-again-not-an-api = По этому адресу отвечает не сервер модели; введите другой. Адрес OpenAI-совместимого сервера обычно оканчивается на /v1.
