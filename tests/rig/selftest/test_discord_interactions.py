"""Commands, components and modals, through real discord.py."""

import asyncio

import discord
import pytest
from discord import app_commands, ui

from tests.rig import File
from tests.rig.selftest.conftest import refused


async def test_slash_options_autocomplete_and_followups(d):
    group = app_commands.Group(name="card", description="Cards")

    @group.command(name="import")
    async def load(i: discord.Interaction, file: discord.Attachment, who: discord.Member, role: discord.Role):
        await i.response.defer(ephemeral=True)
        await i.followup.send(f"{(await file.read()).decode()} {who.name} {role.name}")
        second = await i.followup.send("public")
        await second.edit(content="public, edited")

    @group.command()
    async def show(i: discord.Interaction, name: str):
        await i.response.send_message(name)
        await i.edit_original_response(content=(await i.original_response()).content + "!")

    @show.autocomplete("name")
    async def names(i: discord.Interaction, current: str):
        return [app_commands.Choice(name=current + "ra", value="mira")]

    d.tree.add_command(group)
    with pytest.raises(ValueError):
        await d.fake.slash(d.alice, d.room, "card show", name="never synced")
    await d.tree.sync()
    role = d.fake.role(d.guild, "guests")
    ran = await d.fake.slash(d.alice, d.room, "card import", file=File("c.json", b"data"), who=d.owner, role=role)
    await d.fake.wait_for(lambda: ran.text == "data owner guests\npublic, edited")
    assert [m.ephemeral for m in ran.messages] == [True, False] and d.room.replies() == ran.messages[1:]
    assert await d.fake.autocomplete(d.alice, d.room, "card show", name="Mi") == [{"name": "Mira", "value": "mira"}]
    await d.fake.slash(d.alice, d.fake.dm(d.alice), "card show", name="Mira")
    await d.fake.wait_reply(d.fake.dm(d.alice), "Mira!")
    for options in ({}, {"name": 1}, {"name": "x", "other": "y"}):
        with pytest.raises(ValueError):
            await d.fake.slash(d.alice, d.room, "card show", **options)
    d.fake.assert_clean()


async def test_buttons_selects_modals_and_context_menus(d):
    class Form(ui.Modal, title="Edit"):
        old = ui.TextInput(label="Old style", default="kept")
        new = ui.Label(text="New style", component=ui.TextInput(max_length=5))

        async def on_submit(self, i):
            await i.response.edit_message(content=f"{self.old.value} {self.new.component.value}")

    class Panel(ui.View):
        @ui.button(emoji="▶️")
        async def edit(self, i, button):
            await i.response.send_modal(Form())

        @ui.select(placeholder="Pick", options=[discord.SelectOption(label="a")])
        async def pick(self, i, select):
            await i.response.defer()
            await i.edit_original_response(content=select.values[0])

    @d.tree.context_menu(name="Edit reply")
    @app_commands.default_permissions(manage_messages=True)
    async def menu(i: discord.Interaction, message: discord.Message):
        await i.response.send_message(message.content, view=Panel(), ephemeral=True)

    await d.tree.sync()
    said = await d.fake.say(d.alice, d.room, "target")
    with pytest.raises(ValueError):
        await d.fake.context_menu(d.alice, said, "Edit reply")
    panel = (await d.fake.context_menu(d.owner, said, "Edit reply")).original
    opened = await d.fake.click(d.owner, panel, "▶️")
    with pytest.raises(ValueError):
        await d.fake.submit_modal(opened, {"New style": "too long"})
    await d.fake.submit_modal(opened, {"New style": "typed"})
    await d.fake.click(d.owner, panel, "Pick", "a")
    await d.fake.wait_for(lambda: [text for _, text in panel.history] == ["target", "kept typed", "a"])
    assert panel.ephemeral
    d.fake.assert_clean()


async def test_interaction_lifecycle_refusals(d):
    @d.tree.command()
    async def idle(i: discord.Interaction):
        pass

    async def invoke():
        seen = asyncio.ensure_future(d.client.wait_for("interaction", timeout=60))
        return asyncio.create_task(d.fake.slash(d.alice, d.room, "idle")), await seen

    await d.tree.sync()
    running, i = await invoke()
    with refused(d.fake, "not_acknowledged", code=10015):
        await i.followup.send("too early")
    with refused(d.fake, "modal"):
        await i.response.send_modal(ui.Modal(title="x" * 46).add_item(ui.TextInput(label="a")))
    with refused(d.fake, "callback_type"):
        callback = discord.http.Route("POST", f"/interactions/{i.id}/{i.token}/callback")
        await d.client.http.request(callback, json={"type": 7})
    await i.response.defer()
    with refused(d.fake, "double_ack", code=40060):
        await discord.InteractionResponse(i).defer()
    d.fake.limits.token_seconds = 0
    with refused(d.fake, "interaction_expired", code=50027):
        await i.followup.send("too late")
    await running
    running, i = await invoke()
    assert (await running).ack_seconds is None and d.fake.violations[-1].rule == "ack_deadline"
    with refused(d.fake, "late_ack", code=10062):
        await i.response.defer()


async def test_too_many_autocomplete_choices(d):
    @d.tree.command()
    async def pick(i: discord.Interaction, name: str):
        pass

    @pick.autocomplete("name")
    async def names(i: discord.Interaction, current: str):
        return [app_commands.Choice(name="n", value="v")] * int(current)

    await d.tree.sync()
    assert len(await d.fake.autocomplete(d.alice, d.room, "pick", name="25")) == 25
    d.fake.limits.ack_seconds = 1
    assert await d.fake.autocomplete(d.alice, d.room, "pick", name="26") == []
    assert [v.rule for v in d.fake.violations] == ["autocomplete", "ack_deadline"]


def command(name="a", description="d", **more):
    return {"name": name, "description": description, **more}


def options(count, **more):
    return [command(f"o{i}", **{"type": 3} | more) for i in range(count)]


async def test_command_validation(d):
    wordy = [{"name": "n" * 100, "value": "v" * 100}] * 20
    for good, bad in [
        ([command("привет-1")], [command("Upper")]),
        ([command("a" * 32)], [command("a" * 33)]),
        ([command("A b", "", type=3)], [command("a b")]),
        ([command(description="d" * 100)], [command(description="d" * 101)]),
        ([command("a"), command("b")], [command("a"), command("a")]),
        ([command(f"c{i}") for i in range(100)], [command(f"c{i}") for i in range(101)]),
        ([command(options=options(25))], [command(options=options(26))]),
        ([command(options=options(1, choices=wordy))], [command(options=options(2, choices=wordy))]),
        (
            [command(options=options(1, type=2, options=options(1, type=1)))],
            [command(options=options(1, options=options(1)))],
        ),
        (
            [command(options=options(1, required=True))],
            [command(options=[*options(1), command(type=3, required=True)])],
        ),
    ]:
        await d.client.http.bulk_upsert_global_commands(d.fake.bot.id, good)
        with refused(d.fake, "command", code=50035):
            await d.client.http.bulk_upsert_global_commands(d.fake.bot.id, bad)
