"""Fast recall over a real database: what it finds, what it must never find, and what it costs."""

import asyncio
import random
from contextlib import aclosing
from datetime import datetime
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import func, select

from innkeep.core.chats.branching import branch
from innkeep.core.chats.tree import Tree
from innkeep.core.chats.witnesses import ALOUD, Viewpoint
from innkeep.core.llm.backend import ModelError
from innkeep.core.llm.queue import Ticket
from innkeep.core.memory.graph import Graph, Source, name_id
from innkeep.core.memory.operations import Entry, Link, Write
from innkeep.core.memory.recall import embedders, fast, local
from innkeep.core.memory.recall.config import RecallConfig
from innkeep.core.memory.recall.dates import Date, find_date
from innkeep.core.memory.recall.fast import Recall
from innkeep.core.memory.recall.found import Query, Why
from innkeep.core.memory.recall.passages import passages
from innkeep.core.memory.recall.probe import make_probe
from innkeep.core.memory.recall.shelves import spans
from innkeep.core.memory.tally import Tally
from innkeep.core.prompt.scene import Line
from innkeep.core.scenes.history import WHISPERED
from innkeep.core.store.tables import Chat, Message, Role, Status, Whisper
from innkeep.core.store.tables.memory import Origin
from innkeep.core.store.tables.recall import RecallVector
from innkeep.errors import UserError
from tests.core.test_tree import step

TICKET = Ticket("here")
OFF, BACKEND = RecallConfig(embeddings="off"), RecallConfig(embeddings="backend")
CHATTER = [f"The rain kept falling on day {n}." for n in range(30)]
SUBJECTS = (("hound", "dog"), ("rain",), ("sword",))


class Embeddings:
    """A connection that knows of three subjects."""

    name, connection = "default", SimpleNamespace(model="tiny")

    def __init__(self):
        self.texts, self.down = [], False

    async def embed(self, texts, ticket, model):
        if ticket.person == "broke":
            raise UserError("quota-tokens")
        if self.down or any(len(text.encode()) > 2000 for text in texts):
            raise ModelError("model-no-embeddings")
        self.texts += texts
        return [[*(float(any(w in text for w in words)) for words in SUBJECTS), 0.1, 0.2] for text in texts]


@pytest.fixture
async def recall(db):
    async with aclosing(Recall(db, OFF, {})) as opened:
        yield opened


async def tell(db, *said, chat_id=1):
    """Each is a text, or the columns of a message."""
    async with db.write() as session:
        if not (chat := await session.get(Chat, chat_id)):
            session.add(chat := Chat(space="here", title="Mira"))
            await session.flush()
        for each in said:
            columns = {"role": Role.CHARACTER, "name": "Mira"} | ({"text": each} if isinstance(each, str) else each)
            await Tree(session, chat).append(Message(status=Status.DONE, **columns))


async def change(db, depth, how):
    async with db.write() as session:
        tree = Tree(session, await session.get_one(Chat, 1))
        message = await session.scalar(tree.story().filter_by(depth=depth))
        if how == "remove":
            await tree.remove(message)
        elif how in ("hide", "unhide"):
            message.hidden = how == "hide"
        else:
            tree.rewrite(message, how)


async def texts(recall, text, viewpoint=ALOUD, chat_id=1, messages=10):
    return [each.text for each in (await recall.search(chat_id, TICKET, text, viewpoint, messages=messages)).messages]


def graph_of(*operations):
    return Tally([Entry(1, Origin.EXTRACTION, Source(0, 0), operations)]).graph


def person(title, *aliases, **fields):
    return Write(id=name_id("person", title), type="person", title=title, aliases=aliases, fields=fields)


def asking(*said, graph=None, below=1000, **more):
    lines = [Line(below + n, Role.PLAYER, "Ann", text) for n, text in enumerate(said)]
    return Query(1, TICKET, lines, below, graph=graph or Graph(), **more)


