terminal-idle = write, or /help · ← → swipe · Ctrl+D leaves
terminal-busy = writing… Ctrl+C stops
terminal-working = working…
terminal-default-name = Traveller
terminal-no-button = There is no button of that number. Only those that were shown last can be pressed.
