import base64
import io
import json
import random

from PIL import Image

from innkeep.core.formats.archives import write_zip
from innkeep.core.web.pictures import CardPictures
from tests.fake_web import FakeWeb
from tests.rig import File, Reply
from tests.rig.media import picture
from tests.samples import card
from tests.scenarios.conftest import on
from tests.scenarios.senses import media, replies, send, set_up, warnings
from tests.scenarios.test_proxies import KIT, proxied_room

COLOURS = {"red": (255, 0, 0), "lime": (0, 255, 0), "blue": (0, 0, 255)}


def opened(data):
    return Image.open(io.BytesIO(data))


def colour(image):
    pixel = image.getpixel((image.width // 2, image.height // 2))
    return min(COLOURS, key=lambda name: sum(abs(a - b) for a, b in zip(COLOURS[name], pixel, strict=True)))


def seen(table):
    """The pictures of the last request."""
    contents = (message["content"] for message in table.llm.requests[-1].body["messages"])
    parts = (part for content in contents if isinstance(content, list) for part in content if "image_url" in part)
    urls = (part["image_url"]["url"].removeprefix("data:image/jpeg;base64,") for part in parts)
    return [opened(base64.b64decode(url)) for url in urls]


def shown(table):
    return [colour(opened(file.data)) for file in media(table)]


def illustrated(**fields):
    assets = [
        {"type": "emotion", "name": name, "uri": f"embeded://assets/{name}.png", "ext": "png"}
        for name in ("red", "blue")
    ]
    assets += [{"type": "other", "name": "theme", "uri": "embeded://assets/theme.mp3", "ext": "mp3"}]
    body = {"spec": "chara_card_v3", "spec_version": "3.0", "data": {"name": "Mira", "assets": assets, **fields}}
    files = [(f"assets/{name}.png", picture(colour=name, size=(900, 10)).data) for name in ("red", "blue")]
    return File("mira.charx", write_zip([("card.json", json.dumps(body).encode()), *files]))


def with_web(table, pages, names=None):
    web = FakeWeb(pages, names)
    table.inn.plugins[CardPictures].web = web.web()
    return web


async def test_a_picture_reaches_the_model_resized(table):
    await table.start()
    table.llm.script("A cat!", "A dog!")
    await send(table, "What is this?", picture("cat.jpg", (3000, 2000), "red"))
    ((width, height),) = [image.size for image in seen(table)]
    assert 500_000 < width * height <= 1024 * 1024 and round(width / height, 2) == 1.5
    assert "What is this?" in table.prompt

    await send(table, "", picture("dog.webp", colour="blue"), kind="document")
    assert [*map(colour, seen(table))] == ["red", "blue"]
    assert (await table.stored())[-2:] == ["*shows a picture*", "A dog!"]
    await table.command("undo")
    await table.exchange("Well?", "Hm.")
    assert [*map(colour, seen(table))] == ["red"]


async def test_a_player_is_told_once_that_the_model_cannot_see(table):
    await set_up(table, connections={"default": table.settings["connections"]["default"] | {"refuses": ["images"]}})
    await table.start()
    await send(table, "Look", picture())
    assert len(warnings(table)) == 1 and "cannot see pictures" in warnings(table)[0]
    await table.restart()
    await send(table, "And this", picture())
    assert len(warnings(table)) == (table.platform != "terminal")
    assert "And this" in table.prompt and not seen(table)


@on("terminal")
async def test_a_model_that_refuses_a_picture_still_answers(table):
    await table.start()
    table.llm.script(Reply(status=400), "I see nothing.")
    await send(table, "Look", picture())
    assert table.latest.text == "I see nothing."
    assert "cannot see pictures" in (await table.until(lambda: warnings(table)))[0]


@on("discord-channel")
async def test_pictures_keep_to_their_share_of_a_small_context(table):
    await set_up(table, connections={"default": table.settings["connections"]["default"] | {"context": 4096}})
    await table.start()
    await send(table, "Look", *[picture(size=(1500, 1500))] * 5, File("notes.txt", b"not a picture"))
    assert "first 4 pictures" in warnings(table)[0]
    assert len(seen(table)) == 4 and sum(image.width * image.height for image in seen(table)) / 750 <= 1024

    requests = len(table.llm.requests)
    await send(table, "", File("broken.png", b"not a picture"))
    await send(table, "", picture(), by=table.stranger)
    assert "broken.png is left out" in warnings(table)[1]
    assert len(table.llm.requests) == requests and len(await table.stored()) == 3


@on("discord-channel")
async def test_a_full_space_takes_the_words_without_the_picture(table):
    await table.start()
    await set_up(table, quotas={"space": {"storage_mb": 1}})
    noise = io.BytesIO()
    Image.frombytes("RGB", (1024, 1024), random.Random(1).randbytes(3 << 20)).save(noise, "PNG")
    await send(table, "Look", *[File("noise.png", noise.getvalue())] * 2)
    assert "Look" in table.prompt and not seen(table) and "1 MB" in warnings(table)[0]


@on("terminal")
async def test_only_those_who_were_there_see_a_picture(table):
    await table.start()
    await send(table, "Look", picture(colour="red"))
    await table.command("chat branch")
    await table.command("card import", file=card("Bram"))
    await table.command("cast add", card="Bram")
    await table.command("cast speak", card="Bram")
    assert not seen(table)
    await table.command("cast speak", card="Mira")
    assert len(seen(table)) == 1
    await table.command("hide", message="#2")
    await table.command("cast speak", card="Mira")
    assert not seen(table)


@on("discord-channel")
async def test_a_proxy_passes_a_picture_on(table):
    await proxied_room(table)
    cat = picture(colour="lime")
    await send(table, "k: Look", cat, wait=False)
    async with table.event():
        await table.fake.relay(KIT, table.room, "Kit", "Look", [cat])
    assert [*map(colour, seen(table))] == ["lime"]
    assert [(message["name"], message["mes"]) for message in await table.export()][1] == ("Kit", "Look")


async def test_a_greeting_shows_its_pictures(table):
    web = with_web(table, {"art.example/inn.png?a=1&b=2": picture(colour="lime").data})
    first = "Welcome. ![the inn](https://art.example/inn.png?a=1&b=2) {{img::red}}"
    await table.start(illustrated(first_mes=first, alternate_greetings=['Hi.<img src="blue.png" style="a:b">']))
    assert replies(table)[-1].text == "Welcome. the inn"
    assert shown(table) == ["lime", "red"] and len(web.requests) == 1

    await table.command("next")
    assert replies(table)[-1].text == "Hi." and shown(table) == ["blue"]
    listed = await table.command("card pictures", card="Mira")
    assert listed.buttons == ["red", "blue"]
    answer = await table.click(listed, "red")
    assert "Mira: red" in answer.text
    assert table.platform == "terminal" or colour(opened(answer.files[0].data)) == "red"


@on("terminal")
async def test_only_public_links_that_the_card_holds_are_fetched(table):
    web = with_web(table, {"art.example/a.png": picture(colour="lime").data}, {"inner.example": ["10.0.0.5"]})
    script = {"scriptName": "faces", "findRegex": r"/\[(\w+)\]/g", "replaceString": '<img src="$1">'}
    script |= {"placement": [2], "markdownOnly": True}
    fields = {"description": "Shows https://art.example/a.png", "extensions": {"regex_scripts": [script]}}
    await table.start(illustrated(first_mes='Hi. <img src="https://inner.example/a.png">', **fields))
    assert "could not be posted" in warnings(table)[0] and not web.requests

    await table.exchange("Hello", "![x](https://art.example/a.png?story=secret) ![](https://art.example/a.png) [blue]")
    assert shown(table) == ["lime", "blue"] and len(web.requests) == 1
    assert "story=secret" in replies(table)[-1].text


@on("terminal")
async def test_the_operator_can_keep_links_unfetched(table):
    await set_up(table, pictures={"links": False})
    inline = base64.b64encode(picture(colour="blue").data).decode()
    await table.start(card(first_mes=f"![a](https://art.example/a.png) ![](data:image/png;base64,{inline})"))
    assert table.latest.text == "![a](https://art.example/a.png)" and shown(table) == ["blue"]
