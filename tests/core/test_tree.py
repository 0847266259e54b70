"""The message tree against a plain list of swipe lists."""

import random

import pytest
from sqlalchemy import select

from innkeep.core.chats import branching
from innkeep.core.chats.tree import Tree
from innkeep.core.store.tables import Chat, Derived, Message, Role, Status
from innkeep.core.store.tables.squashes import Squash


def message(number, role=Role.CHARACTER):
    return Message(role=role, status=Status.DONE, name="Mira", text=f"m{number}")


async def step(tree, model, dice, number):
    """One random operation on both. The model holds, for each message of the story, [its swipes, the chosen one]."""
    story, operation = await tree.latest(1000), dice.choice(["say", "say", "say", "swipe", "browse", "edit", "remove"])
    at = dice.randrange(len(story)) if story else None
    if operation == "say" or not story:
        await tree.append(message(number, dice.choice(list(Role))))
        model.append([[f"m{number}"], 0])
    elif operation == "swipe":
        await tree.choose(await tree.add_swipe(message(number), story[-1]))
        model[-1] = [[*model[-1][0], f"m{number}"], len(model[-1][0])]
    elif operation == "browse":
        model[-1][1] = dice.randrange(len(model[-1][0]))
        await tree.choose((await tree.swipes(story[-1]))[model[-1][1]])
    elif operation == "edit":
        tree.rewrite(story[at], f"e{number}")
        model[at][0][model[at][1]] = f"e{number}"
    else:
        await tree.remove(story[at := dice.choice([at, -1])])
        del model[at]


@pytest.mark.parametrize("seed", range(6))
async def test_any_sequence_of_operations_keeps_the_story_and_its_flags_true(db, seed):
    dice, model = random.Random(seed), []
    async with db.write() as session:
        session.add(Chat(id=1, space="here", title="Mira"))
    for number in range(60):
        async with db.write() as session:
            await step(Tree(session, await session.get_one(Chat, 1)), model, dice, number)
        async with db.read() as session:
            tree = Tree(session, await session.get_one(Chat, 1))
            story = await tree.latest(1000)
            assert [each.text for each in story] == [swipes[chosen] for swipes, chosen in model]
            assert tree.chat.head_id == (story[-1].id if story else None)
            if story:
                assert [each.text for each in await tree.swipes(story[-1])] == model[-1][0]

            everything, path = {each.id: each for each in await session.scalars(select(Message))}, []
            while node := everything.get(path[-1].parent_id if path else tree.chat.head_id):
                path.append(node)
            assert set(path) == {each for each in everything.values() if each.on_path}
            assert [each.depth for each in reversed(path)] == list(range(len(path)))


async def test_a_branch_of_many_slices_has_the_swipes_and_all_that_hangs_on_them(db, monkeypatch):
    monkeypatch.setattr(branching, "SLICE", 2)
    async with db.write() as session:
        session.add(chat := Chat(space="here", title="Mira"))
        await session.flush()
        tree = Tree(session, chat)
        for depth in range(7):
            swipes = [
                first := await tree.append(message(f"{depth}a")),
                await tree.add_swipe(message(f"{depth}b"), first),
            ]
            await tree.choose(swipes[depth % 2])
            session.add_all(Derived(message_id=m.id, chat_id=chat.id, kind="k", body={"of": m.text}) for m in swipes)
            session.add(Squash(chat_id=chat.id, first=depth, last=depth, text="", audiences=[]))
        last = (await tree.latest(7))[4]
    new = await branching.branch(db, chat.id, last, "Twig")
    async with db.read() as session:
        story = await Tree(session, await session.get_one(Chat, new.id)).latest(9)
        assert [each.text for each in story] == ["m0a", "m1b", "m2a", "m3b", "m4a"]
        assert [each.parent_id for each in story] == [None, *(each.id for each in story[:-1])]
        hanging = select(Message.text, Derived.body).join(Derived).where(Message.chat_id == new.id)
        hung = (await session.execute(hanging.where(Derived.chat_id == new.id))).all()
        assert len(hung) == 10 and all(body == {"of": text} for text, body in hung)
        assert [*await session.scalars(select(Squash.last).filter_by(chat_id=new.id).order_by(Squash.id))] == [
            *range(5)
        ]
