command-omens = Switch omens on or off in this chat
    .switch = On or off
