"""Zip files, read member by member into memory. Nothing is ever unpacked onto the disk."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import IO, Self

from innkeep.core.formats import limits
from innkeep.errors import UserError

SIGNATURE = b"PK\x03\x04"
MEMBER_SIGNATURE = b"PK\x01\x02"
BLOCK = 1 << 20
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # Python unpacks the others with no bound on memory.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, OverflowError, ValueError)


@dataclass(frozen=True)
class Capacity:
    files: int
    megabytes: int  # Unpacked, all together.


CARD = Capacity(files=20_000, megabytes=limits.FILE_MEGABYTES)
BACKUP = Capacity(files=250_000, megabytes=100_000)


class Archive:
    def __init__(self, source: Path | bytes, capacity: Capacity = CARD) -> None:
        self._file: IO[bytes] = source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
        try:
            self._zip = _open(self._file, capacity)
            paths = [(safe_path(info.filename), info) for info in self._zip.infolist() if not info.is_dir()]
            self._members = {path: info for path, info in paths if path}
            self.unsafe = [info.filename for path, info in paths if not path]  # These cannot be read.
            self.check(capacity)
        except UserError:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __contains__(self, name: str) -> bool:
        return name in self._members

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def check(self, capacity: Capacity) -> None:
        limits.check_count(len(self._members), capacity.files)
        if sum(map(self.size, self._members)) > capacity.megabytes << 20:
            raise UserError("file-unpacks-too-large", limit=capacity.megabytes)

    def read(self, name: str, megabytes: int = limits.TEXT_MEGABYTES) -> bytes:
        if (info := self._members.get(name)) is None:
            raise UserError("file-missing-member", name=name)
        if info.file_size > megabytes << 20:
            raise UserError("file-unpacks-too-large", limit=megabytes)
        if info.compress_type not in METHODS or info.flag_bits & 1:
            raise UserError("file-locked-zip")
        try:
            with self._zip.open(info) as member:
                return member.read(info.file_size + 1)  # With no size, it would inflate whatever the header hid.
        except DAMAGE:
            raise UserError("file-broken-zip") from None


def is_zip(data: bytes) -> bool:
    """Risu puts a JPEG in front of its archives."""
    return data.startswith(SIGNATURE) or (data.startswith(b"\xff\xd8") and zipfile.is_zipfile(io.BytesIO(data)))


def safe_path(name: str) -> str | None:
    """The path with forward slashes, unless it could lead out of its folder on some system."""
    path = PureWindowsPath(name)
    return None if path.anchor or ".." in path.parts or not path.parts else path.as_posix()


def write_zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files:  # Pictures and sounds are compressed already.
            method = zipfile.ZIP_DEFLATED if name.endswith(".json") else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return out.getvalue()


def _open(file: IO[bytes], capacity: Capacity) -> zipfile.ZipFile:
    # ZipFile lists every member as it opens, at ten times their size in the file. So count them first.
    marks = sum(block.count(MEMBER_SIGNATURE) for block in iter(lambda: file.read(BLOCK), b""))
    if marks > 2 * capacity.files:  # Folders have the mark too.
        raise UserError("file-too-many", limit=capacity.files)
    try:
        return zipfile.ZipFile(file)
    except DAMAGE:
        raise UserError("file-broken-zip") from None
