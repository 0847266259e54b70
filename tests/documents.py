"""Lorebooks, presets, scripts and archives of our own making."""

import io
import json
import struct
import zipfile
import zlib

from PIL import Image

from tests.rig import File
from tests.samples import card_json, png

WORLD = {"entries": {"7": {"uid": 7, "key": ["ferry"], "content": "The ferry leaves at dawn.", "odd": [1]}}, "x": None}
PRESET = {
    "temperature": 0.7,
    "prompts": [{"identifier": "main", "role": "system", "content": "Write tersely."}],
    "prompt_order": [{"character_id": 100001, "order": [{"identifier": "main", "enabled": True}]}],
    "from_the_future": {"a": []},
}
SCRIPT = {"scriptName": "Tea", "findRegex": "/ale/g", "replaceString": "tea", "placement": [2], "id": "1"}
PERSONAS = {
    "personas": {"a.png": "Ann", "b.png": "Бора"},
    "persona_descriptions": {"a.png": {"description": "A courier.", "lorebook": "Harbour"}, "b.png": {"odd": 1}},
    "default_persona": "b.png",
}


def encoded(value):
    return json.dumps(value).encode()


def json_file(name, value):
    return File(f"{name}.json", encoded(value))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, bytes) else encoded(content))
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def photo(format="JPEG", **options):
    out = io.BytesIO()
    Image.new("RGB", (30, 45), "plum").save(out, format, **options)
    return out.getvalue()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_ending_in(*chunks):
    """With the chunks after the image data, where SillyTavern puts them."""
    plain = png()
    return plain[:-12] + b"".join(chunks) + plain[-12:]


def charx_files():
    assets = [
        {"type": "emotion", "uri": "embeded://assets/joy.webp", "name": "joy", "ext": "webp"},
        {"type": "icon", "uri": "embeded://assets/face.jpg", "name": "main", "ext": "jpg"},
    ]
    card = card_json(spec="v3", assets=assets, odd=1)
    return {"card.json": card, "assets/face.jpg": photo(), "assets/joy.webp": photo("WEBP"), "x_meta/1.json": b"{}"}
