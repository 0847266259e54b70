quota-whose =
    { $whose ->
        [space] 这个服务器或群组
       *[player] 你
    }
quota-replies = { quota-whose }已达到每分钟 { $limit } 条回复的上限，{ $seconds } 秒后恢复。
quota-tokens = { quota-whose }已用完今天的 { $limit } token。额度将在 UTC 00:00 恢复，还有 { $hours } 小时 { $minutes } 分钟。
quota-services = { quota-whose }已用完今天的 { $limit } 次网页搜索、语音和翻译额度。额度将在 UTC 00:00 恢复，还有 { $hours } 小时 { $minutes } 分钟。
quota-storage = { quota-whose }的存储空间不足：已使用 { $used }/{ $limit } MB。删除一些聊天或角色卡即可恢复；想保留的话请先导出。
quota-kept = 已写下的内容会保留，届时再回复。
quota-place =
    { $place ->
        [1] 模型繁忙，下一个就轮到你
       *[other] 模型繁忙，你排在第 { $place } 位
    }
quota-your-turn = 轮到你了
