service-unreachable = { $service } could not be reached. The bot's owner can check that it is running, and its url in the config.
service-slow = { $service } did not answer within { $seconds } seconds. Try again in a moment.
service-bad-key = { $service } refused the key (HTTP { $status }). The bot's owner can check the key, and what is left of its allowance.
service-no-credit = The allowance at { $service } is used up (HTTP { $status }). The bot's owner can top it up.
service-busy = { $service } is busy or broken (HTTP { $status }). Try again in a moment.
service-refused = { $service } refused the request (HTTP { $status }). It may not offer what was asked for; the bot's owner can check its settings and its own log.
service-garbled = { $service } gave an answer that cannot be used. The bot's owner can check its url in the config, and its own log.
