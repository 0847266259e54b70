"""Downloading from Hugging Face. An interrupted download leaves no file that looks finished."""

import shutil
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.utils import logging as hub_logging

from innkeep.core.llm.embedded.convert import CHECKPOINT_FILES, write_gguf
from innkeep.errors import UserError


def download_model(repository: str, target: Path, *, convert: bool) -> None:
    hub_logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    folder = target.with_suffix(".download")
    try:
        for name in CHECKPOINT_FILES if convert else [target.name]:
            hf_hub_download(repository, name, local_dir=folder)
    except Exception as error:  # The hub raises its own errors, its HTTP client's and the system's.
        raise UserError("model-download-failed", repository=repository, reason=type(error).__name__) from None
    if convert:
        write_gguf(folder, folder / target.name)
    (folder / target.name).replace(target)
    shutil.rmtree(folder)
