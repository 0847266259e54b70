form-question = { $label }：请在下一条消息中发送，或用 `/cancel` 取消。
form-optional = { $label }：请在下一条消息中发送，或用 `/skip` 跳过。
form-none-open = 现在没有等你回答的问题。要停止正在生成的回复，请用 `/stop`。
form-cancelled = 已取消。
form-cancel-button = 取消
form-too-long = 这段文本超过了表单能容纳的 { $limit } 个字符。请改用文件发送新文本。
form-too-late = 打开得太慢了。请再试一次。
form-choose = 请选择一项，或在 /{ $name } 后输入名称。
form-nothing-to-choose = 还没有可选的内容。`/help { $group }` 可查看如何添加。
form-page = 第 { $number } 页，共 { $count } 页
form-earlier = ‹ 上一页
form-later = 下一页 ›
form-takes-nothing = `/{ $name }` 后面不接任何内容，因此没有执行。如果这些都是正文，请写在 `/{ $other }` 后面。
form-leave-out-button = 去掉“{ $word }”
form-all-text-button = 全部都是正文
form-expired = 已过期。请重新输入命令。
form-which-field = **{ $name }**：请选择要修改的内容。
form-field-line = **{ $label }** { $text }
form-field-prompt =
    { $field ->
        [other-greetings] 其他开场白，用 <NEXT> 分隔
        [keys] 关键词，用英文逗号分隔
        [secondary-keys] 次要关键词，用英文逗号分隔
        [tags] 标签，用英文逗号分隔
        [order] { $label }
        [depth] { $label }
        [probability] { $label }
        [sticky] 触发后持续多少条消息
        [cooldown] 隔多少条消息才能再次触发
        [delay] 聊天满多少条消息后才能触发
        [group] 包含组，同组只触发一个（“-”表示无）
        [group-weight] 在组内抽选时的权重
        [scan-depth] 扫描多少条消息（“-”表示默认）
        [outlet] outlet 宏中的名称（“-”表示无）
        [triggers] normal, swipe, continue, impersonate 或“-”
        [filter-names] 角色卡名称，用英文逗号分隔（“-”表示全部）
        [filter-tags] 角色卡标签，用英文逗号分隔（“-”表示全部）
        [recursion-level] 仅由递归触发：填 1 或以上；0 为关闭
       *[other] { $label }（填“-”则清空）
    }
form-field-choice =
    { $field ->
        [logic] **{ $label }** { $text }。除关键词外，次要关键词还需满足：任意一个、并非全部、一个都没有，或全部。
        [filter-excludes] **{ $label }** { $text }。选 yes 则对这些角色和标签以外的所有人触发。
        [group-priority] **{ $label }** { $text }。选 yes 则不经抽选，直接在组内胜出。
        [exclude-recursion] **{ $label }** { $text }。选 yes 则不会被其他条目触发。
        [prevent-recursion] **{ $label }** { $text }。选 yes 则不会触发其他条目。
       *[other] **{ $label }** { $text }
    }
form-saved = 已保存 **{ $name }** 的{ $label }。
form-unchanged = **{ $name }** 没有任何变化。
form-your-text = 这是你写的内容：
form-edit-more-button = 修改其他内容
form-field =
    .description = 描述
    .personality = 性格
    .scenario = 情景
    .greeting = 开场白
    .other-greetings = 其他开场白
    .examples = 对话示例
    .system = 系统提示词
    .post-history = 历史后置指令
    .character-note = 角色备注
    .creator = 作者
    .creator-notes = 作者的话
    .tags = 标签
    .title = 标题
    .content = 内容
    .keys = 关键词
    .secondary-keys = 次要关键词
    .enabled = 启用
    .constant = 常驻
    .order = 顺序
    .position = 位置
    .depth = 深度
    .role = 身份
    .probability = 触发概率（%）
    .logic = 次要关键词逻辑
    .whole-words = 全词匹配
    .match-case = 区分大小写
    .sticky = 黏性
    .cooldown = 冷却
    .delay = 延迟
    .group = 包含组
    .group-weight = 组权重
    .group-priority = 组内优先
    .exclude-recursion = 不可递归
    .prevent-recursion = 防止进一步递归
    .scan-depth = 扫描深度
    .outlet = 出口（outlet）
    .triggers = 触发场合
    .filter-names = 仅限角色
    .filter-tags = 仅限标签
    .filter-excludes = 反转筛选
    .recursion-level = 递归等级
