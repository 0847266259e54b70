"""Taking files in and naming those that go out."""

import re

from innkeep.adapters.commands import Attachment
from innkeep.errors import UserError

MAX_MEGABYTES = 32


async def download(file: Attachment, megabytes: int = MAX_MEGABYTES) -> bytes:
    if file.size > megabytes << 20:
        raise UserError("file-too-large", limit=megabytes)
    return await file.read()


def file_name(title: str, suffix: str) -> str:
    """A name that every system takes, and that leads into no other folder."""
    return (" ".join(re.sub(r"[^\w\- ]", " ", title).split())[:80] or "innkeep") + suffix
