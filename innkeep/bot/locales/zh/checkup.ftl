checkup-line =
    { $verdict ->
        [fine] 正常
        [doubtful] 注意
       *[broken] 故障
    } { $text }
checkup-summary =
    { $broken ->
        [0] 没有故障。注意事项：{ $doubtful } 项。
       *[other] 待修复的故障：{ $broken } 项。注意事项：{ $doubtful } 项。
    }
checkup-config = 配置有效。
checkup-config-readable = { $path } 含有密钥，而本机所有用户都能读取；请对它执行 chmod 600。
checkup-no-owner = 机器人在 { $platform } 上还没有所有者；请设置 access.owners，或使用 `innkeep run` 打印的验证码。
checkup-unknown = 配置中的 { $id } 对机器人不可见；请更正 ID，或把机器人加入其中。
checkup-folder-unwritable = { $path } 不是当前用户可写入的文件夹；请修改它的属主，或修改 data_dir。
checkup-folder-full = { $path } 所在的磁盘只剩 { $free } MB 可用。
checkup-database = 数据库响应正常，且已是最新。
checkup-database-old = 数据库响应正常。下次启动时会升级它的表。
checkup-database-new = 还没有数据库。首次启动时会创建。
checkup-database-damaged = 数据库文件已损坏；请停止机器人，保留一份该文件的副本，然后使用 `innkeep restore`。
checkup-discord-account = Discord 接受了令牌，账号为 { $account }，Message Content Intent 已开启。
checkup-discord-no-gateway = 未能连上 Discord 网关，因此无法检查机器人的权限；请确认本机可以建立 WebSocket 连接。
checkup-discord-no-server = 机器人还没有加入任何服务器。邀请链接：{ $link }
checkup-discord-permitted = 机器人在 { $count } 个服务器中拥有全部所需权限。
checkup-discord-lacks = 机器人在 { $where } 缺少权限：{ $permissions }。服务器管理员可以为它的身份组开启。
checkup-telegram-account = Telegram 接受了令牌，账号为 { $account }。
checkup-telegram-privacy = 隐私模式已开启，机器人在未担任管理员的群组中只能看到命令和对它的回复；请把它设为管理员，或向 @BotFather 发送 /setprivacy。
checkup-telegram-admin = 机器人是 { $id } 的管理员。
checkup-telegram-not-admin = 机器人不是 { $id } 的管理员，因此无法在那里私下回答，也无法确认谁是成员；请把它设为管理员。
checkup-model = 连接 { $name } 响应正常，模型为 { $model }，上下文为 { $context } token。
checkup-model-failed = 连接 { $name } 没有响应。{ $problem }
checkup-model-slow = 连接 { $name } 在 { $seconds } 秒内没有任何输出；请检查它的服务器是否繁忙或仍在加载。
checkup-embedded = 内置连接 { $name } 的模型文件已就绪。
checkup-embedded-absent = 内置连接 { $name } 会在首次启动时下载模型。
