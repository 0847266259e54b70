"""Search's part in a turn: the agent's notes as lore, and the tools for the writer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import select

from innkeep.core.chats.anchors import Stamp, stamp
from innkeep.core.chats.snapshots import CONFIDED, in_public
from innkeep.core.chats.tree import Tree
from innkeep.core.library.documents import fold
from innkeep.core.llm.tools import Tool
from innkeep.core.prompt.scene import Action, Line
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.setup import Setup
from innkeep.core.search.agent import Findings, find_facts
from innkeep.core.search.notes import as_lore, notes_of, prune, sharing
from innkeep.core.search.service import Search
from innkeep.core.search.settings import NAME, SearchSettings
from innkeep.core.store.tables import Message, Role
from innkeep.core.store.tables.search import SearchNote, SearchRun
from innkeep.core.tasks.moments import Moment
from innkeep.core.tasks.steps import ContextStep, Contribution
from innkeep.core.tasks.tasks import Tasks
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

MESSAGES_READ = 6


class SearchStep(ContextStep):
    name, seconds = NAME, 180

    def __init__(self, search: Search, tasks: Tasks) -> None:
        self._search, self._tasks = search, tasks

    def wanted(self, setup: Setup, cue: Cue) -> bool:
        return bool(SearchSettings.of(setup.chat).mode)

    async def contribute(self, moment: Moment) -> Contribution:
        chat, cue, notices = moment.setup.chat, moment.cue, []
        mode, story = SearchSettings.of(chat).mode, await _heard(moment)
        asking = next((message for message in reversed(story) if message.role is Role.PLAYER), None)
        if asking and mode != "tools" and not (moment.dry or cue.aside or cue.action is Action.CONTINUE):
            try:
                await self._research(moment, asking, story[: story.index(asking) + 1])
            except UserError as error:  # The notes that there are still serve.
                notices = [Notice("search-skipped"), Notice(error.key, error.details)]
        fresh = (chat.id, asking.depth) if asking else None
        known = await _known(moment)
        lore = [as_lore(note, fresh=(note.chat_id, note.last) == fresh) for note in known]
        tools = self.tools(moment, known) if mode != "agent" and not cue.aside else []
        return Contribution(lore=lore, tools=tools, notices=notices)

    def tools(self, moment: Moment, notes: Iterable[SearchNote] = ()) -> list[Tool]:
        """For a model that reads the scene. None if it knows of a whisper, which it might put into a query."""
        if moment.scene.state.get(CONFIDED):
            return []
        return self._search.tools(_with_links(moment.scene.history, notes), moment.ticket)

    async def _research(self, moment: Moment, asking: Message, story: Sequence[Message]) -> None:
        """Once for each player's message, however often it is answered and by whom."""
        async with moment.db.read() as session:
            if await session.scalar(select(SearchRun.id).filter_by(chat_id=asking.chat_id, last=asking.depth)):
                return
        moment.progress(Notice("search-working"))
        lines, known = [Line(m.depth, m.role, m.name, m.text) for m in story], await _known(moment)
        research = self._search.research(_with_links(lines, known), moment.ticket)
        ticket = replace(moment.ticket, purpose=NAME, waiting=True)
        aloud = replace(moment.scene, history=lines, state=in_public(moment.scene.state))
        task = await self._tasks.open(ticket, moment.setup, aloud)
        findings = await find_facts(task, research, lines, known, self._search.config.rounds)
        if research.outage and not findings.notes:
            raise research.outage
        await _keep(moment, asking, _rows(findings if research.seen else Findings(), story))


async def _heard(moment: Moment) -> list[Message]:
    """The last messages that the speaker witnessed. The scene's own history may hold whispers."""
    async with moment.db.read() as session:
        query = Tree(session, moment.setup.chat).story().where(Message.depth < moment.cue.below, ~Message.hidden)
        return [*await session.scalars(query.where(moment.viewpoint.witnessed()).limit(MESSAGES_READ))][::-1]


async def _known(moment: Moment) -> list[SearchNote]:
    setup = moment.setup
    async with moment.db.read() as session:
        return await notes_of(session, setup.chat, moment.viewpoint, sharing(setup.space_settings), moment.cue.below)


def _with_links(story: Iterable[Line], notes: Iterable[SearchNote]) -> list[str]:
    """The texts whose links may be followed: no model has made them up."""
    return [line.text for line in story if line.role is Role.PLAYER] + [link for note in notes for link in note.sources]


def _rows(findings: Findings, story: Sequence[Message]) -> list[SearchNote]:
    rows = [SearchNote(title=title, content="", keywords=[], constant=False, sources=[]) for title in findings.forget]
    for note in findings.notes:
        keywords = [word for each in note.keywords or [note.title] if (word := each.strip("/"))]  # Never a regex.
        rows.append(SearchNote(**note.model_dump() | {"keywords": keywords}))
    for row in rows:
        row.folded_title, row.audiences = fold(row.title), [message.witnesses for message in story]
    return rows


async def _keep(moment: Moment, asking: Message, notes: Sequence[SearchNote]) -> None:
    """Unless the message was edited or removed while the agent worked."""
    as_read: Stamp = [(asking.id, asking.version, False)]
    async with moment.db.write(asking.chat_id) as session:
        if await stamp(session, asking.chat_id, asking.depth, asking.depth) == as_read:
            for row in (SearchRun(), *notes):
                row.chat_id, row.first, row.last = asking.chat_id, asking.depth, asking.depth
                session.add(row)
            if notes:
                await prune(session, asking.chat_id)
