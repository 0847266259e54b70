usage-bad-days = 图表可涵盖 1 到 { $limit } 天。
usage-heading =
    { $whose ->
        [space] **这里所有人今天的用量**
       *[player] **你今天的用量**（每天从 UTC 00:00 算起）
    }
usage-of-limit =
    { $limit ->
        [0] { "" }
       *[other] { " " }/ { $limit }
    }
usage-detail =
    缓存命中 { $cached }；调用 { $calls } 次{ $estimated ->
        [0] { "" }
       *[other] ，其中 { $estimated } 次为估算
    }
usage-tokens = • Token：{ $tokens }{ usage-of-limit }（{ usage-detail }）
usage-replies = • 最近一分钟的回复：{ $count }{ usage-of-limit }
usage-services = • 网页搜索、语音和翻译：{ $count }{ usage-of-limit }
usage-storage = • 存储：{ $used }{ usage-of-limit } MB
usage-title =
    { $scope ->
        [everywhere] 所有空间
       *[here] 这里
    }{ $days ->
        [1] 今天
       *[other] 最近 { $days } 天
    }的 token 用量
usage-period = **{ $title }**：{ $tokens }（{ usage-detail }）
usage-days = • 最近几天：{ $items }
usage-people = • 按人：{ $items }
usage-features = • 按功能：{ $items }
usage-item = { $name }：{ $tokens }
usage-others = 其他 { $count } 项
usage-nobody = 无归属
usage-owners = 所有者私聊
usage-purpose =
    { $purpose ->
        [reply] 回复
        [agents] 智能体
        [search] 搜索
        [assistant] 助手
        [translation] 翻译
        [summary] 总结
        [extraction] 记忆：提取
        [recall] 记忆：召回
       *[other] { $purpose }
    }
usage-cached = 从缓存读取
usage-read = 重新读取
usage-written = 生成
usage-by-day = 按天（UTC）
usage-by-person = 按人
usage-by-feature = 按功能
