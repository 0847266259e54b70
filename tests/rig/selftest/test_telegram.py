"""The Bot API, through real aiogram."""

import asyncio
from types import SimpleNamespace

import pytest
from aiogram import Bot, Dispatcher, exceptions
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.types import BotCommand, BufferedInputFile, InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity
from aiogram.webhook.aiohttp_server import SimpleRequestHandler

from tests.rig import FakeTelegram, File, TelegramLimits
from tests.rig.base import Server
from tests.rig.media import encoded, picture, wav
from tests.rig.selftest.conftest import all_at_once, refused

BAD = exceptions.TelegramBadRequest


@pytest.fixture
async def t():
    async with FakeTelegram(TelegramLimits(chat=None, draft=None, group=None, overall=None)) as fake:
        alice = fake.user("alice")
        async with Bot(fake.token, AiohttpSession(api=TelegramAPIServer.from_base(fake.api_url))) as bot:
            yield SimpleNamespace(fake=fake, bot=bot, alice=alice, chat=fake.dm(alice))


def keys(data):
    return InlineKeyboardMarkup(inline_keyboard=[[InlineKeyboardButton(text="▶️", callback_data=data)]])


async def test_polling_bot(t):
    dispatcher, reactions = Dispatcher(), []

    @dispatcher.message()
    async def echo(message):
        await message.answer((await t.bot.download(message.document)).read().decode(), reply_markup=keys("next"))

    @dispatcher.callback_query()
    async def swipe(query):
        await query.message.edit_text("swiped")
        await query.answer("done")

    @dispatcher.message_reaction()
    async def reacted(update):
        reactions.append(update.new_reaction[0].emoji)

    polling = asyncio.create_task(dispatcher.start_polling(t.bot, handle_signals=False))
    await t.fake.wait_ready()
    topic = t.fake.topic(t.fake.group("Inn", t.alice, forum=True), "Hall", t.alice)
    for chat in (t.chat, topic):
        await t.fake.slash(t.alice, chat, "card import", file=File("c.json", b"card"))
        reply = await t.fake.wait_reply(chat, "card")
        assert (await t.fake.click(t.alice, reply, "▶️"))["text"] == "done"
        assert reply.body == {"text": "swiped"}  # an edit without reply_markup removes the keyboard
        await t.fake.react(t.alice, reply, "👍")
    await t.fake.wait_for(lambda: reactions == ["👍"] * 2)
    await dispatcher.stop_polling()
    await polling
    t.fake.assert_clean()


async def test_offsets_filters_and_privacy(t):
    group = t.fake.group("Inn", t.alice, bot_admin=False)
    await t.fake.say(t.alice, group, "hidden by privacy mode")
    said = await t.fake.say(t.alice, group, "/chat start")
    await t.fake.react(t.alice, await t.fake.say(t.alice, t.chat, "two"), "👍")
    await t.fake.edit(said, "/chat stop")
    first, second, third = await t.bot.get_updates()
    assert (first.message.entities[0].length, second.message.text, third.edited_message.text) == (
        5,
        "two",
        "/chat stop",
    )
    assert len(await t.bot.get_updates()) == 3 and len(await t.bot.get_updates(offset=second.update_id)) == 2
    assert len(await t.bot.get_updates(offset=-1, allowed_updates=["callback_query"])) == 1
    await t.fake.say(t.alice, t.chat, "filtered")
    older = asyncio.create_task(t.bot.get_updates(offset=third.update_id + 1, timeout=60))
    await t.fake.wait_ready()
    with refused(t.fake, "conflict", exceptions.TelegramConflictError):
        assert await t.bot.get_updates() == []
        await older
    with refused(t.fake, "permissions", BAD):
        await t.bot.delete_message(group.id, said.id)


