"""From a link that someone pasted to the file behind it."""

import re
from dataclasses import replace

import httpx

from innkeep.core.web import chub
from innkeep.core.web.fetching import Download, Web, read_link
from innkeep.errors import UserError

CHUB_HOSTS = {"chub.ai", "venus.chub.ai", "characterhub.org"}
HUGGING_FACE_HOSTS = {"huggingface.co", "hf.co"}
HUGGING_FACE_FILE = re.compile(rb"((?:/datasets|/spaces)?/[^/]+/[^/]+)/blob/")
WEB_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<")


async def fetch_file(web: Web, link: str) -> Download:
    url = read_link(link)
    host = url.host.removeprefix("www.")
    if host in CHUB_HOSTS:
        return await chub.fetch_page(web, url)
    if host in HUGGING_FACE_HOSTS:
        url = _behind_hugging_face_page(url)
    download = await web.fetch(str(url))
    if WEB_PAGE.match(download.data):
        raise UserError("file-link-page")
    # Hugging Face sends large files from a store where their names are hashes.
    return replace(download, name=url.path.rpartition("/")[2]) if host in HUGGING_FACE_HOSTS else download


def _behind_hugging_face_page(url: httpx.URL) -> httpx.URL:
    page = HUGGING_FACE_FILE.match(url.raw_path)
    return url.copy_with(raw_path=page[1] + b"/resolve/" + url.raw_path[page.end() :]) if page else url
