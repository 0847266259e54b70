doctor-well = 我读了最近 { $count } 条回复，没有发现问题。如果仍有困扰，请在这里选择。
doctor-too-early = 还没有回复可读，采样器看起来正常。想了解某个问题的建议，请在这里选择。
doctor-no-sign = 最近几个回合中没有发现这种迹象。
doctor-ask-game-master = 主持人可以运行 `/doctor` 一键修正设置。
doctor-junk-tags = 多余的标签
    .advice =
        提示词的格式与模型训练时的不一致。{ $mode ->
            [text] 请选择该模型对应的指令模板。
           *[chat] 它的服务器套用了错误的聊天模板：请用 `--jinja` 启动 llama.cpp，或在服务器设置中更正模板。
        }然后用 `/edit` 删掉这些标签，否则模型会照抄。
doctor-loops = 复读
    .advice = 模型会照抄自己写过的内容。把 DRY 设为 0.8 可以打断重复的语句；后端不支持 DRY 时，把重复惩罚设为 1.1 也有帮助。另外，请删掉最近几条回复中的重复内容。
doctor-incoherence = 语无伦次
    .advice = 概率很低的词也被选中了。请把温度保持在 0.8 到 1.1，min-p 保持在 0.05 到 0.1，重复惩罚不超过 1.15。
doctor-monotony = 千篇一律
    .advice = 只有概率最高的词被选中。请把温度调到 1 左右，min-p 保持在 0.05 附近，并编辑最近几条回复，让它们有些变化。
doctor-forgetting = 健忘
    .advice = 模型只知道提示词里的内容。记忆能找回已移出提示词的内容：`/memory last` 查看它发送了什么，`/memory pin` 固定一件事，导入的聊天需要 `/memory rebuild`。`/squash new` 可用总结代替旧消息。要腾出空间，可以关闭对话示例或使用更大的上下文。如果被舍弃的是世界书条目，请提高世界书预算。
doctor-short-replies = 回复太短
    .advice = 模型会参照开场白和自己最近几条回复的长度。请换一条更长的开场白，或在作者注释中要求写长一些。
doctor-cut-replies = 回复被截断
    .advice = 预设允许的回复 token 太少，而思考内容也计算在内。一条回复最多可占上下文的四分之一。
doctor-refusals = 拒绝回答
    .advice = 模型把自己当成了助手。请在系统提示词中说明这是虚构创作，以及可以有哪些内容。请换掉或用 `/hide` 隐藏那条拒绝，因为拒绝会接连出现。有些模型无论怎么说都会拒绝。
doctor-wrong-language = 语言不对
    .advice = 模型会沿用角色卡和开场白的语言。请在作者注释中写明你的语言，并编辑或换掉上一条回复。
doctor-style-drift = 文风跑偏
    .advice = 比起角色卡，模型更会模仿自己最近的回复。请把最近两三条改成你想要的文风。
doctor-slow = 生成缓慢
    .advice = 本地模型有一部分在 CPU 上运行时就会很慢。机器人所有者可以把更多层放到 GPU 上（llama.cpp 用 `-ngl 99`，KoboldCpp 用 `--gpulayers`），或改用更小的模型或上下文，让所有层都放得下。
doctor-cache = 缓存未命中
    .advice =
        模型会从第一处变化开始重读提示词。{ $layout ->
            [exact] 稳定布局会把变化的内容移到末尾。
           *[stable] 请检查角色卡和预设的开头附近有没有时间或随机宏，并让本地服务器的槽位数与进行中的聊天数一致。
        }
doctor-sign-junk = 有回复包含“{ $text }”。
doctor-sign-loop = “{ $text }…”反复出现。
doctor-sign-hot = 温度为 { $value }，非常高。
doctor-sign-harsh = 重复惩罚为 { $value }，连常用词也会被压制。
doctor-sign-garbled = 有回复包含乱码，或混杂了多种文字。
doctor-sign-cold = 温度只有 { $value }。
doctor-sign-narrow = Min-p 为 { $value }，可选的词很少。
doctor-sign-opening = 几乎每条回复都以“{ $text }…”开头。
doctor-sign-lore = 有 { $count } 个世界书条目被触发，却没能放进提示词。
doctor-sign-window = 最早的 { $count } 条消息已放不进提示词。
doctor-sign-short = 回复一般只有 { $count } 个词。
doctor-sign-cut = 最近的回复中有 { $count } 条用完了 token。
doctor-sign-refusal = 有回复写道“{ $text }…”。
doctor-sign-language = 上一条回复用的不是玩家的语言。
doctor-sign-drift =
    最近的回复在{ $habit ->
        [actions] 用星号标注动作
        [speech] 用引号标注对话
       *[lists] 使用列表和标题
    }方面与之前不同。
doctor-sign-slow = 模型每秒生成 { $value } token。
doctor-sign-waiting = 回复一般要等 { $count } 秒才开始。
doctor-sign-changing = 提示词一般只有 { $share }% 与上一次相同。
doctor-sign-uncached = 提示词一般有 { $share }% 没有变化，但服务器只复用了 { $cached }%。
doctor-cure-template = 选择模板
doctor-cure-dry = 开启 DRY
doctor-cure-penalty = 惩罚设为 1.1
doctor-cure-temperature = 温度设为 1
doctor-cure-min-p = min-p 设为 0.05
doctor-cure-longer = 允许更长的回复
doctor-cure-stable = 使用稳定布局
doctor-cure-system = 编辑系统提示词
doctor-cure-edit = 编辑上一条回复
doctor-cure-memory = 检查记忆
doctor-cure-squash = 总结旧消息
doctor-cure-lore = 世界书设置
doctor-cure-examples = 关闭对话示例
doctor-cure-length-note = 要求写长一些
doctor-cure-language-note = 要求使用我的语言
doctor-noted = 作者注释现在是“{ $text }”。可用 `/note edit` 修改。
