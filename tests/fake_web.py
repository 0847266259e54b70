"""A web of our own: names and pages are looked up in tables, and no socket is ever opened."""

import httpx

from innkeep.core.web.fetching import Web

PUBLIC = "93.184.216.34"


class FakeWeb:
    def __init__(self, pages, names=None):
        """A page is its bytes, a response, or an async function from the request to one."""
        self.pages, self.names, self.requests = pages, names or {}, []

    def web(self, **limits):
        return Web(self._resolve, lambda: httpx.MockTransport(self._serve), **limits)

    async def _resolve(self, host):
        return self.names.get(host, [PUBLIC])

    async def _serve(self, request):
        self.requests.append(request)
        page = self.pages.get(request.headers["Host"] + request.url.raw_path.decode(), httpx.Response(404))
        if callable(page):
            return await page(request)
        return httpx.Response(200, content=page) if isinstance(page, bytes) else page


def redirect(to):
    return httpx.Response(302, headers={"Location": to})