async def vectors_stored(db):
    async with db.read() as session:
        return await session.scalar(select(func.count()).select_from(RecallVector))


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("She buried the lanterns.", "Who is burying a lantern?"),
        ("Иван спрятал ключи под мельницей.", "Где ключ Ивана?"),
        ("Там растёт ёлка.", "Помнишь елку?"),
        ("他把钥匙藏在磨坊下面。", "钥匙在哪里？"),
    ],
)
async def test_words_match_in_any_form(db, recall, fact, question):
    await tell(db, *CHATTER[:15], fact, *CHATTER[15:])
    best = (await recall.search(1, TICKET, question)).messages[0]
    assert (best.text, best.depth, best.why) == (fact, 15, Why.WORDS) and best.detail


async def test_only_what_has_left_the_window_is_recalled_and_nothing_if_nothing_matches(db, recall):
    await tell(db, "The key is iron.", *CHATTER, "The key is lost.")
    assert (await recall.fast(asking("Where is the key?", below=20), 5, 1)).messages[0].text == "The key is iron."
    assert all(each.depth < 20 for each in (await recall.fast(asking("The key, rain?", below=20), 5, 50)).messages)
    for nothing in ("Zeppelin?", "", "?!", "\0", "(.*["):
        assert await texts(recall, nothing) == []
    assert await texts(recall, "key", chat_id=404) == []


async def test_of_a_long_reply_the_part_that_matters_is_quoted(db, recall):
    await tell(db, " ".join([*CHATTER, "The password is marigold.", *CHATTER]))
    [quoted] = await texts(recall, "What was the password?")
    assert "The password is marigold." in quoted and len(quoted) < 450 and quoted[0] == quoted[-1] == "…"


async def test_a_question_outweighs_scenery_and_a_pronoun_leans_on_it(db, recall):
    await tell(db, "The locket was my mother's.", *CHATTER, "Wind, dust and smoke filled the yard.", *CHATTER)
    for said in ("*Wind, dust and smoke fill the yard.* Whose locket?", "*I hold up the locket.* Do you know it?"):
        assert "locket" in (await recall.fast(asking(said), 5, 1)).messages[0].text


async def test_a_speaker_and_a_date_are_cues(db, recall):
    def said(name, day):
        return {"name": name, "text": f"I baked {day} pies.", "created_at": datetime(2023, 5, day, 12).timestamp()}  # noqa: DTZ001

    await tell(db, said("Mira", 1), said("Ann", 2), said("Mira", 20), said("Mira", 28))
    assert (await texts(recall, "What did Ann bake?"))[0] == "I baked 2 pies."
    assert (await texts(recall, "What did Mira bake on 20 May, 2023?"))[0] == "I baked 20 pies."


@pytest.mark.parametrize(
    ("name", "alias", "fact", "question"),
    [
        ("Odessa", "the Heron", "Odessa sleeps at the mill.", "Where is the Heron's bed?"),
        ("Одетта", "Цапля", "У Одетты есть дом.", "Отведи меня к Цапле."),
        ("欧黛", "苍鹭", "欧黛住在灯塔。", "带我去找苍鹭。"),
    ],
)
async def test_an_alias_finds_the_node_its_neighbours_and_what_was_said_under_another_name(
    db, recall, name, alias, fact, question
):
    await tell(db, fact, *CHATTER)
    her, friend = person(name, alias), person("Tobin")
    graph = graph_of(her, friend, person("Will"), Link(source=her.id, relation="allied_with", target=friend.id))
    found = await recall.fast(asking("I will go.", question, graph=graph), 5, 1)
    assert [(each.node.title, each.why, each.detail) for each in found.nodes] == [
        (name, Why.NAMED, alias),
        ("Tobin", Why.LINKED, name),
    ]
    assert [each.text for each in found.messages] == [fact]
    unwanted = asking(question, graph=graph, wanted=lambda node: node.title != name)
    assert [each.node.title for each in (await recall.fast(unwanted, 5, 1)).nodes] == ["Tobin"]


