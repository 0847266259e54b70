omens-on = From now on, an omen hangs over each reply.
omens-off = No more omens.
omens-reading = Reading the signs…
omens-fulfilled = The omen has come true.
