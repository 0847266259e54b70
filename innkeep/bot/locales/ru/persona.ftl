persona-unknown = У вас нет персоны «{ $name }». Список: `/persona list`, создать новую: `/persona new`.
persona-worn = Теперь вы играете как **{ $name }**.
persona-list =
    { $count ->
        [0] У вас нет персон, поэтому вы играете как **{ $name }**. Создать: `/persona new`.
       *[other] **Ваши персоны** ({ $count })
    }
persona-line = • { $name }
persona-line-worn = • **{ $name }** (выбрана здесь)
persona-offered = Карточка предлагает вам роль, только для этого чата: { $names }.
persona-wear-button = Играть как { $name }
persona-bound = В каждом новом чате с карточкой **{ $card }** вы будете играть как **{ $name }**.
persona-unbound = Теперь к карточке **{ $card }** не привязана ни одна из ваших персон.
persona-nondescript = Пока это только имя: больше персонажи о вас ничего не знают.
persona-describe-button = Описать
persona-rename-button = Переименовать
persona-split-button = Имя — только «{ $name }»
persona-split = Теперь персону зовут **{ $name }**, а её описание: «{ $description }».
persona-split-late = Персона **{ $name }** с тех пор изменилась. Используйте `/persona edit` или `/persona rename`.
