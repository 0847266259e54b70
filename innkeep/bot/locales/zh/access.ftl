access-stranger = 你在这里没有使用权限。请联系 { $contact } 开通；你的 ID 是 { $id }。
access-too-low = 只有主持人才能这样做。请联系 { $contact }。
access-the-owner = 这个机器人的所有者
access-everyone = 这里的所有人
access-who = 请指明对象：用这条命令回复对方的消息，或给出对方的 ID；填“everyone”表示整个群组。
access-level =
    { $level ->
        [owner] 所有者
        [blocked] 已屏蔽
        [game-master] 主持人
       *[player] 玩家
    }
access-scope =
    { $scope ->
        [everywhere] 全局
        [config] 全局，来自配置
       *[here] 仅此处
    }
access-granted = **{ $name }** 现在是{ access-level }（{ access-scope }）。
access-revoked = 已撤销对 **{ $name }** 的授权。
access-revoked-partly = 已撤销对 **{ $name }** 的授权，但所有者授予的全局权限仍然有效。
access-no-grant = { $name } 在这里没有授权。`/access list` 可查看谁有。
access-in-config = { $name } 的权限来自配置文件，所有者可以在那里移除。
access-not-below = 你只能授予或撤销低于自己的级别。
access-private-room = 这个房间只属于你。请在服务器或群组中进行此操作。
access-list =
    { $count ->
        [0] 这里还没有给任何人授权。可用 `/access grant` 授权。
       *[other] **权限**（{ $count }）
    }
access-line = • { $name }：{ access-level }（{ access-scope }）
access-wrong-code = 验证码无效。机器人还没有所有者时，控制台会显示当前的验证码。
access-claimed = 你现在是这个机器人的所有者了。用 `/start` 开始故事，用 `/access grant` 让其他人加入。
access-moved = 群组 { $old } 已变为 { $new }；请在配置的 [access] 下修改。
access-owners-only = 只有这个机器人的所有者才能这样做。
access-work-blocked = 发起这项任务的人已被屏蔽，任务已停止。
access-blocked = 你在这里已被屏蔽。如有误会，请联系 { $contact }；你的 ID 是 { $id }。
access-not-in-private = 这个机器人不提供私聊游玩。请在服务器或群组中使用。
access-closed-room = 这个机器人不在此房间游玩。可以问问 { $contact } 该去哪里。
access-not-member = 这个机器人仅供其社区成员使用，而你不是成员，或缺少所需的身份组。请联系 { $contact }；你的 ID 是 { $id }。
access-feature =
    你在这里无权使用{ $feature ->
        [agents] 智能体
        [search] 联网搜索
        [speech] 语音
        [assistant] 助手
        [memory] 记忆
       *[translation] 翻译
    }。哪些身份组能用哪些功能，由机器人所有者决定。
access-connection = 你无权使用连接“{ $name }”。主持人可以用 `/model use` 另选一个。
access-block-made = 已屏蔽 **{ $name }**（{ access-scope }）。
access-block-lifted = 已在这里解除对 **{ $name }** 的屏蔽。
access-no-block = { $name } 在这里没有被屏蔽。`/access list` 可查看谁被屏蔽。
access-block-in-config = { $name } 是被配置文件屏蔽的，所有者可以在那里修改。
access-owners-block = { $name } 是被所有者屏蔽的，只有所有者能解除。
access-channels =
    { $count ->
        [0] 玩家可以使用这里的任何房间。
       *[other] 玩家只能使用这里的 { $count } 个房间。
    }
access-channels-changed =
    { $change ->
        [allow] 这个房间已加入名单。
        [remove] 这个房间已移出名单。
       *[any] { "" }
    }{ access-channels }
access-channel-not-listed = 这个房间不在名单上。要关闭它，请在需要保持开放的房间里使用 `/access channel allow`。
access-last-channel = 这是名单上唯一的房间。请先开放另一个，或用 `/access channel any` 全部开放。
access-audit =
    { $count ->
        [0] 这里还没有任何授权或删除记录。
       *[other] **审计日志**（{ $count } 条；最新的在前，时间为 UTC）
    }
access-audit-line = • { $when } · { $name } · { $action } · { $subject }
access-audit-line-in = { access-audit-line } · 位于 { $space }
