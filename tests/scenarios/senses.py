"""What the scenarios of translation, speech and pictures share."""

import re
from pathlib import Path

from tests.rig import File


async def set_up(table, **sections):
    table.settings |= sections
    await table.close()  # Nothing has been posted yet, so there are no flood limits to wait out.
    await table.open()
    await table.settled()


async def send(table, text, *files, kind="photo", by=None, wait=True):
    """A message with files. `kind` is "photo", "document" or "voice"."""
    if table.platform == "terminal":
        (file,) = files
        (table.folder / file.name).write_bytes(file.data)
        return await table.say(f"'{table.folder / file.name}' {text}", wait=wait)
    fake, user = table.fake, by or table.player
    async with table.event(wait):
        if table.platform == "telegram":
            return await fake.say(user, table.room, text, files, kind=kind)
        return await (
            fake.speak(user, table.room, files[0].data) if kind == "voice" else fake.say(user, table.room, text, files)
        )


def media(table):
    """The pictures and voice notes that are on screen."""
    if table.platform != "terminal":
        return [
            file for message in table.room.replies() if message.files and _is_public(message) for file in message.files
        ]
    lines = "\n".join(block.plain for block in table.room.blocks.values())
    return [
        File(path.name, path.read_bytes()) for path in map(Path, re.findall(r"^→ (.+innkeep-media.+)$", lines, re.M))
    ]


def replies(table):
    """The characters' posts that hold text, and their buttons, which the terminal prints under them."""
    posts = [post for post in table.posts() if post.text]
    for post in posts if table.platform == "terminal" else ():
        post.text, _, label = post.text.partition("\n/1 ")
        post.buttons = [label] if label else []
    return posts


def warnings(table):
    return [post.text for post in table.notices() if post.text.startswith("⚠")]


def _is_public(message):
    return not getattr(message, "ephemeral", False)
