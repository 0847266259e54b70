"""Reducing a web page to its text. It runs in a worker process, for a page can be built to take minutes."""

import warnings

import httpx

from innkeep.errors import UserError

PLAIN = ("text/plain", "text/markdown", "text/csv", "application/json")
MARKED_UP = ("text/html", "application/xhtml+xml", "")
MOST_CHARACTERS = 200_000


def check_readable(content_type: str) -> None:
    if _media_type(content_type) not in (*PLAIN, *MARKED_UP):
        raise UserError("search-not-text")


def page_text(data: bytes, content_type: str) -> str:
    with warnings.catch_warnings(action="ignore"):  # It misses a SOCKS library for its own downloads, which go unused.
        import trafilatura

    text = httpx.Response(200, content=data, headers={"Content-Type": content_type}, default_encoding=_encoding).text
    if _media_type(content_type) in MARKED_UP:
        text = trafilatura.extract(text, output_format="markdown", include_comments=False, favor_recall=True) or ""
    if not (text := text.replace("\0", "").strip()):
        raise UserError("search-not-text")
    return text[:MOST_CHARACTERS]


def _encoding(data: bytes) -> str:
    from charset_normalizer import detect

    return str(detect(data)["encoding"] or "utf-8")


def _media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()
