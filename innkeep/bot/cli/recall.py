"""innkeep recall: what memory would find in a chat file, by the code that a turn uses."""

import json
import sys
from argparse import Namespace
from contextlib import aclosing
from pathlib import Path
from tempfile import TemporaryDirectory

from innkeep.adapters.terminal.render import harmless
from innkeep.bot.cli.inspect import read_path
from innkeep.bot.cli.process import run_until_stopped
from innkeep.bot.config import Config, load_config
from innkeep.bot.locales import words
from innkeep.bot.logs import set_up_logging
from innkeep.core.chats.importing import PackedChat, importing, pack_chat
from innkeep.core.chats.players import Author
from innkeep.core.chats.roster import Cast
from innkeep.core.llm.models import open_models
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.recall.fast import Recall
from innkeep.core.memory.recall.found import Recalled
from innkeep.core.store.database import open_database
from innkeep.core.store.tables import Chat
from innkeep.errors import UserError

SPACE = "recall"
MOST = 1000


def main(arguments: Namespace) -> None:
    if not 1 <= arguments.limit <= MOST:
        raise UserError("recall-limit", most=MOST)
    config, data = load_config(arguments.config), read_path(arguments.chat)
    try:
        packed = pack_chat(data)
    except UserError as error:
        raise UserError("file-named", path=str(arguments.chat), problem=words(error.key, **error.details)) from None
    set_up_logging(config.secrets, config.monitoring)
    with TemporaryDirectory() as folder:
        run_until_stopped(_answer(config, Path(folder), packed, arguments))


async def _answer(config: Config, folder: Path, packed: PackedChat, arguments: Namespace) -> None:
    wanted = config.recall.connection if config.recall.embeddings == "backend" else None
    connections = {
        name: each.model_copy(update={"fallback": None}) for name, each in config.connections.items() if name == wanted
    }
    async with (
        open_database(folder) as db,
        open_models(connections) as models,
        aclosing(Recall(db, config.recall, models)) as recall,
    ):
        async with importing(
            db, chat := Chat(space=SPACE, title=arguments.chat.stem), packed, Cast([]), Author(SPACE, "")
        ):
            pass
        recall.prepare(chat.id, ticket := Ticket(SPACE, chat.id))
        await recall.settle()
        for line in sys.stdin.buffer:
            found = await recall.search(chat.id, ticket, line.decode(errors="replace"), messages=arguments.limit)
            print(
                json.dumps({"messages": [each.depth for each in found.messages]}) if arguments.json else _listed(found),
                flush=True,
            )


def _listed(found: Recalled) -> str:
    lines = [f"{each.depth:>6}  {each.name}: {' '.join(each.text.split())}" for each in found.messages]
    return harmless("\n".join(lines or [words("recall-nothing")]) + "\n")
