"""CHARX: a zip of a V3 card and its assets."""

import itertools
import re

from innkeep.core.formats.archives import Archive, safe_path, write_zip
from innkeep.core.formats.card_files import CARD_IN_ARCHIVE, asset_files, files_beside_card, illustrated
from innkeep.core.formats.card_json import has_card_spec, read_card, v2_card
from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.contents import Contents, Stored
from innkeep.core.formats.decoding import check_nesting, read_json, write_json
from innkeep.core.formats.gallery import unshown_assets
from innkeep.core.formats.loose import mapping, objects, text
from innkeep.core.formats.pictures import PHOTO_SIGNATURES, read_picture
from innkeep.core.store.kinds import Json
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

EMBEDDED = re.compile(r"(?:embedd?ed://|__asset:)/*(.+)", re.IGNORECASE)
ICON_PATH = "assets/icon/images/main.png"


def read_charx(archive: Archive, data: bytes, stem: str) -> Contents:
    body = read_json(archive.read(CARD_IN_ARCHIVE))
    check_nesting(body)
    if not (contents := read_card(mapping(body), stem)):
        raise UserError("file-unknown-json")
    assets = objects(card_fields(body).get("assets"))
    if missing := [path for path in map(_path, assets) if path and path not in archive]:
        contents.repairs.append(Notice.of("file-missing-assets", count=len(missing)))
    contents.unused.extend(unshown_assets(body))
    if "module.risum" in archive:
        contents.unused.append(Notice.of("file-code-kept", fields="module.risum"))
    icon = _path(_icon(assets))
    cover = data if data.startswith(PHOTO_SIGNATURES) else None
    picture = archive.read(icon) if icon in archive else cover
    if len(archive.names) == 1:
        return illustrated(contents, picture)
    if any(each.key == "file-connection-dropped" for each in contents.unused):  # Its card.json still has them.
        data = write_zip(files_beside_card(archive))
    return illustrated(contents, picture, data)


def write_charx(card: Stored, body: Json) -> bytes:
    files = dict(asset_files(card))
    body = body if has_card_spec(body) else v2_card(card_fields(body))
    fields = card_fields(body)
    if body["spec"] != "chara_card_v3":
        fields = {"group_only_greetings": []} | fields
        body = body | {"spec": "chara_card_v3", "spec_version": "3.0", "data": fields}
    assets = objects(fields.get("assets"))
    icon = _icon(assets)
    if card.image and not _shows(files.get(_path(icon)), card.image):
        files.pop(_path(icon), None)
        files[ICON_PATH] = card.image
        fresh = {"type": "icon", "uri": f"embeded://{ICON_PATH}", "name": "main", "ext": "png"}
        body = body | {"data": fields | {"assets": [fresh, *(asset for asset in assets if asset is not icon)]}}
    return write_zip(itertools.chain([(CARD_IN_ARCHIVE, write_json(body))], files.items()))


def embedded_path(uri: str) -> str:
    """Where an asset lies in its card's archive. Empty if it is elsewhere."""
    return (safe_path(match[1]) or "") if (match := EMBEDDED.fullmatch(uri.strip())) else ""


def _icon(assets: list[Json]) -> Json:
    icons = [asset for asset in assets if asset.get("type") == "icon"]
    return next((icon for icon in icons if text(icon.get("name")).lower() == "main"), icons[0] if icons else {})


def _path(asset: Json) -> str:
    return embedded_path(text(asset.get("uri")))


def _shows(icon: bytes | None, image: bytes) -> bool:
    """Whether the card's portrait is still the one that came in its archive."""
    try:
        return icon is not None and read_picture(icon).image == image
    except UserError:
        return False
