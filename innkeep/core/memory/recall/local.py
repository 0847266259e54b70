"""Fetching the local embedding model. It is done in a process of its own, which can be stopped and frees its memory."""

import asyncio
import importlib.util
import logging
import shutil
import subprocess
import sys
from pathlib import Path

from innkeep.core.llm.embedded.catalogue import models_folder

NAME = "granite-embedding-107m-multilingual"
REPOSITORY = f"ibm-granite/{NAME}"
GRAPH, WORDS, PIECES = "encoder.onnx", "words.npy", "sentencepiece.bpe.model"
EXTRA = ("huggingface_hub", "ml_dtypes", "onnx", "onnxruntime", "safetensors", "sentencepiece")

log = logging.getLogger(__name__)


class NoModel(Exception):
    """Why, for the operator's log."""


async def fetch_model() -> Path:
    if not all(map(importlib.util.find_spec, EXTRA)):
        raise NoModel("the `recall` extra is not installed")
    folder = models_folder() / NAME
    if not folder.exists():
        log.info("Downloading %s for recall. It is about 220 MB, and is fetched once.", REPOSITORY)
        quiet = subprocess.DEVNULL
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, folder, stdin=quiet, stdout=quiet, stderr=quiet
        )
        try:
            await process.wait()
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
        if not folder.exists():
            raise NoModel(f"{REPOSITORY} could not be downloaded from Hugging Face")
    return folder


def _download(folder: Path) -> None:
    """An interrupted download leaves no folder that looks finished."""
    from filelock import FileLock
    from huggingface_hub import hf_hub_download

    from innkeep.core.memory.recall.convert import write_encoder

    work = folder.with_suffix(".download")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            (made := work / "made").mkdir(parents=True, exist_ok=True)
            for name in ("config.json", PIECES, "model.safetensors"):
                hf_hub_download(REPOSITORY, name, local_dir=work)
            write_encoder(work, made / GRAPH, made / WORDS)
            shutil.copy(work / PIECES, made)
            made.replace(folder)
            shutil.rmtree(work)


if __name__ == "__main__":
    _download(Path(sys.argv[1]))
