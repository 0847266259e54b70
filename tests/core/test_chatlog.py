import json
import random
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from innkeep.core.chats import planting
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.export import logged
from innkeep.core.chats.importing import importing, pack_chat
from innkeep.core.chats.players import Author
from innkeep.core.chats.roster import Cast
from innkeep.core.formats import chatlog
from innkeep.core.formats.chatlog import LoggedSwipe, is_chat, read_chat, write_chat
from innkeep.core.formats.dates import read_date
from innkeep.core.store.tables import Chat, Message
from innkeep.errors import UserError

HEADER = {"user_name": "Аня", "character_name": "Mira", "create_date": "2024-07-12@01h31m37s"}
LINES = [HEADER, {"name": "Mira", "mes": "Добро пожаловать\u2028в 酒館"}, {"is_user": True, "mes": "Hi"}]
TEXTS = ["", "One", "Два\r\n", "三", None, {"message": "wrapped"}, 7]
FIELDS = {
    "name": ["Mira", "", None],
    "is_user": [True, False, "true", None],
    "is_system": [True, False, ""],
    "send_date": [1674563371558, "June 19, 2023 2:20pm", "soon", None, 1e300],
    "extra": [{}, None, {"reasoning": "hm", "type": "narrator"}, {"reasoning": None}],
    "swipe_id": [0, 1, 2, 9, -1, "1", None, 1.0, True],
    "swipe_info": [[], None, [None], [{"extra": {"reasoning": "a"}}, {"send_date": 5}] * 3],
    "plugin": [{"deep": [1, {"er": None}]}],
}


def jsonl(lines, end="\n"):
    return "".join(json.dumps(line, ensure_ascii=False) + end for line in lines)


def parsed(data):
    return [json.loads(line) for line in data.splitlines()]


def sloppy_line(chance):
    line = {key: chance.choice(values) for key, values in FIELDS.items() if chance.random() < 0.7}
    line |= {"swipes": chance.choices(TEXTS, k=chance.randrange(4))} if chance.random() < 0.7 else {}
    return line | ({"mes": chance.choice(TEXTS)} if chance.random() < 0.9 or "swipes" not in line else {})


@pytest.mark.parametrize("header", [[HEADER], [{"chat_metadata": None, "name": "x"}], []])
async def test_any_chat_is_stored_in_slices_as_one_path_and_comes_out_equal(db, header):
    chance = random.Random(len(str(header)))
    lines = [*header, *(sloppy_line(chance) for _ in range(600))]
    chat = Chat(space="here", title="Old")
    async with importing(db, chat, pack_chat(jsonl(lines).encode()), Cast([]), Author("ann", "Ann")):
        assert await Chats(db).count("here") == 0

    async with Chats(db).reading(chat.id) as tree:
        assert parsed(write_chat(await logged(tree, str))) == lines
        path = await tree.latest(1000)
        assert [message.parent_id for message in path] == [None, *(message.id for message in path[:-1])]
        assert tree.chat.head_id == path[-1].id
    await planting.uproot(db, chat.id)
    async with db.read() as session:
        assert [await session.scalar(select(table.id)) for table in (Chat, Message)] == [None, None]


def test_any_message_reads_back_as_it_was_left_after_edits_and_swipes():
    chance = random.Random(4)
    log = read_chat(jsonl([HEADER, *(sloppy_line(chance) for _ in range(1000))]).encode())
    for number, message in enumerate(log.messages):
        swipes = [*message.swipes, *[LoggedSwipe("New", "Why")] * chance.randrange(2)]
        chosen = chance.randrange(len(swipes))
        swipes[chosen] = replace(swipes[chosen], text=swipes[chosen].text + chance.choice(["", " edited"]))
        log.messages[number] = replace(message, swipes=swipes, chosen=chosen, hidden=chance.random() < 0.3)

    def essence(log):
        return [(message.swipes, message.chosen, message.hidden, message.is_user) for message in log.messages]

    assert essence(read_chat(write_chat(log))) == essence(log)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n \n"])
def test_a_chat_reads_the_same_however_it_was_saved(encoding, end):
    data = (end + jsonl(LINES, end)).encode(encoding)
    log = read_chat(data)
    assert is_chat(data) and (log.name, log.damaged) == ("Mira", [])
    assert parsed(write_chat(log)) == LINES


def test_a_reply_stopped_inside_an_emoji_is_kept():
    assert read_chat(rb'{"mes": "Hi \ud83d"}').messages[0].swipes[0].text == "Hi \ufffd"


def test_what_cannot_be_read_is_refused_with_its_reason(monkeypatch):
    monkeypatch.setattr(chatlog, "MOST_LINES", 5)
    files = {
        "chat-file-unknown": b'{"name": "Mira", "first_mes": "Hi", "create_date": 1}',
        "chat-file-too-long": b'{"mes": ""}\n' * 6,
        "file-not-utf8": '{"mes": "Hi"}\n{"mes": "Café"}'.encode("cp1252"),
    }
    for key, data in files.items():
        with pytest.raises(UserError, match=key):
            read_chat(data)


@pytest.mark.parametrize(
    "spelling",
    ["June 19, 2023 2:20pm", "Jun 19, 2023 2:20 PM", "2023-06-19@14h20m00s000ms", "2023-6-19 @14h 20m 0s 0ms"],
)
def test_a_date_with_no_zone_is_local(spelling):
    assert read_date(spelling) == datetime(2023, 6, 19, 14, 20).astimezone().timestamp()


@pytest.mark.parametrize("spelling", [1687184400000, "1687184400000", "2023-06-19T14:20:00.000Z"])
def test_epoch_and_iso_dates_are_exact(spelling):
    assert read_date(spelling) == datetime(2023, 6, 19, 14, 20, tzinfo=UTC).timestamp()
