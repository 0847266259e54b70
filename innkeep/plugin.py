"""All that a plugin imports. These names stay; the modules behind them may move."""

from innkeep.adapters.answers import Answer, Button, File
from innkeep.adapters.markup import escape, parse
from innkeep.adapters.room import Post, Room
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.registry import command
from innkeep.bot.play.after import AfterStep
from innkeep.bot.play.display import Display, Showing
from innkeep.bot.plugins import Kit, Plugin
from innkeep.bot.wording import say
from innkeep.core.formats.lorebooks import LoreEntry, Position
from innkeep.core.llm.tools import Tool, ToolError
from innkeep.core.prompt.scene import ChatMessage, Injection, Scene
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.scenes.takes import Take
from innkeep.core.scenes.writing import Turn
from innkeep.core.search.service import Search
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.steps import ContextStep, Contribution, HistoryFilter, Step
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

__all__ = [
    "AfterStep",
    "Answer",
    "Button",
    "Call",
    "ChatMessage",
    "ContextStep",
    "Contribution",
    "Cue",
    "Display",
    "File",
    "HistoryFilter",
    "Injection",
    "Kit",
    "Level",
    "LoreEntry",
    "Moment",
    "Notice",
    "Plugin",
    "Position",
    "Post",
    "Room",
    "Scene",
    "Search",
    "Setup",
    "Showing",
    "Step",
    "Take",
    "Tool",
    "ToolError",
    "Turn",
    "UserError",
    "answer",
    "command",
    "escape",
    "parse",
    "say",
]
