"""Strict fakes of the search engines. Each answers with `results`, and keeps the fields that it was sent."""

from html import escape
from urllib.parse import quote

from aiohttp import web

from tests.rig.base import Refusal, Server, require, respond
from tests.rig.model_servers import only


class SearchEngine(Server):
    provider = route = ""

    def __init__(self):
        super().__init__()
        self.results, self.asked, self.refusing = [], [], False  # A result is a title, a link and a snippet.

    @property
    def config(self):
        return {"provider": self.provider, "url": self.url}

    async def handle(self, request):
        fields = dict(await request.post() if request.method == "POST" else request.query)
        try:
            require(f"{request.method} {request.path}" == self.route, "unmodelled", "no such route", 404)
            require(fields.get("q"), "query", "is required")
            self.asked.append(fields)
            return self.answer(fields, request.headers)
        except Refusal as refusal:
            self.flag(refusal.rule, refusal.detail, request.path)
            return respond({"error": refusal.detail}, refusal.status)


class FakeDuckDuckGo(SearchEngine):
    provider, route = "duckduckgo", "POST /html/"

    def answer(self, fields, headers):
        only(fields, {"q", "kp", "kl", "b"})
        require(fields.get("kp", "-1") in ("1", "-1", "-2"), "kp", "is 1, -1 or -2")
        if self.refusing:
            return web.Response(
                text='<div class="anomaly-modal__title">Ducks</div>', status=202, content_type="text/html"
            )
        advert = ("Buy now", "https://duckduckgo.com/y.js?ad_provider=bing", "Cheap")
        blocks = [self.block(*each) for each in (advert, *self.results)] if self.results else []
        page = (
            "".join(blocks) or '<div class="result result--no-result"><div class="no-results">No results.</div></div>'
        )
        return web.Response(text=f'<html><body><div id="links">{page}</div></body></html>', content_type="text/html")

    def block(self, title, url, snippet):
        link = f"//duckduckgo.com/l/?uddg={quote(url, safe='')}&amp;rut=0f"
        first, _, rest = escape(snippet).partition(" ")
        return f"""<div class="result results_links web-result"><h2 class="result__title">
            <a rel="nofollow" class="result__a" href="{link}">{escape(title)}</a></h2>
            <a class="result__url" href="{link}">{escape(url)}</a>
            <a class="result__snippet" href="{link}"><b>{first}</b> {rest}</a></div>"""


class FakeSearXNG(SearchEngine):
    provider, route = "searxng", "GET /search"

    def answer(self, fields, headers):
        only(fields, {"q", "format", "safesearch", "language", "pageno"})
        require(fields.get("format") == "json" and fields.get("safesearch", "0") in "012", "fields", "JSON, 0 to 2")
        if self.refusing:  # JSON is not among its formats.
            return web.Response(text="<title>403 Forbidden</title>", status=403, content_type="text/html")
        results = [{"title": title, "url": url, "content": text, "engine": "x"} for title, url, text in self.results]
        return respond({"query": fields["q"], "results": results, "answers": [], "unresponsive_engines": []})


class FakeBrave(SearchEngine):
    provider, route, key = "brave", "GET /res/v1/web/search", "rig-brave-key"

    @property
    def config(self):
        return super().config | {"key": self.key}

    def answer(self, fields, headers):
        if self.refusing or headers.get("X-Subscription-Token") != self.key:
            return respond({"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422)
        only(fields, {"q", "count", "safesearch", "text_decorations"})
        require(len(fields["q"]) <= 400 and len(fields["q"].split()) <= 50, "query", "too long", 422)
        require(int(fields.get("count", 20)) <= 20, "count", "at most 20", 422)
        require(fields.get("safesearch", "off") in ("off", "moderate", "strict"), "safesearch", "unknown", 422)
        mark = "{}" if fields.get("text_decorations") == "false" else "<strong>{}</strong>"
        results = [{"title": t, "url": url, "description": mark.format(escape(text))} for t, url, text in self.results]
        return respond({"type": "search"} | ({"web": {"results": results}} if results else {}))
