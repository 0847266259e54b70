"""Taking files in and naming those that go out."""

import re

from innkeep.adapters.commands import Attachment
from innkeep.core.formats import limits
from innkeep.core.formats.decoding import read_text
from innkeep.core.web.fetching import Download, Web
from innkeep.core.web.links import fetch_file
from innkeep.errors import UserError

MAX_MEGABYTES = 32
WEB = Web()
TEXT_MEGABYTES = 1


async def download(file: Attachment, megabytes: int = MAX_MEGABYTES) -> bytes:
    limits.check_size(file.size, megabytes)
    return await file.read()


async def file_or_link(file: Attachment | None, link: str) -> Download:
    if file:
        return Download(file.name, await download(file, limits.FILE_MEGABYTES))
    if link:
        return await fetch_file(WEB, link)
    raise UserError("file-or-link-needed")


async def download_text(file: Attachment) -> str:
    """A text that someone wrote in an editor, as if they had typed it."""
    return re.sub(r"\r\n?", "\n", read_text(await download(file, TEXT_MEGABYTES))).strip()


def file_name(title: str, suffix: str) -> str:
    """A name that every system takes, and that leads into no other folder."""
    return (" ".join(re.sub(r"[^\w\- ]", " ", title).split())[:80] or "innkeep") + suffix