async def test_webhook_delivery_checks_the_secret_and_retries(t):
    dispatcher, heard = Dispatcher(), []
    dispatcher.message.register(lambda message: heard.append(message.text))
    receiver = Server()
    receiver.handle = SimpleRequestHandler(dispatcher, t.bot, secret_token="right").handle
    async with receiver:
        with refused(t.fake, "secret_token", BAD):
            await t.bot.set_webhook(receiver.url, secret_token="no spaces")
        await t.bot.set_webhook(receiver.url, secret_token="wrong")
        with refused(t.fake, "conflict", exceptions.TelegramConflictError):
            await t.bot.get_updates()
        await t.fake.say(t.alice, t.chat, "hello")
        await t.fake.wait_for(lambda: t.fake.violations[-1].rule == "webhook_delivery")
        assert (await t.bot.get_webhook_info()).pending_update_count == 1
        await t.bot.set_webhook(receiver.url, secret_token="right")
        await t.fake.wait_for(lambda: heard == ["hello"])
        await t.bot.delete_webhook()


async def test_media_drafts_and_members(t):
    cat, note = picture(), File("a.ogg", encoded("ogg", "libopus"))
    upload = BufferedInputFile(cat.data, cat.name)
    photo = await t.bot.send_photo(t.chat.id, upload, caption="x" * 1024)
    await t.bot.send_voice(t.chat.id, BufferedInputFile(note.data, note.name))
    await t.bot.send_document(t.chat.id, photo.photo[0].file_id)
    assert [m.files for m in t.chat.replies()] == [[cat], [note], [cat]]
    with refused(t.fake, "voice_format", BAD):
        await t.bot.send_voice(t.chat.id, BufferedInputFile(wav(), "a.ogg"))
    with refused(t.fake, "photo_size", BAD):
        await t.bot.send_photo(t.chat.id, BufferedInputFile(picture(size=(420, 20)).data, "a.png"))
    await t.bot.send_chat_action(t.chat.id, "typing")
    await t.bot.send_message_draft(t.chat.id, 1, text="so far")
    await photo.edit_reply_markup(reply_markup=keys("x"))
    await photo.delete()
    assert t.chat.typing and t.chat.drafts[0][1] == "so far" and len(t.chat.replies()) == 2
    group = t.fake.group("Inn", t.alice)
    statuses = [(await t.bot.get_chat_member(group.id, key)).status for key in (t.alice.id, t.fake.bot.id, 5)]
    assert statuses == ["creator", "administrator", "left"]
    with refused(t.fake, "caption_length", BAD):
        await t.bot.send_photo(t.chat.id, upload, caption="x" * 1025)
    with refused(t.fake, "draft", BAD):
        await t.bot.send_message_draft(group.id, 1, text="x")
    big = await t.fake.say(t.alice, t.chat, files=[File("big", bytes((20 << 20) + 1))])
    with refused(t.fake, "download_size", BAD):
        await t.bot.get_file(big.extra["document"]["file_id"])


async def test_html(t):
    sent = await t.bot.send_message(t.chat.id, " 😀<b>a<i>&lt;</i></b> & > <a href='tg://x'>l</a>", parse_mode="HTML")
    assert sent.text == "😀a< & > l"
    assert {(e.type, e.extract_from(sent.text)) for e in sent.entities} == {
        ("bold", "a<"),
        ("italic", "<"),
        ("text_link", "l"),
    }
    for text in ("<b>open", "shut</b>", "<b><i>x</b></i>", "a<br>b", "<p>x</p>", "I <3 you", "<span>x</span>"):
        with refused(t.fake, "html", BAD):
            await t.bot.send_message(t.chat.id, text, parse_mode="HTML")


