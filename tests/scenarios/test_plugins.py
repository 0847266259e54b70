"""The example plugin, built and installed as a wheel, and plugins that go wrong."""

import logging
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from innkeep.bot.commands.registry import COMMANDS
from tests.rig import Reply
from tests.samples import GREETING
from tests.scenarios.conftest import on

EXAMPLE = Path(__file__).parents[2] / "examples/omens"
HEAD = """
import asyncio
from contextlib import asynccontextmanager
from innkeep.plugin import *

def step(name, work, **more):
    async def contribute(self, moment):
        return await work(moment)
    return type(name, (ContextStep,), {"name": name, "contribute": contribute, **more})()

def giving(name, text, **more):
    async def work(moment):
        return Contribution([Injection(text + "".join(f"<{each}>" for each in moment.results))])
    return step(name, work, **more)

def plugging(*steps):
    @asynccontextmanager
    async def plug(kit):
        yield Plugin(steps)
    return plug
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of installed packages, which leaves nothing behind in this process."""
    (folder := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr("innkeep.bot.locales._roots", dict(sys.modules["innkeep.bot.locales"]._roots))
    commands = dict(COMMANDS)
    yield folder
    COMMANDS.clear()
    COMMANDS.update(commands)
    for name in [name for name in sys.modules if name.startswith("innkeep_")]:
        del sys.modules[name]


async def install(table, site, **sources):
    for name, source in sources.items():
        (site / f"innkeep_{name}").mkdir()
        (site / f"innkeep_{name}/__init__.py").write_text(HEAD + source)
        (info := site / f"innkeep_{name}-1.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: innkeep-{name}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[innkeep.plugins]\n{name} = innkeep_{name}\n")
    await table.restart()
    await table.start()


def on_screen(table):
    return (
        [each.text for each in table.room.replies()]
        if table.fake
        else [each.plain for each in table.room.blocks.values()]
    )


def faults(caplog):
    found = [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR]
    caplog.records.clear()
    return found


async def test_the_example_adds_a_step_a_tool_an_after_step_and_a_command(table, site, tmp_path):
    zipfile.ZipFile(next(WheelBuilder(str(EXAMPLE)).build(directory=str(tmp_path), versions=["standard"]))).extractall(
        site
    )
    table.settings["plugins"] = {"settings": {"omens": {"mood": "dire"}}}
    await table.restart()
    await table.start()
    assert "omens is running" in (await table.command("steps")).text
    await table.command("omens", switch="on")

    table.llm.script('{"sign": "raven"}', Reply(tool_calls=[("omen_meaning", {"sign": "raven"})]), "A raven lands.")
    await table.say("I look up")
    thinking, _, writing = table.llm.requests
    assert "dire omen" in thinking.prompt
    assert "Weave in this omen: raven" in writing.prompt and "news from afar" in writing.prompt
    await table.until(lambda: any("has come true" in text for text in on_screen(table)))
    assert await table.stored() == [GREETING, "I look up", "A raven lands."]

    await table.restart()
    table.llm.script("Wings pass.")
    await table.command("swipe")
    assert len(table.llm.requests) == 4 and "this omen: raven" in table.prompt

    await table.command("edit", message="#2", text="I look down")
    table.llm.script('{"sign": "worm"}', "It wriggles.")
    await table.command("swipe")
    assert "this omen: worm" in table.prompt


async def test_progress_shows_in_the_placeholder_and_stop_cancels_the_step(table, site):
    source = """
async def work(moment):
    moment.progress(Notice("step-line", {"number": 1, "step": "pondering"}))
    await asyncio.Event().wait()
plug = plugging(step("slow", work))
"""
    await install(table, site, slow=source)
    await table.say("Hello", wait=False)
    await table.until(lambda: any("pondering" in text for text in table.previews()))
    await table.command("stop")
    assert table.story == [GREETING] and not table.llm.requests


@on("terminal")
async def test_the_operator_orders_steps_within_what_they_read(table, site):
    table.settings["plugins"] = {"order": ["c", "a", "b"], "disabled": ["spare"]}
    steps = 'giving("a", "<A>"), giving("b", "<B {{user}}>"), giving("c", "<C>", reads=["b", "absent"])'
    await install(table, site, three=f"plug = plugging({steps})", spare='plug = plugging(giving("d", "<D>"))')
    await table.exchange("Hello", "Evening")
    assert table.prompt.endswith("<B {{user}}>\n<C><b>\n<A>") and "<D>" not in table.prompt
    assert "2. c, once it has the results of: b" in (await table.command("steps")).text.replace("\\", "")


@on("terminal")
@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("raise KeyError", "failed"),
        ("return Contribution(['text'])", "failed"),
        ("await asyncio.sleep(60)", "took longer"),
        ("return Contribution([Injection('word ' * 50_000)])", "did not fit"),
        ("return Contribution(notices=[Notice('no-such-words')])", "no words"),
    ],
)
async def test_a_step_that_goes_wrong_is_skipped_and_the_reply_still_comes(table, site, caplog, body, told):
    steps = f"step('bad', work, seconds={0.2 if told == 'took longer' else 60}), giving('good', '<Good>')"
    await install(table, site, bad=f"async def work(moment): {body}\nplug = plugging({steps})")
    await table.exchange("Hello", "Evening")
    assert table.story == [GREETING, "Evening"] and "<Good>" in table.prompt and told in table.notice.text
    assert bool(faults(caplog)) == (told in ("failed", "no words"))


@on("discord-channel", "terminal")
async def test_a_plugin_that_cannot_start_is_reported_and_leaves_nothing(table, site, caplog):
    declared = "@command('{}')\nasync def run(call): pass\n"
    await install(
        table,
        site,
        broken=declared.format("left") + "raise ImportError",
        circle='plug = plugging(giving("a", "<A>", reads=["b"]), giving("b", "<B>", reads=["a"]))',
        mute=declared.format("undescribed") + "plug = plugging()",
    )
    shown = (await table.command("steps")).text
    assert "broken failed to start" in shown and "circle failed to start" in shown and "mute is running" in shown
    assert not {"left", "undescribed"} & COMMANDS.keys() and len(faults(caplog)) == 3
    await table.exchange("Hello", "Evening")
    assert "<A>" not in table.prompt
