"""Whatever an engine returns, as one voice note: mono Ogg Opus, which both platforms play in place."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field

from innkeep.errors import UserError

RATE, BITS_A_SECOND = 48_000, 32_000
CONTAINERS = {"format_whitelist": "wav,mp3,ogg,flac"}  # FFmpeg also reads playlists, and would open what they name.


@dataclass(frozen=True)
class Note:
    data: bytes = field(repr=False)
    seconds: float


def voice_note(clips: Sequence[bytes]) -> Note:
    """The clips, one after another. Call it in a thread."""
    import av  # It maps FFmpeg, which most processes never need.

    out, samples = io.BytesIO(), 0
    try:
        with av.open(out, "w", format="ogg") as note:
            stream = note.add_stream("libopus", rate=RATE, layout="mono", bit_rate=BITS_A_SECOND)
            for clip in clips:
                resampler = av.AudioResampler("s16", "mono", RATE)
                with av.open(io.BytesIO(clip), "r", options=CONTAINERS) as source:
                    for decoded in [*source.decode(audio=0), None]:
                        for frame in resampler.resample(decoded):
                            frame.pts, samples = samples, samples + frame.samples
                            note.mux(stream.encode(frame))
            note.mux(stream.encode(None))
    except (av.FFmpegError, IndexError):
        samples = 0
    if not samples:
        raise UserError("voice-not-audio")
    return Note(out.getvalue(), samples / RATE)
