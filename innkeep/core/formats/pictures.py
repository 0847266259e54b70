"""Portraits, the avatars cut from them, and the pictures that a story shows."""

import functools
import io
import math
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from PIL import ExifTags, Image, ImageOps

from innkeep.core.formats import limits, png
from innkeep.errors import UserError

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF")
PHOTO_SIGNATURES = (b"\xff\xd8\xff", b"RIFF", b"GIF8")
AVATAR_SIZE = 128
SAMPLES = 4  # Along each side of an avatar's pixel.
LONGEST_SIDE = 2048  # Of a picture that has to be converted to PNG.
CONVERTED_MEGAPIXELS = 20  # The WebP and AVIF decoders hold several copies of the pixels.
PICTURE_MEGABYTES = 20  # The most that Telegram lets a bot download.
WIDEST = 20  # Telegram refuses a photo with one side more than this many times the other.

warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # Our own limit is lower.


@dataclass(frozen=True)
class Picture:
    """Two PNGs that hold no text, so no card and no camera's notes."""

    image: bytes = field(repr=False)
    avatar: bytes = field(repr=False)


def read_picture(data: bytes) -> Picture:
    if data.startswith(png.SIGNATURE):
        data = png.split(data)[0]
    with _opened(data) as image:
        if image.format == "PNG":
            return Picture(data, _avatar(image))
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        upright = ImageOps.exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
        return Picture(_as_png(upright), _avatar(upright))


def fitted(data: bytes, pixels: int) -> bytes:
    """An upright JPEG of at most so many pixels, on white, with none of a camera's notes."""
    with _opened(data) as image:
        area = max(image.width * image.height, max(image.size) ** 2 / WIDEST)  # A thin one gets margins.
        scale = min(math.sqrt(pixels / area), LONGEST_SIDE / max(image.size))
        if image.mode == "I;16":  # Pillow would turn all but its darkest greys to white.
            image = image.point(lambda grey: grey / 256).convert("L")
        image.thumbnail((max(image.width * scale, 1), max(image.height * scale, 1)))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    least = math.ceil(max(upright.size) / WIDEST)
    paper = Image.new("RGB", (max(upright.width, least), max(upright.height, least)), "white")
    paper.paste(upright, ((paper.width - upright.width) // 2, (paper.height - upright.height) // 2), upright)
    paper.save(out := io.BytesIO(), "JPEG", quality=85)
    return out.getvalue()


def pixels_in(data: bytes) -> int:
    with _opened(data) as image:
        return image.width * image.height


def user_comment(data: bytes) -> bytes:
    """Where WebP cards keep their text."""
    with _opened(data) as image:
        exif, tag = image.getexif(), ExifTags.Base.UserComment
        comment = exif.get_ifd(ExifTags.IFD.Exif).get(tag) or exif.get(tag) or b""
    raw = comment if isinstance(comment, bytes) else str(comment).encode()
    return raw.removeprefix(b"ASCII\0\0\0").strip(b"\0")


@functools.cache
def blank_portrait() -> bytes:
    return _as_png(Image.new("RGB", (400, 600), "slategray"))


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            limit = limits.MEGAPIXELS if image.format in ("PNG", "JPEG") else CONVERTED_MEGAPIXELS
            if image.width * image.height > limit * 1_000_000 or max(image.size) > limits.PIXELS_A_SIDE:
                raise UserError("file-image-too-large", limit=limit)
            yield image
    except Image.DecompressionBombError:
        raise UserError("file-image-too-large", limit=limits.MEGAPIXELS) from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error):
        raise UserError("file-broken-picture") from None


def _avatar(image: Image.Image) -> bytes:
    # Cards are portraits, with the face in the upper part. Sampling first spares a copy of the full picture.
    side = AVATAR_SIZE * SAMPLES
    square = ImageOps.fit(image, (side, side), Image.Resampling.NEAREST, centering=(0.5, 0.15))
    return _as_png(square.convert("RGBA" if square.has_transparency_data else "RGB").reduce(SAMPLES))


def _as_png(image: Image.Image) -> bytes:
    image.info.clear()
    out = io.BytesIO()
    image.save(out, "PNG", compress_level=3)
    return out.getvalue()
