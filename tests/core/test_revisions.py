"""The revision log, against jsonpatch working on the whole document."""

import copy
import json
import random

import jsonpatch
import pytest
from sqlalchemy import event

from innkeep.core.chats.players import Author
from innkeep.core.library import keeping
from innkeep.core.library.documents import SHARED, Library, NewDocument
from innkeep.core.library.revisions import ConflictError, edit, history, revise, roll_back
from innkeep.core.store.tables import Kind
from innkeep.errors import UserError
from tests.samples import book, card_json

ANN, BEN = Author("a", "Ann"), Author("b", "Ben")


def world(size):
    return {"entries": {str(n): {"uid": n, "key": [f"k{n}"], "content": f"Fact {n}"} for n in range(size)}}


def lore_card(size):
    return card_json(character_book=book(*({"content": f"Fact {n}"} for n in range(size))))


async def stored(db, body, space="here"):
    library = Library(db)
    document, _ = await library.add(space, NewDocument(Kind.CARD if "data" in body else Kind.LOREBOOK, "Mira", body))
    return library, document


def disturb(rng, node):
    """One random change, anywhere in the document."""
    keys = list(node) if isinstance(node, dict) else range(len(node))
    inner = [key for key in keys if isinstance(node[key], dict | list)]
    if inner and rng.random() < 0.8:
        disturb(rng, node[rng.choice(inner)])
        return
    value = rng.choice([{"content": str(rng.random())}, {"a/b~": [True]}, {"a/b~": [{"n": 1}]}, {"entries": []}])
    if keys and rng.random() < 0.4:
        del node[rng.choice(keys)]
    elif isinstance(node, list):
        node.insert(rng.randint(0, len(node)), value)
    else:
        node[rng.choice([*keys, "7", "character_book"])] = value


@pytest.mark.parametrize("seed", range(6))
async def test_any_change_is_one_patch_and_can_be_rolled_back(db, seed):
    rng, states = random.Random(seed), [(world, lore_card)[seed % 2](5)]
    library, document = await stored(db, states[0])
    for _ in range(15):
        disturb(rng, wanted := copy.deepcopy(states[-1]))
        if await edit(library, document, ANN, lambda whole, wanted=wanted: (whole.clear(), whole.update(wanted))):
            assert jsonpatch.apply_patch(states[-1], (await history(library, document, 1))[0].patch) == wanted
            states.append(wanted)
        assert await library.whole(document) == wanted
    for number in [*rng.sample(range(len(states)), 3), 0]:
        await roll_back(library, document, ANN, number)
        assert await library.whole(document) == states[number]


async def test_one_field_of_a_big_book_stores_a_small_patch(db):
    library, document = await stored(db, world(5000))
    await edit(library, document, ANN, lambda entry: entry.update(content="New"), at=("entries", "4321"))
    (revision,) = await history(library, document, 9)
    assert revision.patch == [{"op": "replace", "path": "/entries/4321/content", "value": "New"}]
    assert len(json.dumps([revision.patch, revision.inverse])) < 200


async def test_a_patch_applies_whole_or_not_at_all(db):
    library, document = await stored(db, world(2))
    with pytest.raises(UserError, match="does-not-apply"):
        await revise(library, document, ANN, [{"op": "remove", "path": f"/entries/{n}"} for n in (0, 9)])
    assert (await library.whole(document), document.revision) == (world(2), 0)


async def test_edits_from_one_revision_merge_unless_they_meet(db):
    library, document = await stored(db, world(3))
    await edit(library, document, ANN, lambda entry: entry.update(content="Ann's"), at=("entries", "0"), seen=0)
    await edit(library, document, BEN, lambda entry: entry.update(content="Ben's"), at=("entries", "1"), seen=0)
    with pytest.raises(ConflictError):
        await edit(library, document, BEN, lambda entry: entry.update(content="Ben's"), at=("entries", "0"), seen=0)
    assert [e["content"] for e in (await library.whole(document))["entries"].values()] == ["Ann's", "Ben's", "Fact 2"]


async def test_an_edit_never_lands_on_the_entry_that_moved_into_its_place(db):
    library, document = await stored(db, lore_card(3))
    await revise(library, document, ANN, [{"op": "remove", "path": "/data/character_book/entries/0"}])
    with pytest.raises(ConflictError):
        at = ("data", "character_book", "entries", "1")
        await edit(library, document, BEN, lambda entry: entry.update(content="Ben's"), at=at, seen=0)


async def test_a_name_and_a_picture_roll_back_too(db):
    library, document = await stored(db, lore_card(1))
    await keeping.rename(library, document, ANN, "Mara")
    await keeping.set_picture(library, document, ANN, b"large", b"small")
    assert (document.name, (await library.whole(document))["data"]["name"]) == ("Mara", "Mara")
    await roll_back(library, document, ANN, 0)
    assert (document.name, document.avatar, await library.whole(document)) == ("Mira", None, lore_card(1))


async def test_the_shared_library_is_read_only(db):
    library, document = await stored(db, world(1), SHARED)
    for attempt in (keeping.rename(library, document, ANN, "Mine"), keeping.remove(library, document)):
        with pytest.raises(UserError, match="read-only"):
            await attempt


@pytest.mark.parametrize("body", [world(60), lore_card(60)])
async def test_many_steps_on_entries_cost_few_statements_and_roll_back(db, body):
    rng, wanted, patch = random.Random(1), copy.deepcopy(body), []
    at = "/data/character_book/entries" if "data" in body else "/entries"
    for number in range(150):
        entries = jsonpatch.JsonPointer(at).resolve(wanted)
        old = f"{at}/{rng.choice([*entries] if isinstance(entries, dict) else range(len(entries)))}"
        new = f"{at}/new{number}" if isinstance(entries, dict) else f"{at}/-"
        steps = [("remove", old), ("add", old), ("add", new), ("replace", old), ("add", f"{old}/note")]
        verb, path = rng.choice(steps) if number != 70 else ("add", "/note")
        patch.append({"op": verb, "path": path} | ({} if verb == "remove" else {"value": {"content": str(number)}}))
        wanted = jsonpatch.apply_patch(wanted, copy.deepcopy(patch[-1:]))
    library, document = await stored(db, body)

    for misfit in ({"op": "remove", "path": f"{at}/999"}, {"op": "add", "path": f"{at}/999/a", "value": 1}):
        with pytest.raises(UserError, match="does-not-apply"):
            await revise(library, document, ANN, [*patch, misfit])
    statements = []
    event.listen(db.writers.sync_engine, "before_cursor_execute", lambda *sent: statements.append(sent[2]))
    await revise(library, document, ANN, patch)
    assert await library.whole(document) == wanted and len(statements) < 20
    await roll_back(library, document, ANN, 0)
    assert await library.whole(document) == body
