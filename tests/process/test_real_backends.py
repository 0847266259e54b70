"""Real llama-server and Ollama with a small ChatML model. `.ci/run` provides them; elsewhere these are skipped."""

from contextlib import aclosing
from dataclasses import replace

import pytest

from innkeep.core.formats.presets import Samplers
from innkeep.core.llm.backend import ContextOverflow
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.discovery import recognise
from innkeep.core.llm.models import open_model
from innkeep.core.prompt.scene import ChatMessage
from tests.core.test_backends import CHAT, OPEN, TEXT, TICKET, collect, text_of
from tests.process.conftest import run
from tests.real_servers import VARIABLES

STORIES = {
    "en": "The rain had not let up since noon, and the innkeeper counted her candles. ",
    "ru": "Дождь не утихал с полудня, и хозяйка трактира пересчитывала свечи. ",
    "zh": "雨从中午起就没有停过，客栈老板娘数着她的蜡烛。",
}


@pytest.fixture(params=VARIABLES)
def connection(request, real_server):
    url = real_server(request.param)
    return Connection(kind=request.param, url=url, context=1024, first_token_seconds=900, stall_seconds=300)


@pytest.fixture
async def model(connection):
    async with open_model(connection) as opened:
        yield opened


def brief(request, **changes):
    return replace(request, **{"max_tokens": 8, "stops": ["\nAnn:"]} | changes)


async def test_the_server_and_its_model_are_recognised(connection):
    assert (await recognise(Connection(url=connection.url))).kind == connection.kind
    async with open_model(connection.model_copy(update={"context": 1_000_000})) as model:
        facts = await model.facts()
        assert facts.model in await model.list_models()
    assert facts.template == "chatml" and facts.text_mode and 1024 <= facts.context <= 8192


@pytest.mark.parametrize("asked", [CHAT, TEXT, OPEN], ids=["chat", "text", "continue"])
async def test_every_sampler_is_taken_and_usage_comes_back(model, asked):
    usage = (await collect(model, brief(asked)))[-1].usage
    assert usage.prompt_tokens > 2 and 0 < usage.reply_tokens <= 8
    again = (await collect(model, brief(asked)))[-1].usage
    assert model.connection.kind == "ollama" or again.cached_tokens >= again.prompt_tokens - 1


@pytest.mark.parametrize("mode", ["chat", "text"])
async def test_a_prompt_that_is_too_long_is_refused_and_not_cut(model, mode):
    text = STORIES["en"] * 700
    with pytest.raises(ContextOverflow):
        await collect(
            model, brief(TEXT, text=text) if mode == "text" else brief(CHAT, messages=[ChatMessage("user", text)])
        )


@pytest.mark.parametrize("language", STORIES)
async def test_a_full_prompt_comes_to_fit_in_any_script(model, language):
    async def fill(facts):
        times = (facts.context - 40) // facts.count_tokens(STORIES[language])
        return brief(CHAT, messages=[ChatMessage("user", STORIES[language] * times)])

    await collect(model, await fill(await model.facts()), rebuild=fill)
    usage = (await collect(model, await fill(await model.facts())))[-1].usage
    assert 700 < usage.prompt_tokens <= 1024 - 8


async def test_stop_frees_the_server_for_the_next_reply(model):
    counting = replace(TEXT, text="1, 2, 3, 4, 5, 6, 7,", stops=[], samplers=Samplers(temperature=0))
    async with aclosing(model.stream(replace(counting, max_tokens=900), TICKET)) as deltas:
        assert (await anext(deltas)).text
    assert "8" in text_of(await collect(model, brief(counting)))


@pytest.mark.parametrize("mode", ["chat", "text"])
async def test_an_exchange_through_the_real_process(connection, tmp_path, mode):
    settings = f'[connections.default]\nkind = "{connection.kind}"\nurl = "{connection.url}"\nmode = "{mode}"'
    (tmp_path / "innkeep.toml").write_text(settings)
    status, output = await run(tmp_path, "chat", typed="Who are you?\n", seconds=900)
    assert status == 0 and output.partition("Who are you?")[2].split()[1:] and "⚠" not in output and "<|" not in output
