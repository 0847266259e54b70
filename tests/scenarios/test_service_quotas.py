"""The daily limit on what costs money but no tokens."""

import asyncio

from innkeep.bot.control.quotas import OverQuota
from innkeep.core.llm.queue import Ticket
from tests.rig.search_engines import FakeDuckDuckGo
from tests.rig.services import FakeDeepL, FakeOpenAiAudio, FakeXtts
from tests.scenarios.conftest import on
from tests.scenarios.senses import send, set_up, warnings
from tests.scenarios.test_search import LINK, SEARCH, hands_in
from tests.scenarios.test_voices import RECORDING

REFUSAL = "limit on web searches, speech and translation, which is 2. It lifts at 00:00 UTC"


@on("discord-dm")
async def test_searches_and_speech_share_a_daily_limit_and_the_story_goes_on(table):
    async with FakeXtts() as voice, FakeOpenAiAudio() as ear, FakeDuckDuckGo() as engine:
        engine.results = [("Bell Rock", LINK, "A lighthouse off Angus")]
        services = {"speech": {"engine": "xtts", **voice.settings}, "transcription": ear.settings}
        await set_up(table, **services, search=engine.config, quotas={"player": {"services_per_day": 2}})
        await table.start()
        await table.command("voice say")
        await table.command("voice say")  # The same note is not paid for again.
        assert "Bell Rock" in (await table.command("search web", query="lighthouse")).text
        usage = (await table.command("usage")).text
        assert "Web searches, speech and translation: 2 of 2" in usage and "Tokens: 0 of" in usage

        assert REFUSAL in (await table.command("search web", query="tower")).text
        await send(table, "", RECORDING, kind="voice")
        assert REFUSAL in warnings(table)[-1]
        await table.command("search on")
        table.llm.script(SEARCH, hands_in(), "Aye.")
        await table.say("How old is that tower?")
        assert (await table.stored())[-1] == "Aye."
        assert REFUSAL in (await table.command("voice say")).text
        assert (len(voice.asked), len(engine.asked), len(ear.asked)) == (1, 1, 0)


@on("discord-dm")
async def test_past_the_limit_a_reply_is_shown_untranslated(table):
    async with FakeDeepL() as deepl:
        await set_up(
            table, translation={"service": "deepl", **deepl.settings}, quotas={"player": {"services_per_day": 2}}
        )
        await table.start()
        await table.command("translate on", language="Russian")
        await table.exchange("привет", "She nods.")
        assert len(deepl.asked) == 2 and "She nods." in table.story[-1] and REFUSAL in warnings(table)[-1]


@on("terminal")
async def test_uses_that_begin_together_are_all_counted_and_nobodys_have_a_limit_too(table):
    await set_up(table, quotas={"player": {"services_per_day": 2}, "space": {"services_per_day": 5}})

    async def allowed(person):
        uses = [table.inn.control.quotas.use_service(Ticket("discord:guild:1", person=person)) for _ in range(4)]
        outcomes = await asyncio.gather(*uses, return_exceptions=True)
        assert all(each is None or isinstance(each, OverQuota) for each in outcomes)
        return outcomes.count(None)

    assert [await allowed(person) for person in ("discord:7", None, "discord:8")] == [2, 2, 1]
