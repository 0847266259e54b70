"""innkeep recall: what memory would find in a chat file, by the code that a turn uses."""

import asyncio
import json
import sys
from argparse import Namespace
from contextlib import AsyncExitStack, aclosing
from pathlib import Path
from tempfile import TemporaryDirectory

from innkeep.adapters.terminal.render import harmless
from innkeep.bot.cli.inspect import read_path
from innkeep.bot.config import Config, load_config
from innkeep.bot.locales import words
from innkeep.bot.logs import set_up_logging
from innkeep.core.chats.importing import PackedChat, importing, pack_chat
from innkeep.core.chats.players import Author
from innkeep.core.chats.roster import Cast
from innkeep.core.llm.models import open_model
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
    # The loop runs only between lines, so Ctrl+C works while one is awaited.
    with TemporaryDirectory() as folder, asyncio.Runner() as runner:
        stack = AsyncExitStack()
        try:
            recall, chat_id = runner.run(_index(stack, config, Path(folder), packed))
            for line in sys.stdin.buffer:
                text = line.decode(errors="replace")
                found = runner.run(recall.search(chat_id, Ticket(SPACE, chat_id), text, messages=arguments.limit))
                depths = {"messages": [each.depth for each in found.messages]}
                print(json.dumps(depths) if arguments.json else _listed(found), flush=True)
        finally:
            runner.run(stack.aclose())


async def _index(stack: AsyncExitStack, config: Config, folder: Path, packed: PackedChat) -> tuple[Recall, int]:
    db, models, name = await stack.enter_async_context(open_database(folder)), {}, config.recall.connection
    if config.recall.embeddings == "backend":
        models[name] = await stack.enter_async_context(open_model(config.connections[name], name))
    recall = await stack.enter_async_context(aclosing(Recall(db, config.recall, models)))
    async with importing(db, chat := Chat(space=SPACE, title=SPACE), packed, Cast([]), Author(SPACE, "")):
        pass
    recall.prepare(chat.id, Ticket(SPACE, chat.id))
    await recall.settle()
    return recall, chat.id


def _listed(found: Recalled) -> str:
    lines = [f"{each.depth:>6}  {each.name}: {' '.join(each.text.split())}" for each in found.messages]
    return harmless("\n".join(lines or [words("recall-nothing")]) + "\n")
