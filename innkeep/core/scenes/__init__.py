"""Reading from the store everything that a prompt is made from, and asking the chat's model with it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from innkeep.core.chats.chats import Chats
from innkeep.core.chats.players import Author
from innkeep.core.chats.snapshots import snapshot
from innkeep.core.library.documents import Library
from innkeep.core.llm.backend import Facts
from innkeep.core.llm.models import DEFAULT, Model
from innkeep.core.scenes.cast import Character, compile_character
from innkeep.core.scenes.cues import Cue
from innkeep.core.scenes.filtering import Sieve
from innkeep.core.scenes.habits import Habits
from innkeep.core.scenes.loading import load_setup
from innkeep.core.scenes.setup import Setup
from innkeep.core.scenes.takes import Preparing, Take
from innkeep.core.store.tables import Chat, Document, Message, Role
from innkeep.core.text.notices import Notice


class Scenes:
    def __init__(self, chats: Chats, library: Library, models: Mapping[str, Model], steps: Preparing) -> None:
        self._chats, self._library, self._models, self._steps = chats, library, models, steps
        self._habits = Habits(library.db)

    async def character(self, card: Document) -> Character:
        return await self._library.compiled(card, compile_character)

    async def setup(self, chat_id: int) -> Setup:
        setup = await load_setup(self._chats, self._library, chat_id)
        if (setup.settings.connection or DEFAULT) in self._models:
            return setup
        # Its connection has left the config, and the model that it chose there means nothing to another.
        return replace(setup, settings=setup.settings.model_copy(update={"connection": "", "model": ""}))

    async def facts(self, setup: Setup) -> Facts:
        return await self._model(setup).facts(setup.settings.model)

    def take(self, setup: Setup, cue: Cue) -> Take:
        if (own := cue.speaker.member.connection) in self._models:
            setup = replace(setup, settings=setup.settings.model_copy(update={"connection": own, "model": ""}))
        return Take(self._library.db, self._model(setup), self._habits, self._steps, setup, cue)

    async def open_chat(self, space: str, room: str, card: Document, author: Author) -> Chat:
        view = (await self.character(card)).card
        chat = await self._chats.start(space, room, card, author, view.name, view.greetings)
        async with self._chats.reading(chat.id) as tree:
            greetings = await tree.swipes(head) if (head := await tree.head()) else []
        await self.admit(await self.setup(chat.id), greetings)
        return chat

    async def sieve(self, setup: Setup, message: Message) -> Sieve:
        """The filters for a stored message, with the variables as they were once it had been said."""
        if message.state:
            return Sieve(setup, message, message.state)
        async with self._library.db.read() as session:
            return Sieve(setup, message, await snapshot(session, setup.chat.id, message.depth))

    async def edited(self, message: Message, text: str) -> str:
        """What to store when a message is changed to `text`: some scripts ask to run on edits too."""
        sieve = await self.sieve(await self.setup(message.chat_id), message)
        return await sieve.arriving(text, edited=True)

    async def admit(self, setup: Setup, messages: Sequence[Message]) -> list[Notice]:
        """Run the on-arrival scripts and the macros of players' messages or greetings that are new to the story."""
        notices = []
        for message in messages:
            if "{{" not in message.text and not Sieve(setup, message, {}).filters.runs_scripts:
                continue
            sieve = await self.sieve(setup, message)
            before = sieve.filters.state
            text = await (sieve.arriving if message.role is Role.PLAYER else sieve.greeting)(message.text)
            notices += sieve.filters.notices
            if (text, sieve.filters.state) != (message.text, before):
                async with self._chats.writing(setup.chat.id) as tree:
                    stored = await tree.session.get_one(Message, message.id)
                    if stored.version == message.version:  # Otherwise it was edited or deleted meanwhile.
                        stored.text, stored.state = text, setup.to_store(sieve.filters.state, before)
        return notices

    def _model(self, setup: Setup) -> Model:
        return self._models[setup.settings.connection or DEFAULT]
