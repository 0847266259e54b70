"""Putting documents to use in a table's chat, without going through the commands that do so."""

from innkeep.bot.cli.export import export_space
from innkeep.core.chats.settings import change_settings
from innkeep.core.library.bindings import Scope, bind
from innkeep.core.library.documents import NewDocument
from innkeep.core.store.tables import Kind
from innkeep.core.transfer.receipt import Receipt
from innkeep.core.transfer.take_out import spaces_in_use

CHAT = 1  # A table's first.


async def use(table, kind, name, body, where="chat"):
    """`where` is "chat", "space", or the id of a card or persona."""
    space = (await table.inn.scenes.setup(CHAT)).chat.space
    document, _ = await table.inn.library.add(space, NewDocument(kind, name, body))
    scope = {"chat": Scope(space, CHAT), "space": Scope(space)}.get(where) or Scope(space, holder_id=where)
    async with table.inn.db.write() as session:
        await bind(session, scope, document)


async def use_book(table, *entries, name="World", where="chat"):
    await use(table, Kind.LOREBOOK, name, {"entries": {str(uid): each for uid, each in enumerate(entries)}}, where)


async def use_preset(table, main="Play {{char}}.", **fields):
    slots = ("worldInfoBefore", "charDescription", "chatHistory")
    prompts = [{"identifier": "main", "content": main}, *({"identifier": slot, "marker": True} for slot in slots)]
    order = [{"identifier": prompt["identifier"], "enabled": True} for prompt in prompts]
    body = {"prompts": prompts, "prompt_order": [{"character_id": 100001, "order": order}]}
    await use(table, Kind.PRESET, "Mine", body | fields)


async def use_script(table, pattern, replacement, placement, **fields):
    body = {"scriptName": "Tidy", "findRegex": pattern, "replaceString": replacement, "placement": [placement]}
    await use(table, Kind.REGEX, "Tidy", body | fields, "space")


async def settle(table, **settings):
    async with table.inn.chats.writing(CHAT) as tree:
        change_settings(tree.chat, **settings)


def entry(title, *keys, content="", **fields):
    return {"comment": title, "key": list(keys), "content": content or f"About {title}."} | fields


async def export_all(table, folder):
    (space,), receipt = await spaces_in_use(table.inn.db), Receipt()
    await export_space(table.inn.config, space, folder, receipt)
    return receipt
