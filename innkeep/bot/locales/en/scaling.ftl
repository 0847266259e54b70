scaling-cannot-listen = Telegram's webhook cannot listen on { $address }: { $reason }. Change telegram.listen_host or telegram.listen_port.
scaling-bad-webhook = Telegram refused telegram.webhook_url ({ $reason }). It must be a public HTTPS address on port 443, 80, 88 or 8443.
scaling-bad-shards = shards must be different numbers from 0 to one below shard_count, which has to be set too
