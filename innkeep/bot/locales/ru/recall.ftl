recall-limit = Для --limit нужно число от 1 до { $most }.
recall-nothing = В чате нет ничего подходящего.
recall-no-connection = { $path }: раздел [recall] берёт эмбеддинги из подключения { $name }, но такого нет. Добавьте его или измените recall.connection.
