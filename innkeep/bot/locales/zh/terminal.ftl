terminal-idle = 直接输入，或 /help · ← → 切换回复 · Ctrl+D 退出
terminal-busy = 生成中… Ctrl+C 停止
terminal-working = 处理中…
terminal-default-name = 旅人
terminal-no-button = 没有这个编号的按钮。只能按最近一次显示的按钮。
