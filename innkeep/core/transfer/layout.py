"""A SillyTavern data folder: what is where in one, and what its files are called."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import PurePosixPath

from innkeep.core.formats.loose import text
from innkeep.core.formats.reading import stem_of
from innkeep.core.library.documents import MAX_NAME, fold
from innkeep.core.store.tables import Chat, Document, Kind

SETTINGS, CHATS, GROUP_CHATS, AVATARS = "settings.json", "chats", "group chats", "User Avatars"
CHAT_PRESETS = "OpenAI Settings"
PRESET_FOLDERS = (CHAT_PRESETS, "TextGen Settings", "KoboldAI Settings", "NovelAI Settings")
FOLDERS = {
    Kind.CARD: "characters",
    Kind.LOREBOOK: "worlds",
    Kind.PRESET: "TextGen Settings",
    Kind.INSTRUCT: "instruct",
    Kind.CONTEXT: "context",
    Kind.SYSPROMPT: "sysprompt",
    Kind.REASONING: "reasoning",
    Kind.GROUP: "groups",
    Kind.WORKFLOW: "workflows",
    Kind.SCHEMA: "memory schemas",
}
KNOWN_FOLDERS = {*FOLDERS.values(), *PRESET_FOLDERS, CHATS, GROUP_CHATS, AVATARS}
OTHER_PARTS = {  # Of a data folder. Innkeep has no use for them.
    *("assets", "backgrounds", "backups", "extensions", "movingUI", "QuickReplies", "themes", "thumbnails", "user"),
    *("vectors", "content.log", "image-metadata.json", "manifest.json", "stats.json"),
}
SUFFIXES = {".png", ".json", ".jsonl", ".charx", ".byaf", ".yaml", ".yml", ".webp", ".jpg", ".jpeg", ".lorebook"}
SUFFIXES |= {".settings"}
SECRETS = re.compile(r"secrets(_migration_\d+)?\.json(\..*)?", re.IGNORECASE)
SIDECAR = re.compile(r"\.(luker-)?state\..+\.json$")  # Where Luker's extensions keep what they have worked out.
MEMORY = re.compile(r"\.luker-state\.memory_graph(__floor_log)?\.json$")  # One of those, after its chat's name.
FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
NAME_BYTES = 220


class Part(Enum):
    FILE = auto()  # Its content tells what it is.
    SETTINGS = auto()
    AVATAR = auto()
    MEMORY = auto()


@dataclass
class Sorting:
    wanted: list[tuple[PurePosixPath, Part]] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)  # Names of folders, and patterns of files.


def sort_out(names: Iterable[str]) -> Sorting:
    """Choose from the files of a folder or a zip, which may have data folders at any depth."""
    paths = [path for path in sorted(map(PurePosixPath, names)) if not any(map(is_clutter, path.parts))]
    roots = {root_of(path) for path in paths if path.name == SETTINGS or KNOWN_FOLDERS.intersection(path.parts)}
    programs = {path.parent for path in paths if path.name == "server.js"}
    card_folders = {path.parent for path in paths if path.parent.name == FOLDERS[Kind.CARD] and path.suffix == ".png"}
    sprites = {path.parent for path in paths if not card_folders.isdisjoint(path.parents[1:])}
    sorting = Sorting()
    for path in paths:
        if any(path.is_relative_to(each) and not _is_data(path.relative_to(each)) for each in programs):
            continue
        if reason := _unwanted(path, roots, sprites):
            sorting.left_out.add(reason)
        else:
            sorting.wanted.append((path, part_of(path)))
    return sorting


def is_clutter(name: str) -> bool:
    """What systems and tools leave about. A card's name may start with a dot too, so those are listed."""
    return name.startswith("._") or name in (".git", ".DS_Store", "__MACOSX", "node_modules", "_storage", "_cache")


def part_of(path: PurePosixPath) -> Part:
    if path.parent.name == AVATARS:
        return Part.AVATAR
    if MEMORY.search(path.name):
        return Part.MEMORY
    return Part.SETTINGS if path.name == SETTINGS and path.parent.name not in KNOWN_FOLDERS else Part.FILE


def root_of(path: PurePosixPath) -> PurePosixPath:
    """The data folder that a file is in, or else its own folder."""
    if path.parent.parent.name == CHATS and (path.suffix == ".jsonl" or MEMORY.search(path.name)):
        return path.parent.parent.parent
    return next((folder.parent for folder in path.parents[:2] if folder.name in KNOWN_FOLDERS), path.parent)


def stem_in_tavern(document: Document) -> str:
    """The name of its file, which is how other files refer to it. A rename changes all but a card's and a group's."""
    file = text(document.source.get("file"))
    stem = PurePosixPath(file).stem if document.kind is Kind.CARD else stem_of(file)
    if document.kind is Kind.CARD:
        keeps = file.endswith(".png")
    else:
        keeps = document.kind is Kind.GROUP or not document.revision or document.folded_name == fold(stem[:MAX_NAME])
    return safe_stem(stem if file and keeps else document.name)


def name_in_tavern(document: Document) -> str:
    return stem_in_tavern(document) + (".png" if document.kind is Kind.CARD else "")


def chat_stem(chat: Chat) -> str:
    return safe_stem(stem_of(chat.source["file"]) if "file" in chat.source else f"{chat.title} - {chat.id}")


def safe_stem(name: str) -> str:
    """A name that every system takes, and that leads into no other folder."""
    stem = FORBIDDEN.sub("_", name).encode()[:NAME_BYTES].decode(errors="ignore").rstrip(". ") or "Untitled"
    return f"_{stem}" if DEVICE.match(stem) or is_clutter(stem) else stem


def _is_data(path: PurePosixPath) -> bool:
    """In the program's own folder. Early versions kept the library among their web pages."""
    top, *rest = path.parts
    if top == "public":
        return bool(rest) and rest[0] in (*KNOWN_FOLDERS, SETTINGS)
    return top == "data" and len(rest) > 1 and not rest[0].startswith("_")


def _unwanted(path: PurePosixPath, roots: set[PurePosixPath], sprites: set[PurePosixPath]) -> str | None:
    if SECRETS.fullmatch(path.name) and path.parent.name != FOLDERS[Kind.LOREBOOK]:
        return path.name
    for each in (*reversed(path.parents), path):
        if each.name in OTHER_PARTS and each.parent in roots:
            return each.name
        if each in sprites:
            return "characters/*/"
    if SIDECAR.search(path.name) and not MEMORY.search(path.name):
        return "*state.*.json"
    wanted = path.suffix.lower() in SUFFIXES or path.parent.name == AVATARS
    return None if wanted else f"*{path.suffix}" if path.suffix else path.name
