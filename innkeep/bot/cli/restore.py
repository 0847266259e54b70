"""`innkeep restore`"""

import asyncio
from argparse import Namespace

from innkeep.bot.config import load_config
from innkeep.bot.locales import words
from innkeep.core.store.restoring import restore


def main(arguments: Namespace) -> None:
    config = load_config(arguments.config)
    aside = asyncio.run(restore(arguments.file, config.data_dir, config.database_url))
    print(words("storage-restored", path=str(arguments.file)))
    if aside:
        print(words("storage-set-aside", path=str(aside)))
