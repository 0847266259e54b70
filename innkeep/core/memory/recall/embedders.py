"""Where vectors come from. Recall never waits for an embedder to open, and does without one that fails."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.models import Model
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.recall.config import RecallConfig
from innkeep.core.memory.recall.corpus import Scores
from innkeep.core.memory.recall.local import NAME, NoModel, fetch_model
from innkeep.errors import UserError

RETRY_SECONDS = 900
QUERY_SECONDS = 1.0  # A slower backend is not waited for.
MOST_BYTES = 1000  # Of a text. Servers refuse one that is too long for the model, and 512 tokens is a common limit.

log = logging.getLogger(__name__)


class Embedder(ABC):
    """All chats share it, so it rests only for the model's failures. A payer's refusal is theirs alone."""

    def __init__(self) -> None:
        self.name, self.width = "", 0  # Known once it is open.
        self._resting_until = 0.0
        self._bulk = asyncio.Lock()  # One batch at a time, however many chats want one.

    @property
    def working(self) -> bool:
        return bool(self.width) and time.monotonic() >= self._resting_until

    async def open(self, ticket: Ticket) -> bool:
        if not self.width:
            async with self._bulk:
                if not self.width and time.monotonic() >= self._resting_until:
                    try:
                        name = await self._open()
                        self.width = len((await self._embed(["Hello."], _as_recall(ticket, waiting=False)))[0])
                        self.name = f"{name}/{self.width}"
                    except (NoModel, ModelError) as error:
                        self._rest(error)
        return self.working

    async def query(self, text: str, ticket: Ticket) -> Scores | None:
        if not (text and self.working):
            return None
        try:
            async with asyncio.timeout(QUERY_SECONDS):
                vector: Scores = (await self._checked([text], _as_recall(ticket, waiting=True)))[0]
        except ModelError as error:
            self._rest(error)
            return None
        except (TimeoutError, UserError):
            return None
        return vector / np.float32(np.linalg.norm(vector))

    async def levels(self, texts: Sequence[str], ticket: Ticket) -> list[bytes] | None:
        """Vectors as they are stored."""
        async with self._bulk:
            try:
                vectors = await self._checked(texts, _as_recall(ticket, waiting=False))
            except ModelError as error:
                self._rest(error)
                return None
        return [np.rint(each * 127 / np.abs(each).max()).astype(np.int8).tobytes() for each in vectors]

    async def _checked(self, texts: Sequence[str], ticket: Ticket) -> Sequence[Scores]:
        vectors = await self._embed(texts, ticket)
        if not all(len(each) == self.width and np.isfinite(each).all() and each.any() for each in vectors):
            raise ModelError("model-not-an-api")
        return vectors

    def _rest(self, error: NoModel | ModelError) -> None:
        self._resting_until = time.monotonic() + RETRY_SECONDS
        trouble = f"the backend gave no embeddings ({error.key})" if isinstance(error, ModelError) else error
        log.warning("Recall goes by words and names alone for now, because %s.", trouble)

    @abstractmethod
    async def _open(self) -> str:
        """The model's name."""

    @abstractmethod
    async def _embed(self, texts: Sequence[str], ticket: Ticket) -> Sequence[Scores]: ...


def _as_recall(ticket: Ticket, *, waiting: bool) -> Ticket:
    return replace(ticket, purpose="recall", waiting=waiting)


class Local(Embedder):
    async def _open(self) -> str:
        folder = await fetch_model()

        def load() -> None:
            from innkeep.core.memory.recall.encoder import Encoder

            self._encoder = Encoder(folder)

        try:
            await asyncio.to_thread(load)
        except Exception:  # ONNX Runtime's errors have no base class of their own.
            raise NoModel(f"{folder} cannot be read; delete it to have it fetched again") from None
        return NAME

    async def _embed(self, texts: Sequence[str], ticket: Ticket) -> Sequence[Scores]:
        return await asyncio.to_thread(lambda: [*map(self._encoder.encode, texts)])


class Remote(Embedder):
    def __init__(self, model: Model, chosen: str) -> None:
        super().__init__()
        self._model, self._chosen = model, chosen

    async def _open(self) -> str:
        return self._chosen or self._model.connection.model or self._model.name

    async def _embed(self, texts: Sequence[str], ticket: Ticket) -> Sequence[Scores]:
        cut = [text.encode()[:MOST_BYTES].decode(errors="ignore") for text in texts]
        return [np.array(each, np.float32) for each in await self._model.embed(cut, ticket, self._chosen)]


def make_embedder(config: RecallConfig, models: Mapping[str, Model]) -> Embedder | None:
    if config.embeddings == "backend":
        return Remote(models[config.connection], config.model)
    return Local() if config.embeddings == "local" else None
