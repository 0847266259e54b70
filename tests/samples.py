"""Files of our own making."""

import base64
import io
import json

from PIL import Image, PngImagePlugin

from tests.rig import File

GREETING = "Welcome in"


def card_json(name="Mira", spec="v2", **fields):
    data = {"name": name, "description": f"{name} keeps an inn.", "first_mes": GREETING} | fields
    return data if spec == "v1" else {"spec": f"chara_card_{spec}", "spec_version": f"{spec[1]}.0", "data": data}


def card(name="Mira", **fields):
    return File("card.json", json.dumps(card_json(name, **fields)).encode())


def book(*entries):
    return {"entries": [{"enabled": True, "insertion_order": 100} | entry for entry in entries]}


def png(size=(40, 60), compress=False, **chunks):
    info, out = PngImagePlugin.PngInfo(), io.BytesIO()
    for key, body in chunks.items():
        info.add_text(key, base64.b64encode(json.dumps(body).encode()).decode(), zip=compress)
    Image.new("RGB", size, "teal").save(out, "PNG", pnginfo=info)
    return out.getvalue()


def png_card(name="Mira", **fields):
    return File("card.png", png(chara=card_json(name, **fields)))
