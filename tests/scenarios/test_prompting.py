"""What is bound to a chat reaches its turns."""

import json
import threading

import pytest

from innkeep.core.library.documents import NewDocument
from innkeep.core.library.settings import change_setting
from innkeep.core.prompt.build import build_prompt
from innkeep.core.store.tables import CastMember, Kind
from tests.rig import FakeLLM, File
from tests.rig.model_servers import FakeLlamaCpp
from tests.samples import GREETING, book, card, card_json
from tests.scenarios.conftest import on
from tests.scenarios.shelf import CHAT, entry, settle, use, use_book, use_preset, use_script
from tests.scenarios.table import PATIENCE

PLAYER, MODEL = 1, 2


@on("terminal")
async def test_the_books_of_card_persona_chat_and_space_all_fire(table):
    await table.start(card(character_book=book({"keys": ["mill"], "content": "About inside."})))
    await table.command("persona new", name="Ash")
    setup = await table.inn.scenes.setup(CHAT)
    places = {"card": setup.cast[0].document.id, "persona": next(iter(setup.players.values())).document_id}
    for name, where in (places | {"chat": "chat", "space": "space"}).items():
        await use_book(table, entry(name, "mill"), name=name, where=where)
    await use_book(table, entry("space", "mill"), name="space", where="chat")
    await table.exchange("The mill?", "Yes")
    assert [table.prompt.count(f"About {name}.") for name in ("inside", *places, "chat", "space")] == [1] * 5


@on("terminal")
async def test_a_cards_book_does_not_fire_twice_when_its_copy_is_bound(table):
    await table.start(card(character_book=book({"keys": ["mill"], "content": "Old."}), extensions={"world": "World"}))
    await use_book(table, entry("mill", "mill"), where=(await table.inn.scenes.setup(CHAT)).cast[0].document.id)
    await table.exchange("The mill?", "Yes")
    assert "About mill." in table.prompt and "Old." not in table.prompt


@on("terminal")
async def test_the_spaces_note_and_lore_settings_and_the_chats_system_prompt_apply(table):
    await table.start()
    await use_book(table, entry("mill", "mill"))
    async with table.inn.db.write() as session:
        await change_setting(session, "owners", "note", {"note_prompt": "It is winter."})
        await change_setting(session, "owners", "world_info", {"world_info_depth": 5})
    await settle(table, system_prompt="Be terse, {{char}}.")
    await table.exchange("The mill?", "Yes")
    await table.exchange("And?", "No")
    assert all(text in table.prompt for text in ("It is winter.", "About mill.", "Be terse, Mira."))


@on("terminal")
async def test_a_cards_preset_is_used_until_the_chat_has_its_own(table):
    carried = {"chat_completion_preset": {"presets": [{"name": "Hers", "preset": {"temperature": 0.31}}]}}
    await table.start(card(extensions={"luker": carried}))
    await settle(table, card_preset="Hers")
    await table.exchange("Hello", "Evening")
    await use_preset(table, temperature=0.72)
    await table.exchange("Well?", "Yes")
    assert [request.body["temperature"] for request in table.llm.requests] == [0.31, 0.72]


@on("terminal")
async def test_a_presets_proxy_and_key_are_never_used(table):
    await table.start()
    async with FakeLLM() as proxy:
        await use_preset(table, reverse_proxy=proxy.api_url, custom_url=proxy.api_url, proxy_password="hunter2")
        await table.exchange("Hello", "Evening")
    request = table.llm.requests[-1]
    assert proxy.requests == [] and "hunter2" not in str(request.headers) + str(request.body)


@on("terminal")
async def test_a_chat_goes_to_its_own_connection_and_model_while_the_config_has_them(table):
    async with FakeLLM() as other:
        table.settings["connections"]["other"] = {"url": other.api_url, "model": other.model}
        await table.restart()
        await table.start()
        await settle(table, connection="other", model="large")
        await table.say("Hello")
    assert [request.body["model"] for request in other.requests] == ["large"]

    del table.settings["connections"]["other"]
    await table.restart()
    await table.exchange("Well?", "Yes")
    assert [request.body["model"] for request in table.llm.requests] == [table.llm.model]


