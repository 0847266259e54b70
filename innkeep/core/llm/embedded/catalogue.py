"""The embedded models that have a short name, and fetching them."""

import importlib.util
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from innkeep.errors import UserError


def models_folder() -> Path:
    return user_cache_path("innkeep", appauthor=False) / "models"


@dataclass(frozen=True)
class Download:
    title: str
    repository: str
    file: str
    gigabytes: float
    convert: bool = False  # The repository has safetensors only, so the file is made here.

    @property
    def path(self) -> Path:
        return models_folder() / self.file


def _smol(size: str, gigabytes: float) -> Download:
    name = f"SmolLM2-{size}-Instruct"
    return Download(f"SmolLM2 {size}", f"HuggingFaceTB/{name}", f"{name}-Q8_0.gguf", gigabytes, convert=True)


BETTER, SMALL = "qwen3-4b", "smollm2-360m"
DOWNLOADS = {
    BETTER: Download("Qwen3 4B", "unsloth/Qwen3-4B-Instruct-2507-GGUF", "Qwen3-4B-Instruct-2507-Q4_K_M.gguf", 2.5),
    SMALL: _smol("360M", 0.7),
    "smollm2-135m": _smol("135M", 0.3),
}


def require_extra() -> None:
    if not importlib.util.find_spec("xllamacpp"):
        raise UserError("model-embedded-missing")


def fetch(download: Download) -> Path:
    """The model's GGUF file, downloaded with a progress bar unless it is here already. Blocks."""
    if download.path.exists():
        return download.path
    from innkeep.core.llm.embedded.hub import download_model  # Needs the extra, and is slow to import.

    download_model(download.repository, download.path, convert=download.convert)
    return download.path
