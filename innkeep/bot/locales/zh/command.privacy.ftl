command-privacy = 存储了你的哪些数据，以及如何获取或清除
command-privacy-show = 存储了什么，消息会发往何处
command-privacy-export = 把你的全部数据导出为文件
command-privacy-delete = 清除你的全部数据，会先请你确认
command-privacy-erase = 清除某人、某个服务器或群组的全部数据
    .who = 某人，或 discord:guild:123 这样的 ID
