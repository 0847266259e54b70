"""innkeep import"""

import argparse
import functools
import sys

from innkeep.bot.access import OWNERS_SPACE
from innkeep.bot.cli.process import run_until_stopped
from innkeep.bot.cli.receipts import counted, print_receipt, progress
from innkeep.bot.config import Config, load_config
from innkeep.bot.locales import words
from innkeep.core.chats.players import Author
from innkeep.core.memory.files import adopt_memory
from innkeep.core.store.database import open_database
from innkeep.core.transfer.bring_in import Import
from innkeep.core.transfer.receipt import CHAT, Receipt
from innkeep.core.transfer.sources import Survey, survey


def main(arguments: argparse.Namespace) -> None:
    config, receipt = load_config(arguments.config), Receipt()
    found = survey(arguments.paths)
    try:
        run_until_stopped(_import(config, found, receipt, shared=arguments.shared))
    finally:
        key = "moving-imported-shared" if arguments.shared else "moving-imported"
        print_receipt(receipt, words(key, things=counted(receipt.added)))
        if not receipt.finished:
            print(words("moving-interrupted"))
    if receipt.added[CHAT]:
        print(words("moving-next"))
    if not (receipt.finished and (receipt.added or receipt.known)):
        sys.exit(1)


async def _import(config: Config, found: Survey, receipt: Receipt, *, shared: bool) -> None:
    owner = Author(OWNERS_SPACE, config.terminal.name or words("moving-player"))
    async with open_database(config.data_dir, config.database_url) as db:
        with progress(words("moving-importing"), len(found.items)) as advance:
            await Import(db, owner, receipt, shared=shared).run(found, advance, functools.partial(adopt_memory, db))
    receipt.finished = True
