import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from innkeep.core.formats.gallery import Gallery
from innkeep.core.formats.pictures import fitted

RISU = {
    "emotions": [["Happy", "__asset:0"], "junk"],
    "additionalAssets": [["map", "__asset:1", "map.PNG"], ["song", "__asset:2", "a.mp3"]],
}
GALLERY = Gallery.of(
    {"data": {"first_mes": '<img src="https://a.example/x.png?a&amp;b">', "extensions": {"risuai": RISU}}}
)


def saved(image, kind, **options):
    image.save(out := io.BytesIO(), kind, **options)
    return out.getvalue()


@pytest.mark.parametrize(
    ("text", "uris"),
    [
        ('<img="happy"> {{asset::map}} {{emotion::Happy}}', ["__asset:0", "__asset:1"]),
        ("<IMG class=wide\nSRC=map.png> {{asset::song}}", ["__asset:1"]),
        ('![a](<https://a.example/x.png?a&b> "title")', ["https://a.example/x.png?a&b"]),
        ('<img src="https://a.example/x.png?a&amp;b=more"> ![](file:///etc/passwd)', []),
    ],
)
def test_the_ways_of_calling_for_a_picture(text, uris):
    assert GALLERY.called_for(text) == uris


@given(
    st.lists(
        st.sampled_from(["![", "](", ")", "<img", " src=", '"', ">", "{{img::", "}}", " ", "x", "\n"]), max_size=20
    )
)
def test_text_that_calls_for_no_picture_is_left_alone(pieces):
    text = "".join(pieces)
    assert GALLERY.without_calls(text, GALLERY.called_for(text)) == text.strip()


def test_a_photo_is_turned_upright_and_loses_the_cameras_notes():
    exif = Image.Exif()
    exif.update({274: 6, 271: "A camera"})
    jpeg = fitted(saved(Image.new("RGB", (300, 200)), "JPEG", exif=exif), 15_000)
    assert Image.open(io.BytesIO(jpeg)).size == (100, 150) and b"A camera" not in jpeg


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "grey"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", 255),
        ("I;16", 25_600, "PNG", 100),
        ("CMYK", (0, 0, 0, 155), "JPEG", 100),
        ("L", 100, "GIF", 100),
    ],
)
def test_every_kind_of_pixel_keeps_its_shade(mode, colour, kind, grey):
    image = Image.open(io.BytesIO(fitted(saved(Image.new(mode, (40, 40), colour), kind), 400)))
    assert image.getpixel((5, 5)) == pytest.approx((grey,) * 3, abs=3)


def test_a_thin_picture_gets_margins_within_the_limit():
    width, height = Image.open(io.BytesIO(fitted(saved(Image.new("RGB", (6000, 1)), "PNG"), 8000))).size
    assert width <= 20 * height and width * height <= 8000
