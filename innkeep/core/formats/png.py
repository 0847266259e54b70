"""The text chunks of a PNG, taken out and put in without touching its pixels."""

import io
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from innkeep.core.formats import limits
from innkeep.errors import UserError

SIGNATURE = b"\x89PNG\r\n\x1a\n"
TEXT_TYPES = (b"tEXt", b"zTXt", b"iTXt")
END = b"\0\0\0\0IEND\xaeB`\x82"


@dataclass(frozen=True)
class TextChunk:
    type: bytes
    keyword: str
    rest: bytes

    @property
    def compressed(self) -> bool:
        return self.type == b"zTXt" or (self.type == b"iTXt" and self.rest.startswith(b"\1"))

    def text(self) -> bytes:
        data = self.rest
        if self.type == b"zTXt":
            data = data[1:]
        elif self.type == b"iTXt":
            data = data[2:].split(b"\0", 2)[-1]  # After two flags, a language and a translated keyword.
        return _inflate(data) if self.compressed else data


def split(data: bytes) -> tuple[bytes, list[TextChunk]]:
    """The picture with no text in it, and its text chunks in their order."""
    picture: list[bytes | memoryview] = [SIGNATURE]
    texts = []
    for kind, chunk in _chunks(data):
        if kind in TEXT_TYPES:
            keyword, _, rest = bytes(chunk[8:-4]).partition(b"\0")
            texts.append(TextChunk(kind, keyword.decode(errors="replace"), rest))
        elif kind != b"eXIf":
            picture.append(chunk)
    return b"".join([*picture, END]), texts


def with_text(image: bytes, texts: Iterable[tuple[str, bytes]]) -> bytes:
    """The picture with these text chunks and no others."""
    out = io.BytesIO()
    out.write(split(image)[0].removesuffix(END))
    for keyword, text in texts:
        head = b"tEXt" + keyword.encode() + b"\0"
        length, checksum = len(head) - 4 + len(text), zlib.crc32(text, zlib.crc32(head))
        out.writelines([length.to_bytes(4), head, text, checksum.to_bytes(4)])
    out.write(END)
    return out.getvalue()


def pixels(data: bytes) -> int:
    return int.from_bytes(data[16:20]) * int.from_bytes(data[20:24])


def _chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    view, start = memoryview(data), len(SIGNATURE)
    for _ in range(limits.PNG_CHUNKS):
        kind, end = data[start + 4 : start + 8], start + 12 + int.from_bytes(view[start : start + 4])
        if kind == b"IEND" or start == len(data):
            return
        if end > len(data):
            raise UserError("file-broken-png")
        yield kind, view[start:end]
        start = end
    raise UserError("file-too-many", limit=limits.PNG_CHUNKS)


def _inflate(data: bytes) -> bytes:
    try:
        text = zlib.decompressobj().decompress(data, (limits.TEXT_MEGABYTES << 20) + 1)
    except zlib.error:
        raise UserError("file-broken-png") from None
    if len(text) > limits.TEXT_MEGABYTES << 20:
        raise UserError("file-unpacks-too-large", limit=limits.TEXT_MEGABYTES)
    return text
