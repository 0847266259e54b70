"""What a file holds, judged by its content and never by its name. Pure and slow: keep it off the event loop."""

import codecs
import json
import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from innkeep.core.formats import archives, byaf, card_files, limits, png
from innkeep.core.formats.card_json import has_card_spec, read_card
from innkeep.core.formats.charx import read_charx
from innkeep.core.formats.chatlog import is_chat
from innkeep.core.formats.contents import Contents, Found, Holds
from innkeep.core.formats.decoding import check_nesting, read_json, read_yaml
from innkeep.core.formats.gallery import unshown_assets
from innkeep.core.formats.loose import mapping, name_in
from innkeep.core.formats.lorebook_files import read_lorebook
from innkeep.core.formats.memory_schemas import read_schema
from innkeep.core.formats.persona_files import read_personas
from innkeep.core.formats.pictures import PHOTO_SIGNATURES
from innkeep.core.formats.preset_files import read_preset, read_scripts
from innkeep.core.formats.workflow_files import read_workflow
from innkeep.core.store.kinds import Json, Kind
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

HEAD_BYTES = 1 << 20
LIGHT_BYTES = 512 << 10
LIGHT_YAML_BYTES = 32 << 10
LIGHT_PNG_BYTES = 8 << 20
LIGHT_PIXELS = 8_000_000
YAML_FIELD = re.compile(r"""^["']?(?:name|char_name|spec|context|greeting)["']?:""", re.MULTILINE)
JSON_LINE = re.compile(r'^\[?\s{0,20}\{\s{0,20}"', re.MULTILINE)
BACKUP_FOLDERS = {"characters", "worlds", "chats", "group chats", "OpenAI Settings", "TextGen Settings"}
SUFFIX = re.compile(r"(\.card|\.preset)?\.[a-z]\w{1,8}$", re.IGNORECASE)


def read_file(data: bytes, file_name: str) -> Contents:
    """Raises UserError for a file that is damaged, too large or of no known kind."""
    limits.check_size(len(data), limits.FILE_MEGABYTES)
    return _sourced(_read(data, stem_of(file_name)), file_name)


def is_light(data: bytes) -> bool:
    """Whether reading it takes little memory, and holds the interpreter for no more than a few milliseconds."""
    if not data.startswith(png.SIGNATURE):
        is_json = data[:64].removeprefix(codecs.BOM_UTF8).lstrip().startswith((b"{", b"["))
        is_text = not data.startswith((archives.SIGNATURE, *PHOTO_SIGNATURES))
        return is_text and len(data) < (LIGHT_BYTES if is_json else LIGHT_YAML_BYTES)
    if len(data) > LIGHT_PNG_BYTES or png.pixels(data) > LIGHT_PIXELS:
        return False
    chunks = png.split(data)[1]
    return sum(len(chunk.rest) for chunk in chunks) < LIGHT_BYTES and not any(chunk.compressed for chunk in chunks)


def stem_of(file_name: str) -> str:
    return SUFFIX.sub("", PureWindowsPath(file_name).name).strip() or "Untitled"


def _read(data: bytes, stem: str) -> Contents:
    if data.startswith(png.SIGNATURE):
        return _read_png(data, stem)
    if archives.is_zip(data):
        return _read_zip(data, stem)
    if data.startswith(PHOTO_SIGNATURES):
        contents = card_files.illustrated(_recognise(card_files.json_in_photo(data), stem), data)
        return _inside("webp", contents)
    try:
        return _read_text(data, stem)
    except UserError:
        if not is_chat(data):
            raise
    return Contents("jsonl", holds=Holds.CHAT)


def _read_text(data: bytes, stem: str) -> Contents:
    head = data[:HEAD_BYTES].decode(json.detect_encoding(data), "ignore")
    if head.lstrip().startswith(("{", "[")):
        return _recognise(read_json(data), stem)
    if YAML_FIELD.search(head.lstrip()):
        return _inside("yaml", _recognise(read_yaml(data), stem))
    if json_start := JSON_LINE.search(head):
        raise UserError("file-before-json", line=head.count("\n", 0, json_start.start()) + 1)
    raise UserError("file-unknown" if head.strip() else "file-empty")


def _read_png(data: bytes, stem: str) -> Contents:
    picture, chunks = png.split(data)
    value, repairs = card_files.json_in_png(chunks)
    contents = _recognise(value, stem)
    contents.repairs.extend(repairs)
    if assets := card_files.assets_in_png(chunks):
        contents.unused.extend(unshown_assets(contents.documents[0].body))
    return _inside("png", card_files.illustrated(contents, picture, assets))


def _read_zip(data: bytes, stem: str) -> Contents:
    with archives.Archive(data, archives.BACKUP) as archive:
        if card_files.CARD_IN_ARCHIVE in archive:
            archive.check(archives.CARD)
            contents = _inside("charx", read_charx(archive, data, stem))
        elif byaf.MANIFEST in archive:
            archive.check(archives.CARD)
            contents = byaf.read_byaf(archive, stem)
        elif any(BACKUP_FOLDERS.intersection(name.split("/")[:-1]) for name in archive.names):
            contents = Contents("zip", holds=Holds.BACKUP)
        else:
            raise UserError("file-unknown-zip")
        if archive.unsafe:
            contents.repairs.append(Notice.of("file-unsafe-paths", count=len(archive.unsafe)))
        return contents


def _recognise(value: Any, stem: str) -> Contents:
    check_nesting(value)
    scripts = value if isinstance(value, list) else [value]
    if scripts and all("findRegex" in mapping(script) for script in scripts):
        return read_scripts(scripts, stem)
    if schema := read_schema(value, stem):
        return schema
    body = mapping(value)
    if has_card_spec(body) or "first_mes" in body or "char_name" in body:
        readers = [read_card]
    else:
        readers = [read_workflow, read_lorebook, read_preset, _read_people, read_card]
    for read in readers:
        if contents := read(body, stem):
            return contents
    raise UserError("file-unknown-json")


def _read_people(body: Json, stem: str) -> Contents | None:
    if mapping(body.get("personas")):
        return read_personas(body)
    if isinstance(body.get("members"), list) and not body.keys().isdisjoint(
        ("chats", "chat_id", "activation_strategy")
    ):
        name = name_in(body)
        return Contents("json", [Found(Kind.GROUP, name or stem, body, own_name=name)])
    return None


def _inside(container: str, contents: Contents) -> Contents:
    return replace(contents, format=f"{container} {contents.format}")


def _sourced(contents: Contents, file_name: str) -> Contents:
    source = {"file": PureWindowsPath(file_name).name}
    return replace(contents, documents=[replace(each, source=source | each.source) for each in contents.documents])
