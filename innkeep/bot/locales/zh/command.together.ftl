command-chat-settings = 查看或修改本聊天的多人游玩方式
    .setting = 要修改哪项设置
    .value = 新的值，或填“default”
