terminal-idle = пишите или /help · ← → свайп · Ctrl+D выход
terminal-busy = пишу… Ctrl+C остановит
terminal-working = работаю…
terminal-default-name = Путник
