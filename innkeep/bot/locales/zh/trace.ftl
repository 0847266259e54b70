trace-no-books = 本聊天没有世界书。请用 `/lore import` 导入，再用 `/lore bind` 启用。
trace-unknown-entry = 本聊天的世界书中没有标题或关键词为“{ $name }”的条目。如果它所在的世界书尚未在这里启用，请使用 `/lore bind`。
trace-heading =
    { $which ->
        [last] 上一次
       *[next] 下一次
    }提示词中{ $count ->
        [0] 没有世界书条目被触发
       *[other] 有 { $count } 个世界书条目被触发
    }，占用世界书预算 { $tokens }/{ $budget } token。
trace-footer = `/lore why` 可解释某个条目为何没有触发。
trace-why-button = { $name } 为何没触发？
trace-said = { $name } 的消息 #{ $number }
trace-link = “{ $word }” → **{ $name }**
trace-entry = **{ $name }**
trace-no-slot = （⚠️ 未发送：预设中没有对应的插入位置）
trace-cause-message = 一条消息
trace-cause-entry = 其他条目
trace-cause-field = 角色卡或用户设定
trace-cause-constant = 常驻
trace-cause-sticky = 仍在黏性期
trace-cause-decorator = @@activate
trace-fired = **{ $name }**（{ $book }）{ $which ->
        [last] 在上一次提示词中被触发：
       *[next] 将在下一次提示词中被触发：
    }
trace-missed = **{ $name }**（{ $book }）{ $which ->
        [last] 在上一次提示词中没有被触发。
       *[next] 在下一次提示词中不会被触发。
    }
trace-fires-next = 按现状来看，它会在下一次被触发。
trace-reason-elsewhere = 它所在的世界书绑定的是其他角色或用户设定，而不是当时轮到的那个。
trace-reason-disabled = 它已被停用。
trace-reason-no-keys = 它没有关键词，也不是常驻条目，因此无法被触发。
trace-reason-no-match = 它的关键词（{ $keys }）都没有出现在最近 { $detail } 条消息中，而世界书只扫描到这么远。
trace-reason-too-old = “{ $detail }”出现过，但超出了扫描深度。可用 `/lore settings` 调高。
trace-reason-part-of-word = “{ $detail }”只作为更长单词的一部分出现，而全词匹配已开启。请把那个更长的词加为关键词，或关闭该设置。
trace-reason-wrong-case = “{ $detail }”出现时大小写不同，而匹配区分大小写。
trace-reason-secondary =
    “{ $detail }”匹配了，但它的次要关键词（{ $secondary }）{ $logic ->
        [and_all] 还必须全部出现
        [not_any] 只要出现任意一个就不会触发
        [not_all] 全部出现时就不会触发
       *[and_any] 还必须至少出现一个
    }。
trace-reason-trigger = 它只用于其他类型的回合，例如续写或备选回复。
trace-reason-character = 它的角色筛选排除了当时的发言者。
trace-reason-delay = 它要等聊天满 { $detail } 条消息才会触发。
trace-reason-cooldown = 它最近触发过，还要冷却 { $detail } 条消息。
trace-reason-decorator = 它的内容以 `@@dont_activate` 开头。
trace-reason-only-recursion = 它被设为延迟到递归，而没有其他条目引发递归。
trace-reason-no-recursion = 它的关键词只出现在另一个条目中，而递归已关闭，或在两者之间被禁止。
trace-reason-group = 包含组“{ $detail }”中的另一个条目被选中了。
trace-reason-chance = 它的触发概率是 { $detail }%，这次没有抽中。
trace-reason-budget = 它匹配了，但排在前面的条目已用完 { $detail } token 的世界书预算。请调高它的顺序，或在 `/lore settings` 中调高预算。
