"""Pictures and sounds: those that come with a person's message, and those that the bot posts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath

from innkeep.adapters.commands import Attachment

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif")
SOUND_SUFFIXES = (".ogg", ".mp3", ".m4a", ".wav", ".flac")
DOCUMENT_SUFFIXES = (".json", ".jsonl", ".yaml", ".yml", ".charx", ".byaf")


@dataclass(frozen=True)
class Enclosures:
    """What a message holds beside its text. Nothing is downloaded until it is read."""

    pictures: tuple[Attachment, ...] = ()
    recording: Attachment | None = None  # A voice message. Music is no message, and is left out.

    def __bool__(self) -> bool:
        return bool(self.pictures or self.recording)


@dataclass(frozen=True)
class Picture:
    jpeg: bytes = field(repr=False)


@dataclass(frozen=True)
class VoiceNote:
    opus: bytes = field(repr=False)  # In Ogg.
    seconds: float


Media = Picture | VoiceNote


def pictures_among(files: Iterable[Attachment]) -> tuple[Attachment, ...]:
    return named_like(files, *PICTURE_SUFFIXES)


def documents_among(files: Iterable[Attachment]) -> tuple[Attachment, ...]:
    return named_like(files, *DOCUMENT_SUFFIXES)


def named_like(files: Iterable[Attachment], *suffixes: str) -> tuple[Attachment, ...]:
    return tuple(file for file in files if PurePath(file.name).suffix.lower() in suffixes)


def as_file(media: Media) -> tuple[str, bytes]:
    return ("picture.jpg", media.jpeg) if isinstance(media, Picture) else ("voice.ogg", media.opus)
