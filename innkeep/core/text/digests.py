"""Telling whether two texts are the same, without keeping either."""

import hashlib


def digest(text: str, size: int = 8) -> str:
    """`size` is in bytes. Digests are stored, so a caller's must not change."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=size).hexdigest()
