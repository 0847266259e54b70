config-not-a-holder = записывайте каждое значение как "game_masters", "discord:USER_ID", "discord:role:ID", "discord:guild:ID", "telegram:USER_ID" или "telegram:chat:-ID"
config-not-a-space = записывайте каждое значение как "discord:guild:ID" или "telegram:chat:-ID"
config-not-a-requirement = записывайте каждое значение как "discord:guild:ID", "discord:guild:ID:role:ID" или "telegram:chat:-ID"
config-not-a-place = записывайте каждое значение как "discord:channel:ID", "discord:guild:ID", "telegram:chat:-ID" или "telegram:chat:-ID:topic:ID"
config-not-an-amount = укажите целое число больше нуля или "off", чтобы снять лимит
config-no-such-connection = В access.connections указано «{ $name }», но в { $path } нет раздела [connections.{ $name }]; добавьте его или исправьте название.