async def test_a_changed_graph_is_followed(db, recall):
    await tell(db, *CHATTER)
    for goal, count in (("rubies", 1), ("pearls", 0)):
        found = await recall.fast(asking("Rubies?", graph=graph_of(person("Tobin", goal=goal))), 5, 0)
        assert len(found.nodes) == count


async def test_edits_hiding_and_removal_take_effect_at_once_and_on_what_was_kept(db, recall):
    await tell(db, "The key is iron.", *CHATTER)
    [kept] = [each.ref for each in (await recall.search(1, TICKET, "iron", messages=1)).messages]
    assert (await recall.reread(1, ALOUD, [[*kept]]))[0].text == "The key is iron."
    assert await recall.reread(2, ALOUD, [kept]) == [None]
    for how, now in (("hide", None), ("unhide", "iron"), ("The key is brass.", "brass"), ("remove", None)):
        await change(db, 0, how)
        assert await texts(recall, "key", messages=1) == [f"The key is {now}."] * bool(now)
        assert bool((await recall.reread(1, ALOUD, [kept]))[0]) == (now == "iron")


async def test_an_index_that_is_behind_returns_nothing_stale_and_says_so(db, recall, monkeypatch):
    await tell(db, "The key is iron.", *CHATTER)
    assert (await recall.fast(asking("key", below=20), 0, 1)).complete
    await change(db, 0, "Nothing.")
    monkeypatch.setattr(fast, "TURN_SECONDS", 0)
    found = await recall.fast(asking("key", below=20), 0, 1)
    assert not found.complete and not found.messages


@pytest.mark.parametrize("seed", range(3))
async def test_after_any_operations_exactly_the_story_is_found(db, recall, seed):
    dice, model = random.Random(seed), []
    await tell(db)
    for number in range(45):
        async with db.write() as session:
            await step(Tree(session, await session.get_one(Chat, 1)), model, dice, number)
        story = [swipes[chosen] for swipes, chosen in model]
        gone = [f"{kind}{n}" for kind in "me" for n in range(number + 1) if f"{kind}{n}" not in story]
        assert sorted(await texts(recall, " ".join(story), messages=99)) == sorted(story)
        assert await texts(recall, " ".join(gone)) == []


async def test_a_character_recalls_only_what_it_witnessed_and_its_own_whispers(db, recall):
    await tell(db, "A secret of old.", {"text": "A secret of one.", "witnesses": ["1"]})
    await tell(db, {"text": "A secret of two.", "witnesses": ["1", "2"]})
    async with db.write() as session:
        told = {"text": "My secret is ash.", "answer": "Your secret is safe."}
        session.add(Whisper(chat_id=1, depth=0, seat=2, person="ann", name="Ann", hearer="Bo", **told))
    late = Viewpoint(2, partial=True, late=True)
    assert await texts(recall, "secret", late) == ["A secret of two."]
    assert len(await texts(recall, "secret", Viewpoint(2, partial=True))) == 2
    found = (await recall.search(1, TICKET, "secret", Viewpoint(2, confidant=True))).messages
    whispers = [each for each in found if each.whisperer == "ann"]
    assert {(each.name, each.text) for each in whispers} == {
        ("Ann", "[Whispered to Bo; nobody else hears it] My secret is ash."),
        ("Bo", "[Whispered to Ann; nobody else hears it] Your secret is safe."),
    }
    for other in (ALOUD, Viewpoint(1, confidant=True), Viewpoint(2, confidant=True, reader="eve")):
        assert len(await texts(recall, "secret", other)) == 3
        assert await recall.reread(1, other, [each.ref for each in whispers]) == [None, None]
    assert sum(map(bool, await recall.reread(1, late, [each.ref for each in found]))) == 1


