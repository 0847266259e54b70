"""Chat commands: one module per group. Menus, typed parsing and help derive from each declaration."""

import importlib
import pkgutil

from innkeep.bot.commands.registry import menu

__all__ = ["menu"]

for _module in pkgutil.iter_modules(__path__):  # Importing a module declares its commands.
    importlib.import_module(f"{__name__}.{_module.name}")
