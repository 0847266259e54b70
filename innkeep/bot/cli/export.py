"""innkeep export"""

import argparse
import functools
from pathlib import Path

from innkeep.bot.access import OWNERS_SPACE
from innkeep.bot.cli.process import run_until_stopped
from innkeep.bot.cli.receipts import counted, print_receipt, progress
from innkeep.bot.config import Config, load_config
from innkeep.bot.locales import words
from innkeep.core.memory.files import memory_beside
from innkeep.core.search.notes import notes_file
from innkeep.core.store.database import FILE_NAME, open_database
from innkeep.core.transfer.receipt import Receipt
from innkeep.core.transfer.take_out import Export, spaces_in_use
from innkeep.errors import UserError


def main(arguments: argparse.Namespace) -> None:
    config, receipt = load_config(arguments.config), Receipt()
    if not (config.database or (config.data_dir / FILE_NAME).exists()):
        raise UserError("moving-no-database", path=str(config.data_dir))
    run_until_stopped(export_space(config, arguments.space or OWNERS_SPACE, arguments.folder, receipt))
    if not receipt.finished:
        raise UserError("moving-export-interrupted", path=str(arguments.folder))
    print_receipt(receipt, words("moving-exported", path=str(arguments.folder), things=counted(receipt.added)))
    if receipt.failures:
        raise SystemExit(1)


async def export_space(config: Config, space: str, folder: Path, receipt: Receipt) -> None:
    async with open_database(config.data_dir, config.database_url) as db:
        if space not in (spaces := await spaces_in_use(db)) and space != OWNERS_SPACE:
            raise UserError("moving-unknown-space", name=space, spaces=", ".join(spaces) or OWNERS_SPACE)
        export = Export(db, space, folder, receipt)
        with progress(words("moving-exporting"), await export.prepare()) as advance:
            await export.run(advance, functools.partial(memory_beside, db), functools.partial(notes_file, db))
    receipt.finished = True
