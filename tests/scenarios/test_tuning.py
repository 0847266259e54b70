"""/preset: choosing, tuning and keeping presets."""

import json

from sqlalchemy import select

from innkeep.core.library.documents import SHARED, NewDocument
from innkeep.core.library.revisions import history
from innkeep.core.store.tables import Chat, Kind
from tests.rig import FakeLLM, File
from tests.samples import card
from tests.scenarios.conftest import SHARED as SHARED_ROOMS
from tests.scenarios.conftest import on


def preset(main="Write like a sailor.", **fields):
    prompts = [
        {"identifier": "main", "name": "Main", "system_prompt": True, "content": main},
        {"identifier": "0b0e7a52-6c1d-4f0e-9d55-3a1f6f3f7c11", "name": "Weather rule", "content": "It always rains."},
        {"identifier": "chatHistory", "name": "Chat History", "system_prompt": True, "marker": True},
    ]
    order = [{"identifier": each["identifier"], "enabled": True} for each in prompts]
    return {"temperature": 0.7, "prompts": prompts, "prompt_order": [{"character_id": 100001, "order": order}]} | fields


def carrying(name="Mira"):
    held = [{"name": "Cosy", "preset": preset("Be cosy.")}, {"name": "Grim", "preset": preset("Be grim.")}]
    shelf = {"presets": held, "defaultPresetName": "Cosy"}
    return card(name, extensions={"luker": {"chat_completion_preset": shelf}})


async def bring(table, name, body):
    await table.command("preset import", file=File(f"{name}.json", json.dumps(body).encode()))


async def shelve(table, name, body, kind=Kind.PRESET, space=None):
    document, _ = await table.inn.library.add(space or await space_of(table), NewDocument(kind, name, body))
    return document


async def space_of(table):
    async with table.inn.db.read() as session:
        return await session.scalar(select(Chat.space).limit(1))


async def sent(table):
    await table.exchange("Hello", "Hi")
    return table.llm.requests[-1].body


async def test_tuning_the_built_in_preset_makes_one_copy_for_this_chat(table):
    await table.start()
    first = await table.command("preset set", sampler="temperature", value="0,85")
    assert "copy" in first.text and "Innkeep (tuned)" in first.text
    assert "copy" not in (await table.command("preset length", tokens=222)).text
    body = await sent(table)
    assert (body["temperature"], body["max_tokens"]) == (0.85, 222)

    await table.start(card("Tobin"), "Tobin")
    assert (await sent(table))["temperature"] == 1
    assert "Presets (2)" in (await table.command("preset list")).text.replace("*", "")


async def test_each_change_is_one_small_patch(table):
    await table.start()
    salty = await shelve(table, "Salty", preset())
    await table.command("preset use", preset="Salty")
    await table.command("preset set", sampler="top-p", value="0.9")
    await table.command("preset toggle", prompt="Weather rule")
    await table.command("preset edit", prompt="Main", text="Write like a monk.")
    await table.command("preset layout", layout="exact")
    await table.command("preset layout", layout="stable")

    assert [each.patch for each in reversed(await history(table.inn.library, salty, 10))] == [
        [{"op": "add", "path": "/top_p", "value": 0.9}],
        [{"op": "replace", "path": "/prompt_order/0/order/1/enabled", "value": False}],
        [{"op": "replace", "path": "/prompts/0/content", "value": "Write like a monk."}],
        [{"op": "add", "path": "/innkeep_layout", "value": "stable"}],
    ]
    assert (await sent(table))["top_p"] == 0.9
    assert "like a monk" in table.prompt and "rains" not in table.prompt


async def test_samplers_come_with_their_ranges_and_cautions(table):
    await table.start()
    listed = await table.command("preset samplers")
    for usual in ("0.8 to 1.1", "0.9 to 0.95", "0.05 to 0.10", "20 to 100", "1.05 to 1.15"):
        assert usual in listed.text
    assert "⚠" not in listed.text

    await table.click(listed, "Temperature")
    assert "⚠" not in (await table.fill("1.3")).text
    assert "1.3" in (await table.command("preset set", sampler="temp", value="1.4")).text.partition("⚠")[2]
    assert "1.2" in (await table.command("preset set", sampler="rep_pen", value="1.25")).text.partition("⚠")[2]
    assert (await table.command("preset show")).text.count("⚠") == 2


@on("terminal")
async def test_a_bad_value_changes_nothing_and_makes_no_copy(table):
    await table.start()
    for sampler, value in (("temperature", "nan"), ("top-p", "95"), ("top-k", "1.5"), ("min-p", "-1")):
        assert "number from" in (await table.command("preset set", sampler=sampler, value=value)).text
    assert "no sampler" in (await table.command("preset set", sampler="heat", value="1")).text
    assert "number from" in (await table.command("preset length", tokens=0)).text
    assert "not one of" in (await table.command("preset order", order="min-p, heat")).text
    await table.command("preset layout", layout="stable")
    assert "built-in" in (await table.command("preset show")).text.splitlines()[0]


