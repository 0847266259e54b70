"""The embedded voice. Piper is GPL, so it is an optional program that Innkeep runs and never imports."""

import asyncio
import importlib.util
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

from innkeep.core.speech.config import SpeechConfig
from innkeep.core.speech.engines import Engine, Voices
from innkeep.core.text.languages import Language
from innkeep.errors import UserError
from innkeep.priority import give_way

REPOSITORY = "rhasspy/piper-voices"
USUAL_VOICE = "en_US-ljspeech-medium"  # Trained on recordings in the public domain.
HUB_NAME = re.compile(r"([a-z]+)_([A-Z]+)-(\w+)-(\w+)")


class Piper(Engine):
    passage = 5000

    def __init__(self, config: SpeechConfig, folder: Path) -> None:
        self._config, self._folder = config, folder

    async def voices(self) -> Voices:
        return {name: name for name in self._config.voices or [USUAL_VOICE]}

    async def speak(self, text: str, voice: str, language: Language) -> bytes:
        model = await asyncio.to_thread(self._model, voice)
        with tempfile.TemporaryDirectory() as folder:
            clip = Path(folder, "clip.wav")
            await self._run(text, f"--model={model}", f"--output-file={clip}", "--sentence-silence=0.2")
            return await asyncio.to_thread(clip.read_bytes)

    async def aclose(self) -> None:
        """Nothing outlives a call."""

    async def _run(self, text: str, *options: str) -> None:
        command = (sys.executable, "-P", "-X", "utf8", "-m", "piper", *options)
        # Its own session keeps it clear of the Ctrl+C that stops a reply in the terminal.
        child = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
        )
        give_way(child.pid)
        try:
            async with asyncio.timeout(self._config.seconds):
                await child.communicate(text.encode())
        except TimeoutError:
            raise UserError("service-slow", service="Piper", seconds=round(self._config.seconds)) from None
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()
        if child.returncode:
            raise UserError("voice-piper-failed")

    def _model(self, voice: str) -> Path:
        """The voice's file: one that the operator has put in the folder, or else the hub's, downloaded once."""
        if not importlib.util.find_spec("piper"):
            raise UserError("voice-piper-missing")
        if (own := self._folder / f"{voice}.onnx").is_file():
            return own
        if not (parts := HUB_NAME.fullmatch(voice)):
            raise UserError("voice-piper-unknown", name=voice)
        name = "{0}/{0}_{1}/{2}/{3}/".format(*parts.groups()) + f"{voice}.onnx"
        if not (self._folder / name).is_file():
            _download([f"{name}.json", name], self._folder, voice)
        return self._folder / name


def _download(names: list[str], folder: Path, voice: str) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    try:
        for name in names:
            hf_hub_download(REPOSITORY, name, local_dir=folder)
    except Exception as error:  # The hub raises its own errors, its HTTP client's and the system's.
        raise UserError("voice-piper-download", name=voice, reason=type(error).__name__) from None
