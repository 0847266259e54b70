"""A whole library through `innkeep import` and `innkeep export`, with no model and no platform configured."""

import asyncio
import json
import subprocess
import sys
import zipfile

import pytest

from innkeep.core.formats.reading import read_file
from tests.databases import SERVER
from tests.samples import card_json, png

SECRET = "sk-never-stored"
HEADER = {"user_name": "unused", "character_name": "unused", "chat_metadata": {"world_info": "Cellar"}}
BOOK = {"entries": {"0": {"uid": 0, "key": ["cider"], "content": "The cider is cursed."}}}
SCRIPT = {"id": "a", "scriptName": "Tidy", "findRegex": "/x/g", "replaceString": "y", "placement": [2]}
NOTE = {"default": "Be brief.", "chara": [{"name": "Tobin", "prompt": "He limps.", "useChara": True, "position": 0}]}
SETTINGS = {
    "oai_settings": {"proxy_password": SECRET},
    "power_user": {
        "personas": {"ash.png": "Ash", "bo.png": "Bo"},
        "default_persona": "bo.png",
        "persona_descriptions": {
            "ash.png": {"description": "A tinker.", "connections": [{"type": "character", "id": "Mira1.png"}]},
            "bo.png": {"description": "A bard.", "lorebook": "Cellar"},
        },
    },
    "world_info_settings": {
        "world_info": {"globalSelect": ["Realm"], "charLore": [{"name": "Mira1", "extraBooks": ["Cellar"]}]},
        "world_info_depth": 7,
    },
    "extension_settings": {
        "regex": [SCRIPT],
        "note": NOTE,
        "tts": {"key": SECRET},
        "variables": {"global": {"key": SECRET}},
    },
    "tags": [{"id": "1", "name": "cosy"}],
}
GROUP = {"id": "17", "name": "Party", "members": ["Tobin.png", "Mira1.png", "Gone.png"], "chats": ["night"]}
LIBRARY = {
    "characters/Mira.png": png(chara=card_json("Mira")),
    "characters/Mira1.png": png(chara=card_json("Mira", description="The second Mira.")),
    "characters/Tobin.png": png(chara=card_json("Tobin")),
    "worlds/Cellar.json": BOOK,
    "worlds/Realm.json": {"entries": {"0": {"uid": 0, "constant": True, "content": "It is winter."}}},
    "OpenAI Settings/Warm 1.5.json": {"temperature": 1.5, "prompts": [], "prompt_order": []},
    "KoboldAI Settings/Warm 1.5.json": {"temp": 1, "top_k": 0, "top_p": 1, "rep_pen": 1},
    "instruct/Plain.json": {"name": "Plain", "input_sequence": "Q:", "output_sequence": "A:"},
    "groups/17.json": GROUP,
    "group chats/night.jsonl": [{"name": "Mira", "original_avatar": "Mira1.png", "mes": "b", "swipes": ["a", "b"]}],
    "chats/Mira1/First night.jsonl": [HEADER, {"name": "Ash", "is_user": True, "mes": "Some cider"}],
    "User Avatars/ash.png": png(),
}
CLUTTER = {
    "settings.json": SETTINGS,
    "secrets.json": {"name": "A card by its looks", "first_mes": SECRET},
    "backups/chat_mira.jsonl": [HEADER],
    "characters/Mira/joy.png": png(),
    "characters/Broken.png": png()[:40],
    "chats/Mira1/First night.luker-state.memory.json": {},
}


def encoded(content):
    lines = content if isinstance(content, list) else [content]
    return content if isinstance(content, bytes) else "\n".join(map(json.dumps, lines)).encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(encoded(content))
    return folder


def meaning(name, data):
    if name.startswith("characters"):
        return read_file(data, name).documents[0].body
    if name.endswith(".jsonl"):
        return [json.loads(line) for line in data.splitlines()]
    return json.loads(data) if name.endswith(".json") else data


def contents(folder):
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*")}
    return {name: meaning(name, path.read_bytes()) for name, path in files.items()}