async def test_vectors_find_other_words_are_made_once_and_go_with_their_message(db):
    await tell(db, *CHATTER[:15], "My hound is grey.", *CHATTER[15:])
    backend, graph = Embeddings(), graph_of(person("Rex", kind="hound"), *(person(f"Man{n}") for n in range(9)))

    async def session_of(chat_id):
        backend.texts.clear()
        async with aclosing(Recall(db, BACKEND, {"default": backend})) as recall:
            await recall.search(chat_id, TICKET, "", graph=graph)
            await recall.settle()
            return await recall.search(chat_id, TICKET, "A dog?", graph=graph)

    first = await session_of(1)
    assert (first.messages[0].text, first.messages[0].why) == ("My hound is grey.", Why.MEANING)
    assert [(each.node.title, each.why) for each in first.nodes] == [("Rex", Why.MEANING)]
    assert await vectors_stored(db) == 31 + 6 + 10  # Sentences, words and rows.
    assert await session_of(1) == first and backend.texts == ["Hello.", "A dog?"]
    async with db.read() as session:
        last = await session.get_one(Message, 31)
    copy = await branch(db, 1, last, "Copy")
    assert (await session_of(copy.id)).messages[0].depth == 15 and backend.texts == ["Hello.", "A dog?"]
    await change(db, 15, "remove")
    assert await vectors_stored(db) == 2 * 47 - 3


@pytest.mark.parametrize("trouble", ["backend", "extra", "download", "damaged"])
async def test_words_serve_when_there_are_no_embeddings(db, trouble, monkeypatch, tmp_path, caplog):
    await tell(db, "The key is iron.", *CHATTER)
    monkeypatch.setattr(local, "models_folder", lambda: tmp_path / "models")
    monkeypatch.setattr(local, "EXTRA", ["no_such_module"] if trouble == "extra" else [])
    if trouble == "damaged":
        (tmp_path / "models" / local.NAME).mkdir(parents=True)
    else:
        (tmp_path / "models").touch()  # No folder can be made there, so nothing is downloaded.
    (backend := Embeddings()).down = True
    async with aclosing(
        Recall(db, BACKEND if trouble == "backend" else RecallConfig(), {"default": backend})
    ) as recall:
        for _ in range(2):
            recall.prepare(1, TICKET)
            await recall.settle()
            assert await texts(recall, "key", messages=1) == ["The key is iron."]
    assert caplog.text.count("Recall goes by words and names alone") == 1


async def test_a_word_of_like_meaning_is_found_in_a_sentence_about_something_else(db):
    class Distracted(Embeddings):
        async def embed(self, texts, ticket, model):
            return await super().embed([text.replace("hound, ", "") for text in texts], ticket, model)

    fact = "Past the mill, the well, the forge, the hound, the barn and the gate, rain fell."
    await tell(db, *CHATTER[:15], {"text": fact, "witnesses": ["1"]}, *CHATTER[15:])
    async with aclosing(Recall(db, BACKEND, {"default": Distracted()})) as recall:
        recall.prepare(1, TICKET)
        await recall.settle()
        best = (await recall.search(1, TICKET, "A dog?")).messages[0]
        assert (best.text, best.why, best.detail) == (fact, Why.MEANING, "")
        assert await texts(recall, "A dog?", Viewpoint(2, partial=True)) == []


async def test_one_payers_refusal_takes_embeddings_from_nobody_else(db, caplog):
    await tell(db, *CHATTER)
    broke = Ticket("there", person="broke")
    async with aclosing(Recall(db, BACKEND, {"default": Embeddings()})) as recall:
        for ticket in (broke, TICKET, broke, TICKET):  # Refused on opening, on indexing and on asking.
            await tell(db, f"My hound is grey, {ticket.space}.")
            recall.prepare(1, ticket)
            await recall.settle()
            found = (await recall.search(1, ticket, "A dog?")).messages
            assert ["hound" in each.text for each in found[:1]] == [True] * (ticket is TICKET)
    assert not caplog.records


async def test_a_row_too_long_for_the_backend_stops_nothing(db):
    await tell(db, *CHATTER, "My hound is grey.")
    graph = graph_of(person("Rex", **{f"note{n}": "很长的故事" * 30 for n in range(6)}))
    async with aclosing(Recall(db, BACKEND, {"default": Embeddings()})) as recall:
        await recall.search(1, TICKET, "", graph=graph)
        await recall.settle()
        assert await texts(recall, "A dog?", messages=1) == ["My hound is grey."]


