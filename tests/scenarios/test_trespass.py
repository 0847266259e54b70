"""Every command, button and autocomplete in the registry, tried by those who should get nothing from it.

No command is named here, so one that is added later is tried too.
"""

import pytest

from innkeep.adapters.commands import Mention, OptionKind, unpack_action
from innkeep.bot.access import Level
from innkeep.bot.commands.dispatch import AGREED
from innkeep.bot.commands.registry import COMMANDS
from tests.samples import card
from tests.scenarios.conftest import on
from tests.scenarios.living import ANN, AWAY, BEN, HOME, MASTER, RIVAL, STRANGER, marks, open_town

pytestmark = on("terminal")

HOME_MARKS, ANNS_SECRETS = {"homemark1", "annmark1"}, {"annmark2", "annmark3", "annmark4"}
NO_IDS = ("page", "turned", "seen")
LATE = ("spending", "bookmarks", "jobs", "erasures")  # Written in the background, or about the one who asks.
MASTERS_OWN = ("documents", "entries", "revisions", "bindings", "settings", "grants", "blocks", "open_rooms")


@pytest.fixture
async def town(table):
    async with open_town(table) as town:
        own = town.private(ANN)
        await town.furnish(own, ANN, "annmark3")
        await town.play(own, ANN, "annmark4")
        await town.furnish(town.home, MASTER, "homemark1")
        await town.play(town.home, ANN, "annmark1")
        await town.confide(town.home, ANN, "annmark2")
        await town.keep_house(town.home, MASTER)
        town.seats = [(town.home, MASTER), (town.home, ANN), (own, ANN)]
        yield town


async def offered(town, seats, declared, option):
    """The values that autocomplete gives those people."""
    found = [await town.table.keeper.suggest(*seat, declared.name, option.name, "") for seat in seats]
    return [*dict.fromkeys(choice.value for some in found for choice in some[:2])]


async def plain_values(town, seat, declared):
    """What makes a command go through, as far as that person can have it do so."""
    values = {AGREED: 1}
    for option in declared.options:
        if option.finder and option.required:
            values[option.name] = next(iter(await offered(town, [seat], declared, option)), "#1")
        elif option.choices and option.required:
            values[option.name] = option.choices[0]
        elif option.required or option.name in ("text", "sure"):
            kinds = {OptionKind.FILE: card("Tom"), OptionKind.MENTION: Mention(ANN.id, "Her"), OptionKind.NUMBER: 1}
            values[option.name] = kinds.get(option.kind, "Trespass")
    return values


async def attempts(town, seat, declared, ids):
    """With each option in turn naming a thing of the victims'; as the buttons that they got; and as it is."""
    plain = await plain_values(town, seat, declared)
    tries = []
    for option in declared.options:
        if option.finder:
            tries += [plain | {option.name: value} for value in await offered(town, town.seats, declared, option)]
        elif option.kind is OptionKind.NUMBER and option.name not in NO_IDS and (option.hidden or not declared.listed):
            tries += [plain | {option.name: number} for number in ids]
    pressable = map(unpack_action, dict.fromkeys(town.pressable + [each.action for each in town.home.buttons]))
    return tries + [values | {AGREED: 1} for name, values in pressable if name == declared.name][:4] + [plain]


async def sweep(town, seat, hidden, guarded, prepare=None):
    """What was shown or changed that should not have been. `guarded` gives the rows that a command must leave alone."""
    (room, person), llm, faults = seat, town.table.llm, []
    rows = await town.rows(HOME, ANN.id)
    ids = sorted({some[-1]["id"] for some in rows.values() if some and isinstance(some[-1].get("id"), int)})
    target = next(post["id"] for post in reversed(rows["posts"]) if post["room"] == town.home.key)
    for declared in [*COMMANDS.values()]:
        if prepare:
            await prepare()
        before, posted, asked, read = await guarded(declared), len(room.shown), len(llm.requests), []
        for option in declared.options:
            for typed in ("", "mark", "#1") if option.finder else ():
                read.append(repr(await town.table.keeper.suggest(room, person, declared.name, option.name, typed)))
        for values in await attempts(town, seat, declared, ids):
            answer = await town.run(room, person, declared.name, target=target, **values)
            read.append(" ".join(marks(answer.text) - marks(repr(values))))  # An error may repeat what was typed.
        read += room.shown[posted:]
        if room is not town.home:  # There, a character knows what was whispered to them.
            read += [request.prompt for request in llm.requests[asked:]]
        if shown := marks(" ".join(read)) & hidden:
            faults.append(f"/{declared.name} showed {sorted(shown)}")
        after = await guarded(declared)
        if changed := [name for name in before if before[name] != after[name] and not name.endswith(LATE)]:
            faults.append(f"/{declared.name} changed {changed}")
    return faults


async def test_a_stranger_is_shown_nothing_and_changes_nothing(town):
    asked = len(town.table.llm.requests)
    assert await sweep(town, (town.home, STRANGER), HOME_MARKS | ANNS_SECRETS, lambda _: town.rows()) == []
    assert len(town.table.llm.requests) == asked


async def test_a_player_reaches_neither_what_is_the_game_masters_nor_what_is_another_players(town):
    async def not_his(declared):
        home, hers = await town.rows(HOME), await town.rows(ANN.id)
        kept = {f"her {name}": rows for name, rows in hers.items()}
        if declared.level > Level.PLAYER:
            return kept | home
        kept |= {name: home[name] for name in MASTERS_OWN}
        kept["chats"] = [(row["id"], row["room"], row["title"], row["settings"]) for row in home["chats"]]
        kept["her words"] = [
            (row["text"], row["status"], row["hidden"], row["on_path"])
            for row in home["messages"]
            if row["person"] == ANN.id and row["role"] != "character"
        ]
        for name in ("whispers", "conversations", "proposals", "players", "default_personas"):
            kept[name] = [row for row in home[name] if row["person"] == ANN.id]
        return kept

    town.table.llm.responder = lambda _: "So be it."  # A character is free to give a whisper away.
    assert await sweep(town, (town.home, BEN), ANNS_SECRETS, not_his) == []


async def test_the_game_master_of_another_space_gets_nowhere_with_this_ones_ids(town):
    away, furnished = town.away, []

    async def prepare():
        """Some commands take his story apart, and without one the rest would be refused too soon."""
        chat = await town.table.inn.chats.current(AWAY, away.key)
        if not (chat and chat.head_id and (await town.table.inn.scenes.setup(chat.id)).cast):
            furnished.append(mark := f"awaymark{len(furnished)}")
            await town.furnish(away, RIVAL, mark)
            await town.say(away, RIVAL, "About the ferry.")

    await prepare()
    assert await sweep(town, (away, RIVAL), HOME_MARKS | ANNS_SECRETS, lambda _: town.rows(HOME, ANN.id), prepare) == []
