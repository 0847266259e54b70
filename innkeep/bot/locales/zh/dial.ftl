dial-label = { $low } 到 { $high } 之间的数字
dial-not-in-range = “{ $text }”不是 { $low } 到 { $high } 之间的数字。
dial-not-whole = “{ $text }”不是 { $low } 到 { $high } 之间的整数。
dial-text-label = 文本（只填 - 则清空）
dial-undo-button = 撤销
dial-empty-file = 文件是空的，因此没有任何改动。要清空文本，请只填一个 -。
dial-too-long = 内容超过了 { $limit } 个字符。请缩短，或把背景设定移到世界书中。
dial-changed-meanwhile = 你编辑期间有人修改了这段文本，因此你的版本未保存，已作为附件发给你。重新打开即可看到对方的版本。