async def test_no_turn_waits_for_the_download(db, monkeypatch):
    began = asyncio.Event()

    async def never():
        began.set()
        await asyncio.Event().wait()

    monkeypatch.setattr(embedders, "fetch_model", never)
    await tell(db, "The key is iron.", *CHATTER)
    async with aclosing(Recall(db, RecallConfig(embeddings="local"), {})) as recall:
        for _ in range(2):
            found = await recall.fast(asking("key", below=20), 0, 1)
            assert found.complete and found.messages[0].text == "The key is iron."
            await began.wait()


async def test_rows_that_are_gone_are_not_embedded_later(db):
    await tell(db, *CHATTER)
    backend, broke = Embeddings(), Ticket("here", person="broke")
    async with aclosing(Recall(db, BACKEND, {"default": backend})) as recall:
        for ticket, graph in ((broke, graph_of(person("Rex"))), (broke, Graph()), (TICKET, Graph())):
            await recall.search(1, ticket, "", graph=graph)
            await recall.settle()
    assert CHATTER[0] in backend.texts and not any("Rex" in text for text in backend.texts)


async def test_a_repeated_sentence_hides_no_news_but_a_repeated_passage_is_quoted_once(db, recall):
    old, new = (f"You ask about the silver key? It lies in the {place} now." for place in ("well", "barn"))
    await tell(db, old, *CHATTER, old, *CHATTER, new)
    assert sorted(text for text in await texts(recall, "The silver key?") if "key" in text) == [new, old]


def test_a_whisper_is_searched_for_by_its_own_words():
    def probe(text):
        return make_probe([Line(0, Role.PLAYER, "Ann", text)], ["Bo"], lambda _: ())

    assert probe(WHISPERED.format("Bo", "Where is the key?")) == probe("Where is the key?")


@pytest.mark.parametrize("mark", ".!。")
def test_a_run_of_marks_is_cut_like_any_text(mark):
    assert max(end - start for sentences in passages(mark * 50_000) for start, end in sentences) < 320


async def test_idle_chats_leave_memory_and_are_found_again(db):
    async with aclosing(Recall(db, RecallConfig(embeddings="off", memory_mb=1), {})) as recall:
        for chat_id in range(1, 26):
            await tell(db, f"The key is in box{chat_id}.", chat_id=chat_id)
            await texts(recall, "key", chat_id=chat_id)
        assert 1 not in recall._finder._indexes and 25 in recall._finder._indexes
        assert await texts(recall, "key") == ["The key is in box1."]
        recall.forget_chat(1)
        assert 1 not in recall._finder._indexes


@given(st.integers(0, 200_000))
def test_spans_cover_the_story_once_and_are_few(length):
    found = [*spans(length)]
    assert [0, *(each.last + 1 for each in found)] == [*(each.first for each in found), length]
    assert len(found) <= length // 2048 + 10


@given(st.text(" \n.?*。ab я雨1", max_size=900) | st.text(max_size=80))
def test_passages_lose_no_word_and_any_line_can_be_asked(text):
    cut = [text[start:end] for sentences in passages(text) for start, end in sentences]
    assert "".join("".join(cut).split()) == "".join(text.split())
    assert len(make_probe([Line(0, Role.PLAYER, text[:5], text)], [text[:5]], lambda _: ()).gist) <= 200


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("on October 13, 2023", Date(2023, 10, 13)),
        ("the 3rd of May", Date(None, 5, 3)),
        ("in June", Date(None, 6, None)),
        ("5 марта 2024", Date(2024, 3, 5)),
        ("в мае", Date(None, 5, None)),
        ("2023年7月7日", Date(2023, 7, 7)),
        ("2023-01-02", Date(2023, 1, 2)),
        ("May I ask April?", None),
    ],
)
def test_dates_are_read(text, date):
    assert find_date(text)[0] == date
