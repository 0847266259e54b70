scaling-cannot-listen = Telegram 的 webhook 无法监听 { $address }：{ $reason }。请修改 telegram.listen_host 或 telegram.listen_port。
scaling-bad-webhook = Telegram 拒绝了 telegram.webhook_url（{ $reason }）。它必须是公网 HTTPS 地址，端口为 443、80、88 或 8443。
scaling-bad-shards = shards 必须是互不相同的数字，范围从 0 到 shard_count 减一，且必须同时设置 shard_count
