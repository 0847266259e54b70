proposal-heading = **{ $number }. { $what }**
proposal-only = **{ $what }**
proposal-edit = { $name }：{ $what }
proposal-new = 新建{ $kind }：{ $name }
proposal-for-card = 它将绑定到 **{ $name }**。
proposal-entry =
    { $fate ->
        [added] 添加
        [deleted] 删除
       *[changed] 修改
    }条目“{ $name }”
proposal-entry-heading = ▸ *{ $what }*
proposal-primary = { $name }：主世界书
proposal-primary-book = **{ $name }** 将代替角色卡内嵌的世界书或当前的主世界书。
proposal-primary-own = 角色卡将使用它内嵌的世界书。
proposal-attached = 以上内容有删节。全部修改见附件。
proposal-approve-all =
    { $count ->
        [1] 批准
       *[other] 全部批准
    }
proposal-reject-all =
    { $count ->
        [1] 拒绝
       *[other] 全部拒绝
    }
proposal-approve-one = 批准 { $number }
proposal-reject-one = 拒绝 { $number }
proposal-history-button = { $name } 的历史
proposal-approved = ✅ 已完成。{ $what }
proposal-rejected = ❌ 已拒绝。{ $what }
proposal-stale = ⚠️ 未执行，因为提案之后这一部分已被修改。请重新提出要求。{ $what }
proposal-still-waiting = 仍待处理（{ $count }）：
proposal-more = 还有 { $count } 项提案待处理：`/assistant review`。
proposal-none = 这里没有等你处理的提案。
proposal-gone = 这项提案不需要你处理：它已有结果、已被替换，或属于别人。`/assistant review` 可查看待处理的提案。
proposal-too-many = 已有 { $limit } 项提案等你处理。请先用 `/assistant review` 处理一些。
