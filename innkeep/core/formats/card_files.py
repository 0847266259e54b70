"""Cards inside pictures: PNG text chunks, and the comment of an old WebP."""

import base64
import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from innkeep.core.formats import archives, limits, png
from innkeep.core.formats.contents import Contents, Stored
from innkeep.core.formats.decoding import read_json, write_json
from innkeep.core.formats.loose import text
from innkeep.core.formats.pictures import blank_portrait, read_picture, user_comment
from innkeep.core.store.kinds import Json, Kind
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

KEYWORDS = ("ccv3", "chara", "naidata")  # In order of precedence. The last is a NovelAI lorebook.
ASSET_PREFIX = "chara-ext-asset_:"
CARD_IN_ARCHIVE = "card.json"
BYTE_LIST = re.compile(rb"\d[\d,]*")


def json_in_png(chunks: list[png.TextChunk]) -> tuple[object, list[Notice]]:
    """The JSON of the best chunk that can be read, and what was unusual about it."""
    firsts = (next((chunk for chunk in chunks if chunk.keyword.lower() == key), None) for key in KEYWORDS)
    failure = None
    for chunk in filter(None, firsts):
        try:
            value = read_json(_decoded(chunk.text()))
        except UserError as error:
            failure = failure or error
            continue
        unusual = {"file-other-chunk": failure is not None, "file-unusual-chunk": chunk.type != b"tEXt"}
        return value, [Notice.of(key) for key, applies in unusual.items() if applies]
    raise failure or UserError("file-png-without-card")


def has_card(data: bytes) -> bool:
    """Whether it is a PNG with a chunk for one. Nothing is decoded."""
    try:
        return data.startswith(png.SIGNATURE) and any(each.keyword.lower() in KEYWORDS for each in png.split(data)[1])
    except UserError:
        return False


def json_in_photo(data: bytes) -> object:
    try:
        comment = user_comment(data)
        if BYTE_LIST.fullmatch(comment):  # TavernAI spelled the bytes out in decimal.
            limits.check_count(comment.count(b","), limits.VALUES)
            comment = bytes(map(int, comment.split(b",")))
        return read_json(_decoded(comment))
    except (UserError, ValueError):
        raise UserError("file-photo") from None


def assets_in_png(chunks: list[png.TextChunk]) -> bytes | None:
    assets = {
        path: chunk
        for chunk in chunks
        if chunk.keyword.lower().startswith(ASSET_PREFIX) and not chunk.compressed  # No tool compresses these.
        if (path := archives.safe_path(chunk.keyword[len(ASSET_PREFIX) :]))
    }
    limits.check_count(len(assets), archives.CARD.files)
    return archives.write_zip((path, _from_base64(chunk.text())) for path, chunk in assets.items()) if assets else None


def illustrated(contents: Contents, picture: bytes | None, assets: bytes | None = None) -> Contents:
    """Give a card its pictures. A damaged portrait is no reason to lose the character."""
    card = contents.documents[0]
    if card.kind is not Kind.CARD:
        return contents
    card = replace(card, assets=assets)
    try:
        if picture is not None:
            read = read_picture(picture)
            card = replace(card, image=read.image, avatar=read.avatar)
    except UserError as error:
        if error.key == "file-image-too-large":
            raise
        contents.repairs.append(Notice.of("file-picture-dropped"))
    return replace(contents, documents=[card])


def write_png(card: Stored, body: Json) -> bytes:
    texts = [("chara", write_json(body, None))]
    if text(body.get("spec")) == "chara_card_v3":  # Older programs look only at `chara`, and only for V2.
        as_v2 = body | {"spec": "chara_card_v2", "spec_version": "2.0"}
        texts = [("chara", write_json(as_v2, None)), ("ccv3", texts[0][1])]
    assets = ((ASSET_PREFIX + path, data) for path, data in asset_files(card))
    chunks = ((keyword, base64.b64encode(data)) for keyword, data in itertools.chain(texts, assets))
    return png.with_text(card.image or blank_portrait(), chunks)


def asset_files(card: Stored) -> Iterator[tuple[str, bytes]]:
    if card.assets:
        with archives.Archive(card.assets) as archive:
            yield from files_beside_card(archive)


def files_beside_card(archive: archives.Archive) -> Iterator[tuple[str, bytes]]:
    for name in archive.names:
        if name != CARD_IN_ARCHIVE:
            with suppress(UserError):  # One that came in damaged must not keep the card from leaving.
                yield name, archive.read(name, limits.FILE_MEGABYTES)


def _decoded(data: bytes) -> bytes:
    return data if data.lstrip().startswith(b"{") else _from_base64(data)


def _from_base64(data: bytes) -> bytes:
    try:
        return base64.b64decode(data + b"==", altchars=b"-_" if b"-" in data or b"_" in data else None)
    except ValueError:
        raise UserError("file-broken-png") from None
