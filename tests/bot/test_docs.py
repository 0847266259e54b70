import re
import runpy
from pathlib import Path

import pytest

from innkeep.bot.commands.registry import COMMANDS
from innkeep.bot.config import load_config
from tests.process.conftest import run
from tests.process.test_chat import configure
from tests.rig import FakeLLM

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_OURS = {"newbot", "setprivacy", "health", "metrics", "omens"}  # BotFather's, two addresses, and a plugin's.
NOT_OURS |= {"me", "wisper"}  # An emote, and an example of a slip.


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def test_the_references_are_what_the_code_generates():
    for page, write in runpy.run_path(str(ROOT / "docs/generate.py"))["PAGES"].items():
        assert (ROOT / "docs" / page).read_text("utf-8") == write(), "Run python docs/generate.py"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if heading:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_command_that_a_page_names_exists(page):
    """Unless its group takes any words, as `/note` does."""
    groups = {name.split()[0] for name in COMMANDS if " " in name}
    groups -= {name.split()[0] for name, declared in COMMANDS.items() if declared.takes_line}
    named = re.findall(r"(?m)(?:^|`)/([a-z]+)(?=[ `])(?: ([a-z]+)\b)?", page.read_text("utf-8"))
    assert {first for first, _ in named} - {name.split()[0] for name in COMMANDS} - NOT_OURS == set()
    assert [pair for pair in named if pair[0] in groups and pair[1] and " ".join(pair) not in COMMANDS] == []


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "toml")], ids=lambda page: page.name)
def test_each_piece_of_config_loads(page, tmp_path, monkeypatch):
    for block in blocks(page, "toml"):
        with monkeypatch.context() as patch:
            for platform in re.findall(r"(?m)^\[(discord|telegram)\]", block):
                patch.setenv(f"INNKEEP_{platform.upper()}__TOKEN", "1:token")
            (tmp_path / "innkeep.toml").write_text(block, "utf-8")
            assert load_config(tmp_path / "innkeep.toml").model_fields_set


async def test_the_guide_to_cards_and_lore_plays_as_written(tmp_path):
    guide = ROOT / "docs/writing.md"
    async with FakeLLM() as llm:
        configure(tmp_path, llm.api_url)
        status, output = await run(tmp_path, "chat", typed="".join(blocks(guide, "text")))
    (promised,) = re.findall(r"(?m)^> (.*)", guide.read_text("utf-8"))
    assert status == 0 and promised in output and "⚠" not in output