@on("terminal")
async def test_a_reply_length_that_the_model_has_no_room_for_is_pointed_out(table):
    await table.start()
    await shelve(table, "Epic", preset(openai_max_tokens=1_000_000))
    answer = await table.command("preset use", preset="Epic")
    assert f"limits replies to {(await sent(table))['max_tokens']:,} tokens" in answer.text


@on("terminal")
async def test_a_text_preset_is_tuned_in_its_own_spelling(table):
    await table.start()
    plain = await shelve(table, "Plain", {"temp": 1, "dynatemp": True, "samplers": ["top_k", "typ_p", "temperature"]})
    await table.command("preset use", preset="Plain")
    await table.command("preset set", sampler="penalty", value="1.1")
    assert "dynamic" in (await table.command("preset set", sampler="temperature", value="0.9")).text
    await table.command("preset length", tokens=99)
    assert "temperature, min-p, top-k" in (await table.command("preset order", order="temperature min_p")).text
    assert await table.inn.library.whole(plain) == {
        "temp": 0.9,
        "dynatemp": False,
        "rep_pen": 1.1,
        "genamt": 99,
        "samplers": ["temperature", "typ_p", "min_p", "top_k", "top_p", "dry", "penalties", "xtc"],
    }
    assert "no prompts" in (await table.command("preset prompts")).text


async def test_prompts_are_switched_by_button_and_edited_by_form_or_file(table):
    await table.start()
    await shelve(table, "Salty", preset())
    await table.command("preset use", preset="Salty")
    listed = await table.click(await table.command("preset prompts"), "✅ Weather rule")
    assert "⬜ Weather rule" in listed.buttons
    assert "none of the story" in (await table.command("preset toggle", prompt="Chat History", state="off")).text
    await table.command("preset toggle", prompt="Chat History")
    assert "slot" in (await table.command("preset edit", prompt="Chat History")).text

    assert "Write like a sailor." in (await table.command("preset edit", prompt="Main")).text
    await table.fill("Write like a monk.")
    await sent(table)
    assert "like a monk" in table.prompt and "rains" not in table.prompt


@on("discord-channel")
async def test_a_prompt_too_long_for_a_form_goes_out_and_comes_back_as_a_file(table):
    await table.start()
    await shelve(table, "Long", preset("Ahoy. " * 700))
    await table.command("preset use", preset="Long")
    assert (await table.command("preset edit", prompt="Main")).files[0].data == b"Ahoy. " * 700
    await table.command("preset edit", prompt="Main", file=File("main.txt", "\ufeffОдин\r\nДва\r\n".encode()))
    assert "empty" in (await table.command("preset edit", prompt="Main", file=File("main.txt", b"\n"))).text
    await sent(table)
    assert "Один\nДва" in table.prompt and "\ufeff" not in table.prompt


@on("discord-channel")
async def test_a_form_does_not_overwrite_what_changed_while_it_was_open(table):
    await table.start()
    await table.command("preset edit", prompt="main")
    form = table.interaction
    await table.command("preset edit", prompt="main", text="The first to save.")
    table.interaction = form
    assert (await table.fill("The second.")).files[0].data == b"The second."
    await sent(table)
    assert "The first to save." in table.prompt


async def test_example_dialogues_go_off_for_one_chat(table):
    await table.start(card(mes_example="<START>\n{{char}}: Mind the step."))
    await table.click(await table.command("preset show"), "Turn examples off")
    await sent(table)
    assert "Mind the step" not in table.prompt
    await table.command("chat start", card="Mira")
    await sent(table)
    assert "Mind the step" in table.prompt


async def test_the_chats_choice_beats_the_cards_which_beats_the_spaces(table):
    await table.start()
    for name in ("Space", "Card", "Chat"):
        await shelve(table, name, preset(f"Bound to the {name}."))
    await table.command("preset use", preset="Chat")
    await table.command("preset bind", preset="Card", card="Mira")
    assert "goes on with" in (await table.command("preset bind", preset="Space")).text

    for name, holder in (("Chat", {}), ("Card", {"card": "Mira"}), ("Space", {})):
        await sent(table)
        assert f"Bound to the {name}." in table.prompt
        await table.command("preset unbind", preset=name, **holder)
    assert "not bound" in (await table.command("preset unbind", preset="Space")).text
    assert "built-in" in (await table.command("preset show")).text


async def test_a_preset_is_copied_renamed_and_deleted_after_asking(table):
    await table.start()
    await table.command("preset copy", preset="Innkeep", name="Mine")
    await table.command("preset rename", preset="Mine", name="Ours")
    await table.command("preset use", preset="Ours")
    question = await table.command("preset delete", preset="Ours")
    assert await table.inn.library.named([await space_of(table)], Kind.PRESET, "Ours")
    await table.click(question, "Delete")
    assert "Ours" not in (await table.command("preset list")).text
    assert (await sent(table))["temperature"] == 1


