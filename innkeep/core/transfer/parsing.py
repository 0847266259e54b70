"""Parsing many files in worker processes, a few ahead of whoever stores them."""

import asyncio
import functools
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import AsyncIterator, Iterable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from pathlib import Path

from innkeep.core.chats.importing import PackedChat, pack_chat
from innkeep.core.formats import archives, limits
from innkeep.core.formats.contents import Contents, Holds
from innkeep.core.formats.decoding import read_json
from innkeep.core.formats.pictures import Picture, read_picture
from innkeep.core.formats.reading import read_file
from innkeep.core.formats.tavern_settings import TavernSettings, read_settings
from innkeep.core.text.notices import Notice
from innkeep.core.transfer.layout import SECRETS, Part
from innkeep.core.transfer.sources import Item, trouble
from innkeep.errors import UserError
from innkeep.priority import give_way

WORKERS = 2  # The database has one writer, and two keep it busy.
AHEAD = 6


Parsed = Contents | PackedChat | TavernSettings | Picture | Notice  # A notice says why the file was not read.


class Workers:
    def __init__(self) -> None:
        self._pool, self._alone = _new_pool(WORKERS), asyncio.Lock()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    async def parse(self, items: Iterable[Item]) -> AsyncIterator[tuple[Item, Parsed]]:
        """Each item with what it holds, in order."""
        pending: deque[tuple[Item, asyncio.Task[Parsed]]] = deque()
        try:
            for item in items:
                pending.append((item, asyncio.create_task(self._parse(item))))
                if len(pending) > AHEAD:
                    item, task = pending.popleft()
                    yield item, await task
            while pending:
                item, task = pending.popleft()
                yield item, await task
        finally:
            for _, task in pending:
                task.cancel()

    async def _parse(self, item: Item) -> Parsed:
        """A worker that dies takes its neighbours' files with it, so each of those is tried once more, alone."""
        pool, loop = self._pool, asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(pool, parse, item)
        except BrokenExecutor:
            if pool is self._pool:
                self._pool = _new_pool(WORKERS)
        async with self._alone:
            with _new_pool(1) as pool:
                try:
                    return await loop.run_in_executor(pool, parse, item)
                except BrokenExecutor:
                    return Notice.of("moving-crashed")


def parse(item: Item) -> Parsed:
    try:
        data = read_item(item)
        if item.part is Part.AVATAR:
            return read_picture(data)
        if item.part is Part.SETTINGS and (settings := read_settings(read_json(data))):
            return settings
        contents = read_file(data, item.path.name)
        if contents.holds is Holds.BACKUP:
            raise UserError("moving-inner-zip")
        return pack_chat(data) if contents.holds is Holds.CHAT else contents
    except Exception as error:  # One file never sinks a batch.
        return trouble(error)


def read_item(item: Item) -> bytes:
    if item.zipped:
        return _archive(item.file).read(str(item.path), limits.FILE_MEGABYTES)
    if item.file.is_symlink() and SECRETS.fullmatch(item.file.resolve().name):
        raise UserError("moving-secrets")
    limits.check_size(item.file.stat().st_size, limits.FILE_MEGABYTES)
    if not item.file.is_file():  # A pipe or a device might never end.
        raise UserError("file-unknown")
    return item.file.read_bytes()


@functools.lru_cache(maxsize=1)
def _archive(path: Path) -> archives.Archive:
    return archives.Archive(path, archives.BACKUP)


def _new_pool(size: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), initializer=_follow_parent)


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker never outlives it."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    give_way(os.getpid())
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
