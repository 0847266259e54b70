"""Commands in Discord's wire form, out and in."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import discord

from innkeep.adapters.commands import Attachment, CommandShape, Mention, Menu, OptionKind, OptionShape, Value
from innkeep.adapters.discord.api import delivering

Json = dict[str, Any]
Type = discord.AppCommandOptionType

OPTION_TYPES = {
    OptionKind.TEXT: Type.string,
    OptionKind.NUMBER: Type.integer,
    OptionKind.FILE: Type.attachment,
    OptionKind.MENTION: Type.mentionable,
}
LOCALES = {"zh": ("zh-CN", "zh-TW")}  # Where Discord's codes are not the language's.
EVERYWHERE = {"contexts": [0, 1]}  # Servers, and DMs with the bot.


def declarations(menu: Menu, translations: Mapping[str, Menu]) -> list[Json]:
    commands = _declared(menu)
    for language, translated in translations.items():
        _localise(commands, _declared(translated), LOCALES.get(language, (language,)))
    return commands


def _localise(nodes: list[Json], translated: list[Json], locales: tuple[str, ...]) -> None:
    """What is typed keeps its name. An entry of the context menu has no description, and its name is only read."""
    for node, other in zip(nodes, translated, strict=True):
        field = "description" if "description" in node else "name"
        node.setdefault(f"{field}_localizations", {}).update(dict.fromkeys(locales, other[field]))
        _localise(node.get("options", []), other.get("options", []), locales)


def _declared(menu: Menu) -> list[Json]:
    groups: dict[str, list[Json]] = defaultdict(list)
    commands: list[Json] = []
    for shape in menu.commands:
        group, _, word = shape.name.rpartition(" ")
        (groups[group] if group else commands).append(_command(word, shape))
        if shape.menu_label:
            commands.append({"name": shape.menu_label, "type": discord.AppCommandType.message.value})
    commands += [
        {"name": name, "description": menu.groups[name], "options": members} for name, members in groups.items()
    ]
    return [command | EVERYWHERE for command in commands]


def _command(name: str, shape: CommandShape) -> Json:
    options = sorted(shape.options, key=lambda option: not option.required)
    return {"name": name, "type": 1, "description": shape.description, "options": [*map(_option, options)]}


def _option(shape: OptionShape) -> Json:
    option = {"name": shape.name, "description": shape.description, "type": OPTION_TYPES[shape.kind].value}
    offers = {"choices": [{"name": choice, "value": choice} for choice in shape.choices]} if shape.choices else {}
    return option | offers | {"required": shape.required, "autocomplete": shape.suggests}


def invoked(data: Json) -> tuple[str, list[Json]]:
    """The full name of the command in an interaction, and its options."""
    name, options = data["name"], data.get("options", [])
    if options and options[0]["type"] == Type.subcommand.value:
        return f"{name} {options[0]['name']}", options[0].get("options", [])
    return name, options


def option_value(client: discord.Client, option: Json, resolved: Json) -> Value:
    value: str | int = option["value"]
    if option["type"] == Type.attachment.value:
        file = resolved["attachments"][value]
        return attachment(client, file["filename"], file["size"], file["url"])
    if option["type"] == Type.mentionable.value:
        if role := resolved.get("roles", {}).get(value):
            return Mention(f"discord:role:{value}", role["name"])
        user = resolved["users"][value]
        return Mention(f"discord:{value}", user.get("global_name") or user["username"])
    return value


def attachment(client: discord.Client, name: str, size: int, url: str) -> Attachment:
    async def read() -> bytes:
        with delivering():
            return await client.http.get_from_cdn(url)

    return Attachment(name, size, read)


def entered(components: list[Json]) -> Iterator[tuple[str, str]]:
    """The fields of a submitted modal."""
    for row in components:
        for field in row.get("components") or [row["component"]]:
            yield field["custom_id"], field.get("value") or ""