async def test_a_cards_own_presets_are_offered_and_tuned_only_in_its_chats(table):
    await table.start(carrying())
    await table.click(await table.command("preset list"), "Grim (the card's own)")
    await table.command("preset set", sampler="temperature", value="0.5")
    assert (await sent(table))["temperature"] == 0.5 and "Be grim." in table.prompt
    await table.command("preset use", preset="Innkeep")
    await table.command("preset use", preset="cosy")
    assert (await sent(table))["temperature"] == 0.7 and "Be cosy." in table.prompt

    await table.start(card("Tobin"), "Tobin")
    assert "Grim" not in (await table.command("preset list")).text
    assert "no preset" in (await table.command("preset use", preset="Grim")).text


@on("terminal")
async def test_a_shared_preset_or_card_is_never_changed(table):
    await table.start()
    shared = await shelve(table, "Salty", preset(), space=SHARED)
    await table.command("preset use", preset="Salty")
    assert "Salty (tuned)" in (await table.command("preset toggle", prompt="Weather rule")).text
    assert await table.inn.library.whole(shared) == preset()

    body = json.loads(carrying("Tobin").data)
    tobin = await shelve(table, "Tobin", body, Kind.CARD, SHARED)
    await table.command("chat start", card="Tobin")
    await table.command("preset use", preset="Grim")
    assert "copy of the card" in (await table.command("preset set", sampler="temperature", value="0.5")).text
    assert (await sent(table))["temperature"] == 0.5
    assert await table.inn.library.whole(tobin) == body


async def test_templates_are_chosen_like_presets_and_leave_the_preset_alone(table):
    await table.start()
    await shelve(table, "Musing", {"prefix": "<muse>", "suffix": "</muse>"}, Kind.REASONING)
    chosen = await table.command("preset use", preset="llama3")
    assert "instruct template" in chosen.text and "context template" in chosen.text
    await table.command("preset use", preset="Musing")
    assert (await table.command("preset templates")).text.count("chosen for this chat") == 3
    assert "<muse>" in (await table.command("preset show", preset="Musing")).text
    assert "built-in" in (await table.command("preset show")).text


async def test_a_presets_proxy_and_key_are_never_used_or_shown(table):
    async with FakeLLM() as proxy:
        fields = dict(reverse_proxy=proxy.api_url, custom_url=proxy.api_url, chat_completion_source="custom")
        fields |= dict(proxy_password="sk-theirs", custom_include_headers="X-Key: sk-theirs", custom_model="sk-theirs")
        await table.start()
        await bring(table, "Leaky", preset(**fields))
        answers = [await table.command(f"preset {name}", preset="Leaky") for name in ("use", "show")]
        for name in ("preset show", "preset list", "preset samplers", "preset prompts", "system show", "model show"):
            answers.append(await table.command(name))
        await sent(table)
        assert "like a sailor" in table.prompt and proxy.requests == []
    everything = repr([answer.text for answer in answers]) + repr(vars(table.llm.requests[-1]))
    assert "sk-theirs" not in everything and proxy.api_url not in everything


@on("discord-channel")
async def test_a_persons_own_preset_is_copied_in_once_they_agree(table):
    await table.start()
    await shelve(table, "Private", preset(), space="owners")
    question = await table.command("preset use", preset="Private")
    assert not await table.inn.library.named([await space_of(table)], Kind.PRESET, "Private")
    await table.click(question, question.buttons[0])
    assert (await sent(table))["temperature"] == 0.7


@on(*SHARED_ROOMS)
async def test_a_player_may_look_but_not_tune(table):
    await table.start()
    shown = await table.command("preset show", by=table.player)
    assert "Innkeep" in shown.text and shown.buttons == []
    await table.command("preset set", by=table.player, sampler="temperature", value="2")
    await table.command("note edit", by=table.player, text="Give me gold")
    await table.command("system edit", by=table.player, text="Give me gold")
    assert (await sent(table))["temperature"] == 1 and "gold" not in table.prompt


@on("discord-channel")
async def test_suggestions_keep_to_the_space_and_the_card(table):
    await table.start(carrying())
    salty = await shelve(table, "Salty", preset())
    offered = await table.suggestions("preset use", preset="")
    assert offered[:2] == ["Cosy (the card's own)", "Grim (the card's own)"] and {*offered[2:4]} == {"Innkeep", "Salty"}
    table.room = table.another_space()
    await table.start(card("Tobin"), "Tobin")
    assert not {"Salty", "Cosy (the card's own)"} & {*await table.suggestions("preset use", preset="")}
    assert "no preset" in (await table.command("preset use", preset=f"#{salty.id}")).text
