"""`innkeep restore`"""

import asyncio
from argparse import Namespace
from pathlib import Path

from innkeep.bot.config import Config, load_config
from innkeep.bot.locales import words
from innkeep.core.chats.bookmarks import Bookmarks
from innkeep.core.store.database import connect
from innkeep.core.store.restoring import restore


def main(arguments: Namespace) -> None:
    aside = asyncio.run(_restore(arguments.file, load_config(arguments.config)))
    print(words("storage-restored", path=str(arguments.file)))
    if aside:
        print(words("storage-set-aside", path=str(aside)))


async def _restore(backup: Path, config: Config) -> Path | None:
    aside = await restore(backup, config.data_dir, config.database_url)
    async with connect(config.data_dir, config.database_url) as db:
        # Discord still has all that was said since the backup, and the bot would answer it a second time.
        await Bookmarks(db).pass_over("discord:")
    return aside
