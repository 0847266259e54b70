workflow-unknown = Пайплайна «{ $name }» нет. Список: `/agents list`.
workflow-no-profile = Это не пайплайн: в нём нет `profile` с полем `spec`, `agents` или `system_prompt`. Образец даст `/agents export`.
workflow-director = Этот пайплайн рассчитан на режим director в Luker, где агенты сами пишут ответ, и здесь он не работает. Экспортируйте профиль spec, agenda или loop.
workflow-bad-field = Ошибка в пайплайне, в { $place }: { $reason }. Исправьте это место.
workflow-empty = В пайплайне нет узлов. Добавьте хотя бы один в `spec.stages`.
workflow-too-many = В пайплайне может быть не больше { $limit } { $limit ->
        [one] узла
        [few] узлов
       *[many] узлов
    }. Уберите лишние.
workflow-node-twice = На этапе «{ $stage }» есть второй узел с именем «{ $node }». Дайте ему собственный `id`.
workflow-no-preset = Узел «{ $node }» на этапе «{ $stage }» использует пресет агента «{ $preset }», которого нет в пайплайне. Добавьте его в `presets` или укажите другой.
workflow-no-node = Узел «{ $node }» на этапе «{ $stage }» читает «{ $name }», но такого узла нет. Исправьте его `reads`.
workflow-cycle = Эти узлы ждут друг друга по кругу, начиная с этапа «{ $stage }»: { $nodes }. Измените то, что читает один из них.
workflow-review-last = Рецензент «{ $node }» стоит на последнем этапе «{ $stage }», узлы которого пишут указания. Перенесите его на этап раньше.
workflow-review-nothing = Перед рецензентом «{ $node }» на этапе «{ $stage }» нет агента, чью работу он мог бы проверить. Перенесите его на этап позже.
workflow-no-final-agent = В `finalAgentId` указан пресет агента «{ $name }», которого нет в пайплайне. Выберите один из этих: { $known }.
workflow-unused = Эти поля пайплайна сохранятся, но использоваться не будут: { $fields }.