async def test_message_limits(t):
    def bold(offset, length):
        return {"text": "a😀", "entities": [MessageEntity(type="bold", offset=offset, length=length)]}

    for rule, good, bad in [
        ("text_length", {"text": "😀" * 2048}, {"text": "😀" * 2048 + "x"}),
        ("text_length", *({"text": f"<b>{'&amp;' * n}</b>", "parse_mode": "HTML"} for n in (4096, 4097))),
        ("empty_message", {"text": "."}, {"text": "<b> </b>", "parse_mode": "HTML"}),
        ("entity_bounds", bold(1, 2), bold(1, 3)),
        ("entity_bounds", bold(0, 3), bold(0, 2)),
        ("callback_data", *({"text": "x", "reply_markup": keys(data)} for data in ("é" * 32, "é" * 32 + "x"))),
        ("unknown_chat", {"text": "x"}, {"text": "x", "message_thread_id": 9}),
        ("unmodelled", {"text": "x"}, {"text": "x", "parse_mode": "MarkdownV2"}),
    ]:
        sent = await t.bot.send_message(t.chat.id, **good)
        with refused(t.fake, rule, BAD):
            await t.bot.send_message(t.chat.id, **bad)
    with refused(t.fake, "not_modified", BAD, message="Bad Request: message is not modified"):
        await sent.edit_text("x \n")
    with refused(t.fake, "late_ack", BAD):
        await t.bot.answer_callback_query("1")
    await t.bot.set_my_commands([BotCommand(command="chat_1", description="d" * 256)])
    for name, description in (("Chat", "d"), ("a-b", "d"), ("a" * 33, "d"), ("a", ""), ("a", "d" * 257)):
        with refused(t.fake, "command", BAD):
            await t.bot.set_my_commands([BotCommand(command=name, description=description)])
    t.chat.blocked = True
    with refused(t.fake, "blocked", exceptions.TelegramForbiddenError):
        await t.bot.send_message(t.chat.id, "x")
    t.fake.fail_next(1, 502)
    with pytest.raises(exceptions.TelegramServerError):
        await t.bot.get_me()


@pytest.mark.parametrize(("limit", "count"), [("chat", 3), ("group", 20), ("overall", 30)])
async def test_default_flood_limits(t, monkeypatch, limit, count):
    chat = t.fake.group("Inn", t.alice) if limit == "group" else t.chat
    await t.bot.send_message(chat.id, "warm up")
    setattr(t.fake.limits, limit, getattr(TelegramLimits(), limit))
    all_at_once(t.fake, monkeypatch)
    for _ in range(count):
        await t.bot.send_message(chat.id, "x")
    with pytest.raises(exceptions.TelegramRetryAfter) as caught:
        await t.bot.send_message(chat.id, "x")
    assert t.fake.violations[0].rule.startswith("rate_limit") and (caught.value.retry_after > 1) == (limit == "group")
    if limit == "chat":
        await asyncio.sleep(caught.value.retry_after)
        await t.bot.send_message(chat.id, "x")


async def test_other_refusals(t):
    said, upload = await t.fake.say(t.alice, t.chat, "x"), BufferedInputFile(b"1234", "a.bin")
    sent = await t.bot.send_document(t.chat.id, upload, reply_markup=keys("x"))
    inert = InlineKeyboardMarkup(inline_keyboard=[[InlineKeyboardButton(text="x")]])
    t.fake.limits.upload_bytes, t.fake.limits.callback_seconds = 3, 0.05
    for rule, attempt in [
        ("not_author", lambda: t.bot.edit_message_text("y", chat_id=t.chat.id, message_id=said.id)),
        ("edit_kind", lambda: sent.edit_text("y")),
        ("keyboard", lambda: sent.edit_reply_markup(reply_markup=inert)),
        ("unknown_message", lambda: t.bot.send_message(t.chat.id, "x", reply_to_message_id=1)),
        ("unknown_file", lambda: t.bot.get_file("nothing")),
        ("upload_size", lambda: t.bot.send_document(t.chat.id, upload)),
        ("webhook_url", lambda: t.bot.set_webhook("not-a-url")),
        ("malformed", lambda: t.bot.send_chat_action(t.chat.id, "dancing")),
        ("unmodelled", lambda: t.bot.send_dice(t.chat.id)),
    ]:
        with refused(t.fake, rule, exceptions.TelegramAPIError):
            await attempt()
    assert await t.fake.click(t.alice, t.chat.replies()[0], "x") == {} and t.fake.violations[-1].rule == "ack_deadline"
    t.fake.token += "-revoked"
    with refused(t.fake, "auth", exceptions.TelegramUnauthorizedError):
        await t.bot.get_me()
