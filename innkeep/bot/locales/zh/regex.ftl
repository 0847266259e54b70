regex-list =
    { $count ->
        [0] 这里还没有正则脚本。可用 `/regex import` 导入。
       *[other] **正则脚本**（{ $count }）
    }
regex-line =
    • { $name } · { $state ->
        [on] 已启用
       *[off] 已停用
    }
regex-switch-button =
    { $state ->
        [on] 启用
       *[off] 停用
    } { $name }
regex-on = **{ $name }** 已启用。
regex-off = **{ $name }** 已停用。
