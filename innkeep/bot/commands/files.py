"""Taking files in and naming those that go out."""

import re

from innkeep.adapters.commands import Attachment
from innkeep.core.formats import limits
from innkeep.core.web.fetching import Download, Web
from innkeep.core.web.links import fetch_file
from innkeep.errors import UserError

MAX_MEGABYTES = 32
WEB = Web()


async def download(file: Attachment, megabytes: int = MAX_MEGABYTES) -> bytes:
    limits.check_size(file.size, megabytes)
    return await file.read()


async def file_or_link(file: Attachment | None, link: str) -> Download:
    if file:
        return Download(file.name, await download(file, limits.FILE_MEGABYTES))
    if link:
        return await fetch_file(WEB, link)
    raise UserError("file-or-link-needed")


def file_name(title: str, suffix: str) -> str:
    """A name that every system takes, and that leads into no other folder."""
    return (" ".join(re.sub(r"[^\w\- ]", " ", title).split())[:80] or "innkeep") + suffix
