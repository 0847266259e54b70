"""Cards, personas and presets, and the spaces that own them."""
