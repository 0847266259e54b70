"""Small real pictures and sounds, and the checks that services make of them."""

import io
import math
import struct
import wave

import av
from PIL import Image, UnidentifiedImageError

from tests.rig.base import File, Refusal, require

RATE = 22_050


def picture(name="cat.png", size=(64, 48), colour="orange") -> File:
    out = io.BytesIO()
    Image.new("RGB", size, colour).save(out, Image.registered_extensions()[name[name.rindex(".") :]])
    return File(name, out.getvalue())


def wav(seconds=0.5) -> bytes:
    out = io.BytesIO()
    with wave.open(out, "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        sound.writeframes(b"".join(struct.pack("<h", int(8000 * math.sin(n / 8))) for n in range(int(RATE * seconds))))
    return out.getvalue()


def encoded(container, codec, seconds=0.5) -> bytes:
    out = io.BytesIO()
    with av.open(out, "w", format=container) as target, av.open(io.BytesIO(wav(seconds))) as source:
        stream = target.add_stream(codec, rate=48_000, layout="mono")
        for frame in [*source.decode(audio=0), None]:
            target.mux(stream.encode(frame))
    return out.getvalue()


def sound_of(data: bytes) -> tuple[str, str, float]:
    """Its container, its codec and its seconds, found by decoding all of it."""
    try:
        with av.open(io.BytesIO(data)) as source:
            seconds = sum(frame.samples / frame.sample_rate for frame in source.decode(audio=0))
            return source.format.name, source.streams.audio[0].codec.canonical_name, seconds
    except (av.FFmpegError, IndexError):
        raise Refusal("not_audio", "the file is no sound") from None


def check_voice(file: File) -> None:
    container, codec, _ = sound_of(file.data)
    playable = (container, codec) in (("ogg", "opus"), ("mp3", "mp3")) or "m4a" in container
    require(playable, "voice_format", "a voice message must be Ogg Opus, MP3 or M4A")


def check_photo(file: File) -> None:
    try:
        sides = Image.open(io.BytesIO(file.data)).size
    except UnidentifiedImageError:
        raise Refusal("not_a_photo", "IMAGE_PROCESS_FAILED") from None
    require(sum(sides) <= 10_000 and max(sides) <= 20 * min(sides), "photo_size", "PHOTO_INVALID_DIMENSIONS")
