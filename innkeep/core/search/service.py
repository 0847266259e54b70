"""Searching and reading pages: for the writer, for agents, for the assistant and for plugins."""

import asyncio
import functools
from collections.abc import Iterable
from contextlib import aclosing
from dataclasses import replace

from innkeep.core.llm.metering import Meter
from innkeep.core.llm.queue import Ticket
from innkeep.core.llm.tools import Tool
from innkeep.core.search.pages import check_readable, page_text
from innkeep.core.search.providers import PROVIDERS, Result
from innkeep.core.search.research import Research
from innkeep.core.search.settings import SearchConfig
from innkeep.core.transfer.worker import in_worker
from innkeep.core.web.fetching import HEADERS, Web
from innkeep.core.web.services import Service
from innkeep.errors import UserError

QUERY_CHARACTERS, QUERY_WORDS = 400, 50  # Brave's limits.
TITLE, SNIPPET, LINK = 150, 400, 1000  # Characters.
PAGE_MEGABYTES = 5
REDUCING_SECONDS = 20


class Search:
    def __init__(self, config: SearchConfig, meter: Meter | None = None) -> None:
        self.config, self.provider = config, PROVIDERS[config.provider]
        self.web, self._meter = Web(), meter or Meter()

    async def search(self, query: str, ticket: Ticket | None = None) -> list[Result]:
        """It counts towards the quota of the ticket's person. Raises UserError."""
        words = query.encode(errors="replace").decode().split()
        if not 0 < len(words) <= QUERY_WORDS or len(query := " ".join(words)) > QUERY_CHARACTERS:
            raise UserError("search-bad-query", characters=QUERY_CHARACTERS, words=QUERY_WORDS)
        if ticket:
            await self._meter.use_service(ticket)
        name, url, search = self.provider
        # Making a client reads the system's certificates, which is too slow for the event loop or for start-up.
        service = await asyncio.to_thread(Service, name, self.config, url, {"User-Agent": HEADERS["User-Agent"]})
        async with aclosing(service):
            found = await search(service, self.config, query)
        results: dict[str, Result] = {}
        for title, link, snippet in found:
            if link.startswith(("http://", "https://")) and len(link) <= LINK:
                results.setdefault(link, Result(_line(title, TITLE), link, _line(snippet, SNIPPET)))
        return [*results.values()][: self.config.results]

    async def visit(self, url: str) -> str:
        """The text of a page at a public address. Raises UserError."""
        page = await replace(self.web, megabytes=PAGE_MEGABYTES, seconds=self.config.seconds).fetch(url)
        check_readable(page.content_type)
        return await in_worker(page_text, page.data, page.content_type, seconds=REDUCING_SECONDS)

    def research(self, given: Iterable[str], ticket: Ticket | None = None) -> Research:
        return Research(functools.partial(self.search, ticket=ticket), self.visit, self.config.page_characters, given)

    def tools(self, given: Iterable[str] = (), ticket: Ticket | None = None) -> list[Tool]:
        """`web_search` and `web_visit`, for one piece of work: they share a limit on how often they are used.

        Beside the links that they find, those in the `given` texts can be visited. Give none that a model wrote.
        """
        return self.research(given, ticket).tools


def _line(text: str, length: int) -> str:
    return " ".join(text.split())[:length]
