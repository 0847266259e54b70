import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import event

from innkeep.bot.access import Access, Level
from innkeep.bot.config import Config
from innkeep.bot.control.ledger import today
from innkeep.bot.control.quotas import OverQuota
from innkeep.bot.control.report import read_report
from innkeep.bot.control.wiring import forget_old, open_control
from innkeep.core.llm.metering import Cost
from innkeep.core.llm.queue import Ticket
from innkeep.core.store.tables.control import Block, Spending
from innkeep.errors import StorageError, UserError
from tests.databases import postgres_only

SPACE, ANN = "discord:guild:1", "discord:2"


@pytest.fixture
def process(tmp_path, databases):
    @asynccontextmanager
    async def opened(**quotas):
        config = Config(quotas=quotas)
        async with databases.open(tmp_path) as db:
            access = Access(db, config.access)
            async with open_control(config, None, db, access, {}) as control:
                yield control, db, access

    return opened


def ticket(purpose="reply", space=SPACE):
    return Ticket(space, 1, ANN, purpose)


async def refused(control, asked):
    try:
        await control.quotas.admit(asked, "default")
    except OverQuota as over:
        return over.key
    return None


async def test_a_person_beats_their_roles_and_the_most_generous_role_beats_the_rest(process):
    players = {"discord:role:1": {"tokens_per_day": 10, "storage_mb": 7}, "discord:role:2": {"tokens_per_day": 30}}
    async with process(player={"tokens_per_day": 99}, players=players | {ANN: {"storage_mb": 2}}) as (
        control,
        _,
        access,
    ):
        access.members.saw(ANN, SPACE, frozenset(players))
        assert control.quotas.of_player(await access.standing_of(ticket()))[2:5] == (120, 30, 2)
        assert not control.quotas.of_space(SPACE).limits


async def test_tasks_count_in_every_space_and_a_reply_that_has_begun_is_finished(process):
    async with process(player={"tokens_per_day": 100}) as (control, *_):
        assert not await refused(control, begun := ticket())
        control.quotas.charge(ticket("agents", space=ANN), "default", Cost(90, 80, 10))
        assert not await refused(control, begun)
        assert await refused(control, ticket()) == await refused(control, ticket("search")) == "quota-tokens"


async def test_turns_that_begin_together_do_not_slip_through(process):
    async with process(player={"replies_per_minute": 3}) as (control, *_):
        outcomes = await asyncio.gather(*(refused(control, ticket()) for _ in range(10)))
        assert outcomes.count(None) == 3 and not await refused(control, ticket("extraction"))


async def test_only_a_players_first_turn_reads_the_account(process):
    async with process() as (control, db, _):
        reads = []
        event.listen(db.readers.sync_engine, "before_cursor_execute", lambda *call: reads.append(call[2]))
        for _ in range(5):
            await control.quotas.admit(ticket(), "default")
            control.quotas.charge(ticket(), "default", Cost(10, 0, 1))
        assert len(reads) == 1 and await control.ledger.tokens_today(ANN) == 55


async def test_charges_outlast_an_outage_and_a_stop_and_are_counted_once(process, monkeypatch):
    def away(_):
        raise StorageError("storage-away")

    async with process() as (control, db, _):
        control.quotas.charge(ticket(), "default", Cost(10, 4, 1, estimated=True))
        with monkeypatch.context() as outage, pytest.raises(StorageError):
            outage.setattr(db, "write", away)
            await control.ledger.write()
        assert await control.ledger.tokens_today(ANN) == 11
        await control.ledger.write()
        control.quotas.charge(ticket(), "default", Cost(20, 0, 2))
    async with process() as (_, db, _), db.read() as session:
        assert (await read_report(session, SPACE, range(today() - 1, today() + 1))).people == {ANN: (2, 1, 30, 4, 3)}


async def test_the_account_is_kept_for_a_year(process):
    async with process() as (_, db, _):
        amounts = dict(calls=1, estimated=0, prompt_tokens=2**33, cached_tokens=0, reply_tokens=0)
        async with db.write() as session:
            session.add_all(
                Spending(space=SPACE, day=today() - n, person=ANN, purpose="reply", **amounts) for n in (9, 400)
            )
        await forget_old(db)
        async with db.read() as session:
            assert (await read_report(session, SPACE, range(today() - 500, today()))).people[ANN].tokens == 2**33


@postgres_only
async def test_what_one_process_spends_counts_in_another(process):
    async def until(control, asked, key):
        async with asyncio.timeout(30):
            while await refused(control, asked) != key:
                await asyncio.sleep(0.02)

    quotas = {"player": {"replies_per_minute": 1}, "space": {"tokens_per_day": 100}}
    async with process(**quotas) as (one, *_), process(**quotas) as (other, *_):
        assert not await refused(other, ticket("recall")) and not await refused(one, ticket())
        async with asyncio.timeout(30):
            while not other.ledger.replies(ANN):
                await asyncio.sleep(0.02)
        assert await refused(other, ticket()) == "quota-replies"
        for control in (one, other):
            control.quotas.charge(ticket(), "default", Cost(50))
        for control in (one, other):
            await until(control, ticket("recall"), "quota-tokens")


async def test_a_block_ends_the_background_work_that_was_started_before_it(process):
    async with process() as (control, _, access):
        assert not await refused(control, ticket("extraction"))
        await access.add(Block(space=SPACE, subject=ANN, level=Level.OWNER, name="Ann"))
        with pytest.raises(UserError) as refusal:
            await control.quotas.admit(ticket("extraction"), "default")
        assert refusal.value.key == "access-work-blocked"
        assert not await refused(control, ticket("extraction", space="discord:guild:3"))


async def test_calls_on_nobodys_behalf_get_one_players_share_in_each_space(process):
    nobodys = Ticket(SPACE, 1, None, "translation")
    async with process(player={"tokens_per_day": 100}) as (control, _, _):
        assert await refused(control, nobodys) is None
        control.quotas.charge(nobodys, "default", Cost(100))
        assert await refused(control, nobodys) == "quota-tokens"
    async with process(player={"tokens_per_day": 100}) as (control, _, _):
        assert await refused(control, nobodys) == "quota-tokens"
        assert await refused(control, ticket()) is None
        assert await refused(control, Ticket("discord:guild:9", 2, None, "translation")) is None
