import re
from pathlib import Path

from fluent.syntax import ast, parse

import innkeep
from innkeep.bot.commands import menu
from innkeep.bot.commands.registry import COMMANDS
from innkeep.bot.wording import say

SOURCE = Path(innkeep.__file__).parent
FILES = {path.stem: parse(path.read_text("utf-8")) for path in (SOURCE / "bot/locales/en").glob("*.ftl")}
KEYS = [entry.id.name for file in FILES.values() for entry in file.body if isinstance(entry, ast.Message)]
NO_KEYS = {"language-note", "whisper-1"}  # A cure of /doctor, and a model.
NO_COMMANDS = {"cancel", "skip", "newbot", "setprivacy", "token", "v"}  # A form's, BotFather's, and a URL's /v1.


def test_every_message_parses_and_is_in_the_file_that_its_key_names():
    assert len(KEYS) == len(set(KEYS))
    for name, file in FILES.items():
        topic = name.partition(".")[0]
        assert [entry.content for entry in file.body if isinstance(entry, ast.Junk)] == []
        assert {entry.id.name.split("-")[0] for entry in file.body if isinstance(entry, ast.Message)} == {topic}


def test_every_key_in_the_code_has_a_message():
    pattern = re.compile(rf'"((?:{"|".join(FILES)})(?:-[a-z0-9]+)+)"')
    used = {key for path in SOURCE.rglob("*.py") for key in pattern.findall(path.read_text("utf-8"))}
    assert len(used) > 100 and used - set(KEYS) == NO_KEYS


def test_every_command_that_a_message_names_can_be_run_on_discord():
    """There, a group's name alone is no command."""
    text = "\n".join(path.read_text("utf-8") for path in (SOURCE / "bot/locales/en").glob("*.ftl"))
    named = re.findall(r"(?<![\w/:.])/([a-z]+)( [a-z]+)?", text)
    unknown = {first + second for first, second in named if not {first, first + second} & COMMANDS.keys()}
    assert len(named) > 100 and {name.split()[0] for name in unknown} == NO_COMMANDS, unknown


def test_a_name_stays_text_in_a_message():
    assert say("card-line", name="*Mira*\n# of `here`") == r"• \*Mira\* \# of \`here\`"


def test_commands_keep_within_every_platforms_limits():
    shapes, groups = menu().commands, menu().groups
    descriptions = [*groups.values(), *(each.description for shape in shapes for each in (shape, *shape.options))]
    assert all(0 < len(text) <= 100 for text in descriptions)
    assert all(re.fullmatch(r"[a-z]{1,32}( [a-z]{1,32})?", name) for name in COMMANDS)
    assert not groups.keys() & COMMANDS.keys()
    assert sum(bool(shape.menu_label) for shape in shapes) <= 5
