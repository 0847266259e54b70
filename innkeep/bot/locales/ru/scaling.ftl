scaling-cannot-listen = Не удалось открыть адрес { $address } для вебхука Telegram: { $reason }. Измените telegram.listen_host или telegram.listen_port.
scaling-bad-webhook = Telegram не принял telegram.webhook_url ({ $reason }). Нужен публичный адрес HTTPS с портом 443, 80, 88 или 8443.
scaling-bad-shards = в shards нужны разные числа от 0 до shard_count минус один, и сам shard_count тоже должен быть задан