@on("terminal")
async def test_variables_belong_to_the_swipe_that_set_them(table):
    await table.start(card(first_mes="{{setvar::turn::10}}Welcome"))
    await use_preset(table, main="Turn {{incvar::turn}}, purse {{getvar::gold}}.")
    await table.exchange("{{setvar::gold::5}}Hello", "Evening")
    await table.command("swipe")
    await table.restart()
    await table.exchange("Well?", "Yes")
    await table.command("undo")
    await table.exchange("Again", "Yes")
    heard = [request.prompt.partition("\n")[0] for request in table.llm.requests]
    assert heard == ["Turn 11, purse 5."] * 2 + ["Turn 12, purse 5."] * 2


@on("terminal")
async def test_sticky_lore_leaves_with_the_turn_that_called_it_up(table):
    await table.start()
    await use_book(table, entry("mill", "mill", sticky=20))
    await table.exchange("The mill?", "Yes")
    await table.exchange("And?", "No")
    assert "About mill." in table.prompt
    await table.command("undo")
    await table.command("undo")
    await table.exchange("Hello", "Evening")
    assert "About mill." not in table.prompt


async def test_arrival_scripts_change_what_is_stored(table):
    await table.start()
    await use_script(table, "/pls/g", "please", PLAYER, runOnEdit=True)
    await use_script(table, r"/\s*\(OOC.*\)/", "", MODEL)
    await table.exchange("Ale pls", "Here (OOC is this right?)")
    assert "Ale please" in table.prompt and table.story[-1] == "Here"
    assert await table.stored() == [GREETING, "Ale please", "Here"]

    await table.command("edit", message="#2", text="Wine pls")
    assert (await table.stored())[1] == "Wine please"


async def test_display_scripts_and_html_change_only_what_is_shown(table):
    script = {"findRegex": r"/\[hp (\d+)\]/", "replaceString": "<div>Health $1</div>", "placement": [MODEL]}
    scripts = [script | {"markdownOnly": True}]
    await table.start(card(first_mes="<p>Come in</p>[hp 9]", extensions={"regex_scripts": scripts}))
    await table.exchange("Hello", "Ouch [hp 7]")
    assert [post.split() for post in table.story] == [["Come", "in", "Health", "9"], ["Ouch", "Health", "7"]]
    assert await table.stored() == ["<p>Come in</p>[hp 9]", "Hello", "Ouch [hp 7]"]


async def test_a_reply_with_nothing_to_show_still_has_a_post(table):
    await table.start()
    await use_script(table, "/.+/", "", MODEL, markdownOnly=True)
    await table.exchange("Hello", "Evening")
    assert table.story[-1] == "…" and (await table.stored())[-1] == "Evening"


@on("terminal")
async def test_a_continue_with_prefill_joins_where_the_model_says(table):
    await table.start()
    await use_preset(table, continue_prefill=True)
    await table.exchange("Hello", "Good")
    table.llm.script(" evening")
    await table.command("continue")
    assert {"role": "assistant", "content": "Good"} in table.llm.requests[-1].body["messages"][-2:]
    assert table.story[-1] == "Good evening"


@on("terminal")
async def test_in_a_group_those_named_reply_unless_they_are_muted(table):
    await table.start()
    for seat, name in enumerate(["Old Tobin", "Мила", "Bram"], 1):
        new = NewDocument(Kind.CARD, name, card_json(name), source={"file": f"{name}.png"})
        member, _ = await table.inn.library.add("owners", new)
        async with table.inn.db.write() as session:
            session.add(CastMember(chat_id=CHAT, card_id=member.id, seat=seat))
    await settle(table, group={"disabled_members": ["Bram.png"]})
    for text in ("Bram? Mira?", "мила, and Tobin", "Tobin!"):
        await table.say(text)
    await table.command("swipe")
    speakers = [message["name"] for message in await table.export() if not message["is_user"]]
    assert speakers == ["Mira", "Mira", "Мила", "Old Tobin", "Old Tobin"]
    assert "Only Old Tobin speaks" in table.prompt


@pytest.fixture
async def llama(table):
    async with FakeLlamaCpp() as server:
        table.settings["connections"]["default"] = server.connection
        await table.restart()
        yield server
        server.assert_clean()


@on("terminal")
async def test_a_text_preset_gets_the_detected_template_until_one_is_bound(table, llama):
    await table.start()
    await use(table, Kind.PRESET, "Text", {"temp": 0.7, "genamt": 100})
    await use(table, Kind.SYSPROMPT, "Terse", {"content": "Be terse."})
    await use(table, Kind.REASONING, "Musing", {"prefix": "((", "suffix": "))"})
    llama.script("((Hm.)) Even", "ing")
    await table.say("Hello")
    assert "<|im_start|>user\nHello<|im_end|>" in llama.body["prompt"] and "Be terse." in llama.body["prompt"]

    await use(table, Kind.INSTRUCT, "Mine", {"input_sequence": "ASK", "output_sequence": "TELL"})
    await table.command("continue")
    assert llama.body["prompt"].endswith("TELL\nEven") and table.story[-1] == "Evening"
    assert "text completion" in (await table.command("prompt")).text


