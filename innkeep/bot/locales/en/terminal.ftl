terminal-idle = write, or /help · ← → swipe · Ctrl+D leaves
terminal-busy = writing… Ctrl+C stops
terminal-working = working…
terminal-default-name = Traveller
