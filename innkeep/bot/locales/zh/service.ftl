service-unreachable = 无法连接到 { $service }。机器人所有者可以检查它是否在运行，以及配置中的 url。
service-slow = { $service } 在 { $seconds } 秒内没有响应。请稍后再试。
service-bad-key = { $service } 拒绝了密钥（HTTP { $status }）。机器人所有者可以检查密钥及其剩余额度。
service-no-credit = { $service } 的额度已用完（HTTP { $status }）。机器人所有者可以充值。
service-busy = { $service } 繁忙或出现故障（HTTP { $status }）。请稍后再试。
service-refused = { $service } 拒绝了请求（HTTP { $status }）。它可能不支持所请求的内容；机器人所有者可以检查它的设置和日志。
service-garbled = { $service } 返回了无法使用的结果。机器人所有者可以检查配置中的 url 和它的日志。