@on("terminal")
async def test_a_template_and_a_sampler_order_chosen_in_chat_reach_the_server(table, llama):
    await table.start()
    await use(table, Kind.PRESET, "Text", {"temp": 0.7, "genamt": 100})
    await table.command("preset use", preset="llama3")
    await table.command("preset order", order="xtc, temperature, min-p, top-k")
    await table.say("Hello")
    prompt, order = llama.body["prompt"], llama.body["samplers"]
    assert "user<|end_header_id|>\n\nHello<|eot_id|>" in prompt and "<|im_start|>" not in prompt
    assert "<|eot_id|>" in llama.body["stop"]
    assert order[:4] == ["xtc", "temperature", "min_p", "top_k"]


@on("terminal")
async def test_an_overflow_is_rebuilt_once_and_the_smaller_prompt_is_the_one_shown(table, llama):
    await table.start()
    for number in range(5):
        await table.say(f"Tale {number} " + "word " * 200)
    llama.context = 1000
    await table.say("And then?")
    assert len(table.story) == 7 and not table.notice
    assert "Tale 0" not in str(llama.body) and "of 1,000 tokens" in (await table.command("prompt")).text


@on("terminal")
async def test_an_imported_narrator_is_heard_and_a_hidden_line_is_not(table):
    await table.command("card import", file=card())
    lines = [
        {"chat_metadata": {"note_prompt": "Purse {{getvar::gold}}.", "variables": {"gold": 7}}},
        {"name": "System", "is_user": False, "mes": "Night falls.", "extra": {"type": "narrator"}},
        {"name": "Mira", "is_user": False, "is_system": True, "mes": "Struck out."},
    ]
    await table.command("chat import", file=File("old.jsonl", "\n".join(map(json.dumps, lines)).encode()), card="Mira")
    await table.exchange("Hello", "Evening")
    assert "Night falls." in table.prompt and "Purse 7." in table.prompt and "Struck out." not in table.prompt


CATASTROPHIC = {"scriptName": "Greedy", "findRegex": "/(a+)+$/", "replaceString": "", "placement": [PLAYER]}
ENDLESS = [{"keys": [f"link{number}x"], "content": f"link{number + 1}x"} for number in range(1500)]
BAD_CARDS = {
    "regex": (card(extensions={"regex_scripts": [CATASTROPHIC]}), "a" * 60 + "!"),
    "regex key": (card(character_book=book({"keys": ["/(a+)+$/"], "content": "Never."})), "a" * 60 + "!"),
    "macro": (card(description="{{description}} {{description}}"), "Hello"),
    "recursion": (
        card(character_book=book(*(each | {"extensions": {"ignore_budget": True}} for each in ENDLESS))),
        "link0x",
    ),
}


@pytest.mark.parametrize("fault", BAD_CARDS)
async def test_a_faulty_card_costs_its_chat_one_notice_and_the_reply_still_comes(table, fault):
    file, text = BAD_CARDS[fault]
    await table.start(file)
    await table.exchange(text, "Evening")
    await table.exchange(text, "Again")
    assert table.story == [GREETING, "Evening", "Again"]
    assert sum(post.text.startswith("⚠") for post in table.notices()) == 1


@on("discord-channel")
async def test_a_slow_prompt_holds_up_no_other_chat(table, monkeypatch):
    await table.start()
    slow, calm = table.room, table.another_room()
    table.room = calm
    await table.command("chat start", card="Mira")
    release = threading.Event()

    def build(scene):
        if scene.chat_id == CHAT:
            release.wait(PATIENCE)
        return build_prompt(scene)

    monkeypatch.setattr("innkeep.core.tasks.running.build_prompt", build)
    table.llm.script("Prompt service", "At last")
    for table.room in (slow, calm):
        await table.say("Hello", wait=False)
    await table.until(lambda: table.story == [GREETING, "Prompt service"])
    release.set()
    await table.settled()
    table.room = slow
    assert table.story == [GREETING, "At last"]
    assert table.notice is None
