"""Listing the files behind the paths that someone has named. Nothing is parsed yet."""

import os
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from innkeep.core.formats import archives, byaf, card_files
from innkeep.core.text.notices import Notice
from innkeep.core.transfer.layout import SECRETS, Part, is_clutter, part_of, root_of, sort_out
from innkeep.errors import UserError


@dataclass(frozen=True)
class Item:
    """One file, on disk or in a zip."""

    file: Path
    path: PurePosixPath  # Inside `file` if that is a zip, and otherwise its own.
    part: Part = Part.FILE
    zipped: bool = False

    @property
    def label(self) -> str:
        return printable(f"{self.file}: {self.path}" if self.zipped else str(self.file))

    @property
    def root(self) -> str:
        """The same for all the files of one data folder."""
        return f"{self.file if self.zipped else ''}/{root_of(self.path)}"


@dataclass
class Survey:
    items: list[Item] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    failures: list[tuple[str, Notice]] = field(default_factory=list)


def survey(paths: Sequence[Path]) -> Survey:
    found = Survey()
    for path in paths:
        try:
            _add(found, path)
        except (UserError, OSError) as error:
            found.failures.append((printable(str(path)), trouble(error)))
    return found


def trouble(error: Exception) -> Notice:
    """Why a file was not taken. A fault's own text could hold anything, so only its kind is told."""
    if isinstance(error, UserError):
        return Notice(error.key, error.details)
    if isinstance(error, OSError):
        return Notice.of("moving-unreadable", reason=error.strerror or type(error).__name__)
    return Notice.of("moving-fault", reason=type(error).__name__)


def printable(name: str) -> str:
    """A file's name may hold bytes that are no text, which neither a terminal nor the database takes."""
    return name.encode(errors="replace").decode()


def _add(found: Survey, path: Path) -> None:
    whole = PurePosixPath(printable(path.absolute().as_posix()))
    if path.is_dir():
        # Its own name counts, so that a lone `characters` or `chats` folder is known for what it is.
        base = path.resolve()
        files = {printable(f"{base.name}/{name}"): name for name in _walk(base, found)}
        sorting = sort_out(files)
        outer = PurePosixPath(printable(base.parent.as_posix()))
        found.items += [Item(path / files[str(name)], outer / name, part) for name, part in sorting.wanted]
    elif SECRETS.fullmatch(path.name):
        found.left_out.add(path.name)
        return
    elif (names := _library_in_zip(path, found)) is not None:
        sorting = sort_out(names)
        found.items += [Item(path, name, part, zipped=True) for name, part in sorting.wanted]
    else:
        found.items.append(Item(path, whole, part_of(whole)))
        return
    found.left_out |= sorting.left_out
    if not sorting.wanted:
        raise UserError("moving-nothing-inside")


def _walk(base: Path, found: Survey) -> Iterator[str]:
    """People link folders in from other disks, so links are followed, each folder once."""

    def report(error: OSError) -> None:
        found.failures.append((printable(str(error.filename)), trouble(error)))

    seen = set()
    for folder, inner, files in os.walk(base, onerror=report, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            inner.clear()
            continue
        seen.add(real)
        inner[:] = sorted(name for name in inner if not is_clutter(name))
        yield from (Path(folder, name).relative_to(base).as_posix() for name in files)


def _library_in_zip(path: Path, found: Survey) -> list[str] | None:
    """The names in a zip, unless the file is no zip or is one card."""
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return None
    with archives.Archive(path, archives.BACKUP) as archive:
        names = archive.names
        is_byaf = byaf.MANIFEST in archive and any(name.endswith("/character.json") for name in names)
        if is_byaf or card_files.CARD_IN_ARCHIVE in archive:
            return None
        if archive.unsafe:
            found.failures.append((printable(str(path)), Notice.of("file-unsafe-paths", count=len(archive.unsafe))))
        return names
