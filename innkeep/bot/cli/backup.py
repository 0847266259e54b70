"""`innkeep backup`"""

import asyncio
from argparse import Namespace
from pathlib import Path

from innkeep.bot.config import Config, load_config
from innkeep.bot.locales import words
from innkeep.core.store.backups import back_up, dated
from innkeep.core.store.database import FILE_NAME, connect
from innkeep.errors import UserError


def main(arguments: Namespace) -> None:
    config = load_config(arguments.config)
    target = arguments.file or dated(config.data_dir, "manual")
    if not (config.database or (config.data_dir / FILE_NAME).exists()):
        raise UserError("storage-nothing-yet")
    if target.exists():
        raise UserError("storage-exists", path=str(target))
    try:
        asyncio.run(_back_up(config, target))
    except OSError as error:
        raise UserError("storage-unwritable", path=str(target), reason=error.strerror or "") from None
    print(words("storage-backed-up", path=str(target)))


async def _back_up(config: Config, target: Path) -> None:
    async with connect(config.data_dir, config.database_url) as db:
        if not await db.version():
            raise UserError("storage-nothing-yet")
        await back_up(db.readers, target)
