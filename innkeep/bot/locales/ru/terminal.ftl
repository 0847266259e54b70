terminal-idle = пишите или /help · ← → свайп · Ctrl+D выход
terminal-busy = пишу… Ctrl+C остановит
terminal-working = работаю…
terminal-default-name = Путник
terminal-no-button = Кнопки с таким номером нет. Нажать можно только те, что показаны последними.
