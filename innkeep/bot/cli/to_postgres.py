"""`innkeep to-postgres`"""

import asyncio
from argparse import Namespace

from innkeep.bot.config import load_config
from innkeep.bot.locales import words
from innkeep.core.store.database import FILE_NAME
from innkeep.core.store.restoring import move_to_postgres
from innkeep.errors import UserError


def main(arguments: Namespace) -> None:
    config = load_config(arguments.config)
    if not config.database_url:
        raise UserError("storage-needs-url")
    if not (path := config.data_dir / FILE_NAME).exists():
        raise UserError("storage-nothing-yet")
    asyncio.run(move_to_postgres(config.data_dir, config.database_url))
    print(words("storage-moved", path=str(path)))
