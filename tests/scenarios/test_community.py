"""Who is let in: membership, rooms, blocks, limits by role, and the audit log."""

from tests.samples import GREETING
from tests.scenarios.conftest import SHARED, on
from tests.scenarios.test_access import named


async def configure(table, **access):
    table.settings["access"] |= access
    await table.restart()


def expect_unknown_member(table):
    """Discord's way of saying that someone is not in a server is a 404, which the fake counts as a broken rule."""
    table.fake.assert_clean("unknown_member")
    table.fake.violations.clear()


@on("discord-dm")
async def test_a_role_in_the_server_opens_dms_until_the_moment_that_it_is_lost(table):
    guild, role = table.guild, table.role
    await configure(table, players=[f"discord:role:{role.id}"], require=[f"discord:guild:{guild.id}:role:{role.id}"])
    await table.start()
    await table.exchange("Hello", "Welcome")

    table.fake.join(guild, table.player)
    assert "lack the role" in (await table.command("swipe")).text
    await table.say("unheard words")
    assert len(table.llm.requests) == 1 and not table.on_disk("unheard")

    table.fake.join(guild, table.player, role)
    await table.exchange("I am back", "So you are")
    assert table.story[-1] == "So you are"

    del guild.members[table.player]
    assert "members of its community" in (await table.command("card list")).text
    expect_unknown_member(table)


@on("telegram-dm")
async def test_a_groups_members_play_in_private_until_they_leave_it(table):
    group = f"telegram:chat:{table.group.id}"
    await configure(table, players=[group], require=[group])
    await table.start()
    await table.exchange("Hello", "Welcome")
    del table.group.members[table.player]
    assert "members of its community" in (await table.command("swipe")).text
    assert len(table.llm.requests) == 1


@on("discord-channel")
async def test_membership_is_required_in_other_servers_and_gives_no_level_there(table):
    home, rival = table.guild, table.another_space()
    for user in (table.player, table.stranger):
        table.fake.join(rival.guild, user)
    await configure(table, require=[f"discord:guild:{home.id}"])
    table.room = rival
    assert "no access" in (await table.command("card list", by=table.player)).text

    await table.command("access grant", who=rival.guild.roles[rival.guild.id])
    del home.members[table.stranger]
    assert "Odile" in (await table.command("card list", by=table.player)).text
    assert "members of its community" in (await table.command("card list", by=table.stranger)).text
    expect_unknown_member(table)


@on("discord-dm", "telegram-dm")
async def test_dms_can_be_closed_to_all_but_owners(table):
    await configure(table, direct_messages=False)
    assert "not play in private" in (await table.command("card list")).text
    table.room = table.fake.dm(table.owner)
    assert "Odile" in (await table.command("card list", by=table.owner)).text


@on("discord-thread")
async def test_the_configs_list_of_channels_includes_their_threads(table):
    kitchen = table.another_room()
    await configure(table, channels=[f"discord:channel:{table.hall.id}"])
    assert "Odile" in (await table.command("card list", by=table.player)).text
    table.room = kitchen
    assert "not play in this room" in (await table.command("card list", by=table.player)).text


@on("discord-channel", "telegram-topic")
async def test_a_game_master_keeps_players_to_some_rooms(table):
    await table.start()
    first, table.room = table.room, table.another_room()
    assert "only one room" in (await table.command("access channel", change="allow")).text
    assert "only room on the list" in (await table.command("access channel", change="remove")).text
    await table.restart()

    table.room = first
    await table.say("unheard words")
    assert table.llm.requests == [] and not table.on_disk("unheard")
    await table.command("access channel", change="any")
    await table.exchange("Hello", "Welcome")
    assert table.story == [GREETING, "Welcome"]


@on(*SHARED)
async def test_a_block_beats_every_grant_and_is_in_the_audit_log(table):
    await table.start()
    await table.command("access grant", who=named(table, table.friend), level="game-master")
    assert (
        "below your own" in (await table.command("access block", by=table.friend, who=named(table, table.owner))).text
    )
    await table.command("access block", who=named(table, table.player))
    await table.restart()
    await table.say("unheard words")
    assert table.llm.requests == [] and not table.on_disk("unheard")
    assert (
        "only the owner"
        in (await table.command("access unblock", by=table.friend, who=named(table, table.player))).text
    )

    await table.command("access unblock", who=named(table, table.player))
    await table.exchange("Hello", "Welcome")
    entries = (await table.command("access audit", by=table.friend)).text.splitlines()[1:]
    assert [line.split(" · ")[1:3] for line in entries] == [
        ["Owner", f"access {w}"] for w in ("unblock", "block", "grant")
    ]

    table.room = table.another_space()
    assert "Nothing has been" in (await table.command("access audit")).text


@on("discord-dm")
async def test_the_configs_block_list_holds_in_private(table):
    await configure(table, blocked=[f"discord:{table.player.id}"])
    assert "shut out" in (await table.command("card list")).text


@on("terminal")
async def test_deletions_are_audited(table):
    await table.start()
    await table.click(await table.command("chat delete"), "Delete")
    await table.click(await table.command("card delete", card="Mira"), "Delete")
    audit = (await table.command("access audit")).text
    assert "card delete · Mira" in audit and "chat delete · #1: Mira" in audit


@on("discord-channel")
async def test_a_connection_and_a_feature_are_kept_for_a_role_and_judged_by_who_asks(table):
    patrons = table.fake.role(table.guild, "patrons")
    table.fake.join(table.guild, table.player, table.role, patrons)
    table.settings["connections"]["large"] = table.settings["connections"]["default"]
    kept = [f"discord:role:{patrons.id}"]
    await configure(table, connections={"large": kept}, features={"agents": kept})
    await table.start()
    await table.command("access grant", who=table.friend, level="game-master")
    assert await table.suggestions("model use", by=table.friend, connection="") == ["default"]
    assert "not open to you" in (await table.command("agents on", by=table.friend)).text

    await table.command("model use", connection="large")
    await table.exchange("Hello", "Welcome")
    await table.command("swipe", by=table.friend)
    assert "“large” is not open to you" in table.notice.text and len(table.llm.requests) == 1

    await table.command("model reset")
    await table.command("agents on")
    table.fake.join(table.guild, table.player, table.role)
    await table.exchange("And now?", "Plain fare")
    assert table.story[-1] == "Plain fare" and len(table.llm.requests) == 2
    assert "Agents are not open to you" in table.notice.text
