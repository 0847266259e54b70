command-privacy = Что о вас хранится и как это получить или стереть
command-privacy-show = Что хранится и куда отправляются сообщения
command-privacy-export = Получить все свои данные файлом
command-privacy-delete = Стереть все свои данные. Сначала будет подтверждение
command-privacy-erase = Стереть все данные человека, сервера или группы
    .who = Человек или ID, например discord:guild:123
