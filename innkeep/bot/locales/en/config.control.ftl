config-not-a-holder = write each as "game_masters", "discord:USER_ID", "discord:role:ID", "discord:guild:ID", "telegram:USER_ID" or "telegram:chat:-ID"
config-not-a-space = write each as "discord:guild:ID" or "telegram:chat:-ID"
config-not-a-requirement = write each as "discord:guild:ID", "discord:guild:ID:role:ID" or "telegram:chat:-ID"
config-not-a-place = write each as "discord:channel:ID", "discord:guild:ID", "telegram:chat:-ID" or "telegram:chat:-ID:topic:ID"
config-not-an-amount = write a whole number above zero, or "off" for no limit
config-no-such-connection = access.connections names “{ $name }”, but { $path } has no [connections.{ $name }]; add it, or correct the name.
