import asyncio
from dataclasses import replace

import httpx
import pytest

from innkeep.core.formats.cards import card_view
from innkeep.core.formats.reading import read_file
from innkeep.core.web.addresses import is_public
from innkeep.core.web.fetching import Download
from innkeep.core.web.links import fetch_file
from innkeep.errors import UserError
from tests.documents import WORLD, encoded, photo
from tests.fake_web import PUBLIC, FakeWeb, redirect


async def refusal(fake, link="https://cards.example/a", **limits):
    with pytest.raises(UserError) as raised:
        await fetch_file(fake.web(**limits), link)
    return raised.value.key


def test_only_the_public_internet_is_public():
    private = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.9 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255"
    private += " ::1 :: fe80::1 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, [PUBLIC, "2606:2800:220:1::1", f"64:ff9b::{PUBLIC}"]))


async def test_the_request_goes_to_the_address_that_was_checked():
    fake = FakeWeb({"cards.example:8443/My%20book.json?v=2": b"{}"})
    assert await fetch_file(fake.web(), "<https://cards.example:8443/My book.json?v=2>") == Download(
        "My book.json", b"{}"
    )
    (request,) = fake.requests
    assert (request.url.host, request.url.port, request.extensions["sni_hostname"]) == (PUBLIC, 8443, "cards.example")


async def test_the_next_address_is_tried_when_one_is_unreachable():
    async def only_ipv4(request):
        if request.url.host != PUBLIC:
            raise httpx.ConnectError("no route")
        return httpx.Response(200, content=b"{}", headers={"Content-Disposition": 'attachment; filename="b.json"'})

    fake = FakeWeb({"cards.example/a": only_ipv4}, {"cards.example": ["2606:2800:220:1::1", PUBLIC]})
    assert (await fetch_file(fake.web(), "https://cards.example/a")).name == "b.json"


@pytest.mark.parametrize("addresses", [["127.0.0.1"], [PUBLIC, "::1"]])
async def test_a_private_name_is_never_asked_even_after_a_redirect(addresses):
    fake = FakeWeb({"cards.example/a": redirect("//inside.example/b")}, {"inside.example": addresses})
    assert await refusal(fake, "http://inside.example/b") == await refusal(fake) == "file-link-private"
    assert [request.headers["Host"] for request in fake.requests] == ["cards.example"]


@pytest.mark.parametrize("link", ["file:///a", "cards", "https://a:b@cards.example/", "http://[a]", "http://a:99999/"])
async def test_what_is_no_web_link_is_refused(link):
    assert await refusal(FakeWeb({}), link) == "file-link-bad"


async def endless(request):
    async def body():
        while True:
            yield b" " * 100_000

    return httpx.Response(200, content=body())


async def silent(request):
    await asyncio.Event().wait()


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (endless, "file-too-large"),
        (httpx.Response(200, headers={"Content-Length": "9999999999"}), "file-too-large"),
        (httpx.Response(200, headers={"Content-Encoding": "gzip"}), "file-link-unreachable"),
        (redirect("/a"), "file-link-redirects"),
        (redirect("file:///a"), "file-link-bad"),
        (httpx.Response(403), "file-link-refused"),
        (b"\n<!DOCTYPE html>", "file-link-page"),
    ],
)
async def test_a_bad_answer_is_refused_with_its_cause(page, reason):
    assert await refusal(FakeWeb({"cards.example/a": page}), megabytes=1) == reason


async def test_a_silent_server_is_given_up_on():
    assert await refusal(FakeWeb({"cards.example/a": silent}), seconds=0.05) == "file-link-slow"


@pytest.mark.parametrize("repository", ["me/presets", "datasets/me/blob"])
async def test_a_hugging_face_page_leads_to_its_file(repository):
    file = f"huggingface.co/{repository}/resolve/main/blob/Big%20O.json"
    fake = FakeWeb({file: redirect("https://store.example/3f2a"), "store.example/3f2a": b"{}"})
    link = f"https://huggingface.co/{repository}/blob/main/blob/Big%20O.json"
    assert await fetch_file(fake.web(), link) == Download("Big O.json", b"{}")


@pytest.mark.parametrize(("host", "portrait"), [("chub.ai", photo()), ("www.characterhub.org", b"damaged")], ids="ab")
async def test_a_chub_page_leads_to_its_character(host, portrait):
    definition = {"name": "Mira", "personality": "Keeps an inn.", "description": "My first card!", "scenario": None}
    node = {"definition": definition, "topics": ["NSFW"], "max_res_url": "https://art.example/m"}
    fake = FakeWeb(
        {"api.chub.ai/api/characters/ann/mira?full=true": encoded({"node": node}), "art.example/m": portrait}
    )
    download = await fetch_file(fake.web(), f"https://{host}/characters/ann/mira/main?tab=1")
    (found,) = read_file(download.data, download.name).documents
    card = card_view(found.body)
    assert (card.description, card.creator_notes, card.tags) == ("Keeps an inn.", "My first card!", ("NSFW",))
    assert bool(found.avatar) == (portrait != b"damaged")


async def test_a_chub_page_leads_to_its_lorebook_and_other_pages_get_advice():
    file = "api.chub.ai/api/v4/projects/7/repository/files/raw%252Fsillytavern_raw.json/raw"
    fake = FakeWeb({"api.chub.ai/api/lorebooks/ann/harbour": encoded({"node": {"id": 7}}), file: encoded(WORLD)})
    assert await fetch_file(fake.web(), "https://chub.ai/lorebooks/ann/harbour") == Download(
        "harbour.json", encoded(WORLD)
    )
    assert await refusal(fake, "https://chub.ai/users/ann") == "file-link-page"


async def test_a_real_connection_carries_the_name_and_reads_a_chunked_body():
    heard = []

    async def serve(reader, writer):
        heard.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\n1\r\n}\r\n0\r\n\r\n")
        writer.close()

    class ToOurServer(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            request.url = request.url.copy_with(host="127.0.0.1", port=server.sockets[0].getsockname()[1])
            return await super().handle_async_request(request)

    async with await asyncio.start_server(serve, "127.0.0.1") as server:
        web = replace(FakeWeb({}).web(), transport=ToOurServer)
        assert await fetch_file(web, "http://cards.example/a.json") == Download("a.json", b"{}")
    assert b"Host: cards.example\r\n" in heard[0]
