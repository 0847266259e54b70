config-not-a-holder = 每项应写成 "game_masters"、"discord:USER_ID"、"discord:role:ID"、"discord:guild:ID"、"telegram:USER_ID" 或 "telegram:chat:-ID"
config-not-a-space = 每项应写成 "discord:guild:ID" 或 "telegram:chat:-ID"
config-not-a-requirement = 每项应写成 "discord:guild:ID"、"discord:guild:ID:role:ID" 或 "telegram:chat:-ID"
config-not-a-place = 每项应写成 "discord:channel:ID"、"discord:guild:ID"、"telegram:chat:-ID" 或 "telegram:chat:-ID:topic:ID"
config-not-an-amount = 应写成大于零的整数，或写 "off" 表示不限
config-no-such-connection = access.connections 提到了“{ $name }”，但 { $path } 中没有 [connections.{ $name }]；请添加它，或更正名称。
