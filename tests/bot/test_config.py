import logging
from pathlib import Path

import pytest

from innkeep.bot.config import load_config
from innkeep.bot.locales import words
from innkeep.bot.logs import Discreet
from innkeep.errors import UserError

EXAMPLE = Path(__file__).parents[2] / "config.example.toml"


def load(tmp_path, text):
    (tmp_path / "innkeep.toml").write_bytes(text.encode())
    return load_config(tmp_path / "innkeep.toml")


def test_the_example_loads_as_windows_saves_it_and_with_every_line_switched_on(tmp_path):
    text = EXAMPLE.read_text("utf-8")
    assert load(tmp_path, "\ufeff" + text.replace("\n", "\r\n")).data_dir == tmp_path / "data"
    everything = "\n".join(line[1:] if line[:1] == "#" and line[1:2].strip() else line for line in text.splitlines())
    assert set(load(tmp_path, everything).accounts) == {"discord", "telegram"}


def test_secrets_may_come_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("INNKEEP_TELEGRAM__TOKEN", "123:abc")
    monkeypatch.setenv("INNKEEP_CONNECTIONS__DEFAULT__KEY", "12345")
    config = load(tmp_path, '[connections.default]\nurl = "http://127.0.0.1:1/v1"\nkey = "old"')
    assert config.secrets == ["123:abc", "12345"] and config.connections["default"].url.port == 1


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('[discord]\ntokn = "hush"', "discord.tokn; did you mean token?"),
        ('[dicsord]\ntoken = "hush"', "did you mean discord?"),
        ('[connections.default]\nurl = "http://a/v1"\napi_key = "hush"', "did you mean key?"),
        ('[connections.default]\nkey = "hush"', "it needs a url"),
        ('[connections.default]\nurl = "http://a/v1"\nkey = "hush…"', "Latin letters"),
        ('[connections.default]\nkind = "ollama"\nfallback = "spare"', "no [connections.spare]"),
        ('[connections.default]\nkind = "ollama"\nfallback = "default"', "in a circle"),
        ('[connections.default]\nkind = "ollama"\ntemplate = "hush"', "'chatml', 'llama3'"),
        ('[connections.default]\nkind = "gemini"\nmode = "text"', "no text mode"),
        ('[connections.default]\nkind = "gemini"\nrefuses = ["hush"]', "one of temperature, top_p"),
        ("[telegram]", "telegram.token is missing"),
        ('[access]\nowners = ["discord:role:1"]', '"discord:USER_ID"'),
        ("[access]\nplayers = [123]", '"telegram:USER_ID"'),
        ("[discord]\ntoken = hush", "line 2"),
    ],
)
def test_a_mistake_gets_one_sentence_and_never_its_value(tmp_path, text, advice):
    with pytest.raises(UserError) as error:
        load(tmp_path, text)
    sentence = words(error.value.key, **error.value.details)
    assert advice in sentence and "\n" not in sentence and "hush" not in sentence


def test_a_logged_fault_shows_where_but_not_what():
    story = "a secret story"
    try:
        raise ValueError(story)
    except ValueError as error:
        record = logging.LogRecord("x", logging.ERROR, "", 0, "GET /bot%s", ("TOKEN",), (ValueError, error, None))
    line = Discreet(["TOKEN"]).format(record)
    assert "ValueError" in line and "test_config.py" in line and story not in line and "TOKEN" not in line