@pytest.fixture
def innkeep(tmp_path, monkeypatch, databases):
    def run(*arguments, home="home", status=0, typed=None, settings=""):
        config = write(tmp_path, {f"{home}/innkeep.toml": settings.encode()}) / home / "innkeep.toml"
        if SERVER:
            monkeypatch.setenv("INNKEEP_DATABASE", databases.url(tmp_path / home / "data"))
        command = [sys.executable, "-m", "innkeep", *map(str, arguments), "--config", str(config)]
        done = subprocess.run(command, capture_output=True, text=True, input=typed, cwd=tmp_path, check=False)
        assert done.returncode == status and "Traceback" not in done.stderr, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def test_a_data_folder_comes_in_once_and_goes_out_equal(innkeep, tmp_path, databases):
    folder = write(tmp_path / "default-user", LIBRARY | CLUTTER)
    receipt = innkeep("import", folder)
    assert "3 cards, 2 personas, 2 lorebooks, 2 presets, 1 instruct template, 1 regex script, 1 group" in receipt
    assert "2 chats" in receipt and "1 file was skipped" in receipt and "Broken.png" in receipt and "Gone" in receipt
    assert "not played: Tobin" in receipt and "Global variables are left out (1)" in receipt
    assert "space: nothing." in innkeep("import", folder)
    assert not databases.holds(tmp_path / "home/data", SECRET)

    innkeep("export", "out")
    out = contents(tmp_path / "out")
    assert out.keys() - LIBRARY.keys() == {"settings.json", "User Avatars/bo.png"}
    assert {name: out[name] for name in LIBRARY} == {name: meaning(name, encoded(c)) for name, c in LIBRARY.items()}
    for part in ("power_user", "world_info_settings", "tags"):
        assert out["settings.json"][part] == SETTINGS[part]
    assert out["settings.json"]["extension_settings"]["regex"] == [SCRIPT]
    assert out["settings.json"]["extension_settings"]["note"]["chara"] == NOTE["chara"]

    innkeep("import", "out", home="second")
    innkeep("export", "again", home="second")
    assert contents(tmp_path / "again") == out
    assert "not an empty folder" in innkeep("export", "out", status=1)
    assert "no space" in innkeep("export", "other", "--space", "discord:guild:1", status=1)


async def test_a_chat_from_a_backup_is_played_with_its_card_books_and_persona(innkeep, tmp_path, llm):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        for name, content in (LIBRARY | CLUTTER | {"../../../../escaped.json": BOOK}).items():
            archive.writestr(f"My backup/data/{name}", encoded(content))
    assert "3 cards, 2 personas, 2 lorebooks" in innkeep("import", "backup.zip", "--shared")

    llm.script("She pours")
    settings = f'[connections.default]\nurl = "{llm.api_url}"\nmodel = "{llm.model}"\n'
    typed = "/chat resume Mira (2) - First night\nMore cider\n"
    assert "She pours" in await asyncio.to_thread(innkeep, "chat", typed=typed, settings=settings)
    for text in ("The second Mira.", "Some cider", "The cider is cursed.", "It is winter.", "A tinker.", "Be brief."):
        assert text in llm.requests[-1].prompt

    innkeep("export", "out")
    assert {"characters/Mira1.png", "worlds/Realm.json"} <= contents(tmp_path / "out").keys()
    assert "3 cards, 2 lorebooks, 2 presets, 1 instruct template." in innkeep("export", "all", "--space", "shared")


def test_a_chat_that_comes_before_its_card_gets_it_later(innkeep, tmp_path):
    chat = [{"character_name": "../Who: me?"}, {"mes": "Hello"}]
    write(tmp_path, {"old.jsonl": chat, "card.json": card_json("../Who: me?"), "notes.txt": b"Milk"})
    assert "its card is not here" in innkeep("import", "old.jsonl")
    assert "its card is not here" not in innkeep("import", "old.jsonl", "card.json")
    assert "2 files were skipped" in innkeep("import", "notes.txt", "absent.png", status=1)

    innkeep("export", "out")
    assert {path.name for path in (tmp_path / "out").glob("cha*/*")} == {".._Who_ me_", ".._Who_ me_.png"}
