"""Talking to the assistant at a table."""

import json

from tests.rig import Reply
from tests.samples import book, card
from tests.scenarios import discord_table, telegram_table

LORE = book(
    {"id": 0, "comment": "Ferry", "keys": ["ferry"], "content": "The ferry leaves at dawn."},
    {"id": 1, "comment": "Wyrm", "keys": ["wyrm"], "content": "The last dragon sleeps under the mill."},
    {"id": 2, "comment": "Ale", "keys": ["ale"], "content": "The ale is sour."},
)
MIRA = card(personality="Loud and nosy.", character_book=LORE)


def calling(tool, /, **arguments):
    return Reply(tool_calls=[(tool, arguments)])


def at_once(*replies):
    return Reply(tool_calls=[call for reply in replies for call in reply.tool_calls])


async def enter(table, command="assistant start", /, **options):
    """Open a conversation, and follow it into its thread if it gets one."""
    answer = await table.command(command, **options)
    if "private thread" in answer.text:
        table.room = table.guild.channels[-1]
    return answer


async def tell(table, text, *script):
    """Say something where the assistant listens, and see its answer."""
    table.llm.script(*script)
    await table.say(text, by=table.host)
    if table.platform == "terminal":
        return table._seen([*table.room.blocks.values()][-1])
    return {"discord": discord_table, "telegram": telegram_table}[table.platform].seen(table.room.replies()[-1])


def results(table):
    """What the tools have told the model so far."""
    return [each["content"] for each in table.llm.requests[-1].body["messages"] if each["role"] == "tool"]


async def exported(table, name="Mira"):
    return (await table.command("card export", card=name, format="json")).files[0].data


async def fields(table, name="Mira"):
    return json.loads(await exported(table, name))["data"]


async def contents(table):
    return [entry["content"] for entry in (await fields(table))["character_book"]["entries"]]
