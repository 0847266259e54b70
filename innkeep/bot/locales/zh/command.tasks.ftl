command-model-task = 为记忆、智能体或其他任务指定专用的模型和预设
    .kind = 哪类任务。不填则查看全部
    .connection = 所有者配置的某个连接，或填“reset”
    .preset = 为它指定预设，代替内置的精简预设
    .model = 模型名称或其一部分
