recall-limit = --limit 的取值范围是 1 到 { $most }。
recall-nothing = 聊天中没有匹配的内容。
recall-no-connection = { $path }：[recall] 要求从连接 { $name } 获取嵌入向量，但没有这个名称的连接。请添加它，或修改 recall.connection。
