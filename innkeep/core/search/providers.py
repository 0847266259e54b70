"""The search engines."""

import asyncio
import html
from collections.abc import Awaitable, Callable, Mapping
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from innkeep.core.search.settings import SearchConfig
from innkeep.core.web.services import Service
from innkeep.errors import UserError

DUCK_HOST = "duckduckgo.com"


class Result(NamedTuple):
    title: str
    url: str
    snippet: str


class Provider(NamedTuple):
    name: str
    url: str
    search: Callable[[Service, SearchConfig, str], Awaitable[list[Result]]]


class _Hit(BaseModel):
    title: str | None = None
    url: str | None = None
    snippet: str | None = Field(None, validation_alias=AliasChoices("content", "description"))


class _SearXNG(BaseModel):
    results: list[_Hit]
    unresponsive_engines: list[object] = []


class _Brave(BaseModel):
    type: str
    results: list[_Hit] = Field([], validation_alias=AliasPath("web", "results"))


class _DuckPage(HTMLParser):
    """DuckDuckGo has no API for results, only this page for browsers without scripts."""

    def __init__(self, page: bytes) -> None:
        super().__init__()
        self.hits: list[dict[str, str]] = []
        self.classes: set[str] = set()
        self._field = ""
        self.feed(page.decode(errors="replace"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self.classes.update(classes := (attributes.get("class") or "").split())
        if "result__a" in classes:
            self.hits.append({"title": "", "url": _destination(attributes.get("href") or ""), "snippet": ""})
            self._field = "title"
        elif "result__snippet" in classes and self.hits:
            self._field = "snippet"

    def handle_endtag(self, tag: str) -> None:
        self._field = "" if tag in ("a", "div") else self._field

    def handle_data(self, data: str) -> None:
        if self._field:
            self.hits[-1][self._field] += data


def _destination(link: str) -> str:
    """A result may lead through DuckDuckGo's own redirect. An advertisement leads nowhere else, and gives ""."""
    try:
        if (parts := urlsplit(link)).hostname != DUCK_HOST:
            return link
    except ValueError:
        return ""
    return _destination(parse_qs(parts.query).get("uddg", [""])[0])


async def _duckduckgo(service: Service, config: SearchConfig, query: str) -> list[Result]:
    form = {"q": query, "kp": {"strict": "1", "moderate": "-1", "off": "-2"}[config.safe]}
    page = await asyncio.to_thread(_DuckPage, await service.call("POST", "html/", data=form))
    if not (page.hits or "no-results" in page.classes):  # It asks for a puzzle to be solved, with status 202.
        raise UserError("search-blocked")
    return [Result(**hit) for hit in page.hits]


async def _searxng(service: Service, config: SearchConfig, query: str) -> list[Result]:
    params = {"q": query, "format": "json", "safesearch": ("off", "moderate", "strict").index(config.safe)}
    try:
        found = await service.ask(_SearXNG, "GET", "search", params=params, headers=config.bearer)
    except UserError as error:
        raise UserError("search-no-json") if error.details.get("status") == "403" else error from None
    if found.unresponsive_engines and not found.results:
        raise UserError("search-no-engines")
    return [Result(hit.title or "", hit.url or "", hit.snippet or "") for hit in found.results]


async def _brave(service: Service, config: SearchConfig, query: str) -> list[Result]:
    params = {"q": query, "count": config.results, "safesearch": config.safe, "text_decorations": False}
    headers = {"X-Subscription-Token": config.secret, "Accept": "application/json"}
    try:
        found = await service.ask(_Brave, "GET", "res/v1/web/search", params=params, headers=headers)
    except UserError as error:  # It answers a wrong key as it does any other wrong field.
        raise UserError("service-bad-key", **error.details) if error.details.get("status") == "422" else error from None
    return [Result(html.unescape(h.title or ""), h.url or "", html.unescape(h.snippet or "")) for h in found.results]


PROVIDERS: Mapping[str, Provider] = {
    "duckduckgo": Provider("DuckDuckGo", f"https://html.{DUCK_HOST}", _duckduckgo),
    "searxng": Provider("SearXNG", "", _searxng),
    "brave": Provider("Brave", "https://api.search.brave.com", _brave),
}
