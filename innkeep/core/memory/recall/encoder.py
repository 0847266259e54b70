"""The local embedding model, once it has been fetched."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from innkeep.core.memory.recall.local import GRAPH, PIECES, WORDS

MOST_TOKENS = 256
OPENING, CLOSING, UNKNOWN = 0, 2, 3  # XLM-RoBERTa's ids. Its others are SentencePiece's plus one.


class Encoder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        self._words = np.load(folder / WORDS, mmap_mode="r")
        self._pieces = SentencePieceProcessor(model_proto=(folder / PIECES).read_bytes())

    def encode(self, text: str) -> NDArray[np.float32]:
        """One text at a time: on a processor a batch is no faster, and its texts would sway each other's rounding."""
        ids = [OPENING, *(each + 1 if each else UNKNOWN for each in self._pieces.encode(text)[:MOST_TOKENS]), CLOSING]
        given = {"words": self._words[ids].astype(np.float32)[None], "positions": np.arange(len(ids))[None]}
        return np.array(self._session.run(None, given)[0][0, 0], np.float32)
