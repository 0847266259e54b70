"""Chat commands: one module per group. Menus, typed parsing and help derive from each declaration."""

from innkeep.bot.commands import access, card, chat, guide, persona, story  # noqa: F401  (importing declares them)
from innkeep.bot.commands.registry import menu

__all__ = ["menu"]
