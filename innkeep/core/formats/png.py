"""Cards inside PNG images, and avatars from them."""

import base64
import io
import warnings

from PIL import Image, ImageOps, PngImagePlugin

from innkeep.errors import UserError

SIGNATURE = b"\x89PNG\r\n\x1a\n"
CARD_CHUNKS = ("ccv3", "chara")  # In order of precedence.
MAX_MEGAPIXELS = 50
AVATAR_SIZE = 128

PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # Pillow's own 1 MiB is less than a large lorebook.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # Our own limit is lower.


def read_png(data: bytes) -> tuple[bytes, bytes]:
    """The card's JSON, and a small square avatar that holds none of the card's text."""
    too_large = UserError("file-image-too-large", limit=MAX_MEGAPIXELS)
    try:
        with PngImagePlugin.PngImageFile(io.BytesIO(data)) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise too_large
            chunks = {key.lower(): value for key, value in image.text.items()}
            avatar = _avatar(image)
    except (OSError, SyntaxError, ValueError):
        raise UserError("file-broken-png") from None
    text = next((chunks[key] for key in CARD_CHUNKS if key in chunks), None)
    if text is None:
        raise UserError("file-png-without-card")
    try:
        return base64.b64decode(text + "=="), avatar
    except ValueError:
        raise UserError("file-broken-png") from None


def _avatar(image: Image.Image) -> bytes:
    # Cards are portraits, with the face in the upper part.
    square = ImageOps.fit(image.convert("RGBA"), (AVATAR_SIZE, AVATAR_SIZE), centering=(0.5, 0.15))
    square.info.clear()
    out = io.BytesIO()
    square.save(out, "PNG")
    return out.getvalue()
