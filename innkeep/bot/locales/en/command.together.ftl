command-chat-settings = Show or change how this chat is played together
    .setting = Which setting to change
    .value = Its new value, or "default"
