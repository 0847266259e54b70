"""A command that takes a while shows that it is at work."""

import asyncio

import pytest

from innkeep.adapters.room import Room
from innkeep.core.library.documents import Library
from tests.scenarios.conftest import on


@pytest.fixture
def hold_up(table, monkeypatch):
    """From then on, a look-up by name goes on only once the person has been shown `sign`."""

    def hold_up(sign):
        async def named(*arguments):
            await table.until(sign)
            return await look_up(*arguments)

        look_up = Library.named
        monkeypatch.setattr(Library, "named", named)
        monkeypatch.setattr("innkeep.bot.commands.dispatch.PROGRESS_SECONDS", 0)
        monkeypatch.setattr("innkeep.adapters.discord.responders.DEFER_SECONDS", 600)

    return hold_up


async def test_a_slow_command_shows_progress_and_then_its_answer(table, hold_up):
    await table.start()
    signs = {
        "discord": lambda: [*table.fake.interactions.values()][-1].ack_seconds is not None,
        "telegram": lambda: table.room.typing,
        "terminal": lambda: any(block.plain == "working…" for block in table.room.blocks.values()),
    }
    hold_up(signs[table.platform])
    answer = await table.command("card show", card="Mira")
    assert "keeps an inn" in ([*table.room.blocks.values()][-1].plain if table.platform == "terminal" else answer.text)


@on("discord-channel")
async def test_a_slow_command_can_still_open_its_form(table, hold_up):
    await table.start()
    hold_up(lambda: table.room.typing)
    form = await table.command("card edit", card="Mira", field="description")
    assert form.text == "Mira keeps an inn."


@on("telegram-group")
async def test_a_whisper_shows_the_room_no_typing(table, monkeypatch):
    await table.start()
    monkeypatch.setattr("innkeep.bot.commands.dispatch.PROGRESS_SECONDS", 0)
    typing = []
    monkeypatch.setattr(Room, "keep_typing", lambda room: asyncio.sleep(0, typing.append(room)))
    await table.command("whisper", by=table.player, card="Mira", text="I hid the key")
    assert "I hid the key" in table.prompt and not typing
