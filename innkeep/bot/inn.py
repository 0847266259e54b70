"""Wiring: everything that one process has, opened and closed together."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass

from innkeep.background import Background
from innkeep.bot import locales
from innkeep.bot.access import Access
from innkeep.bot.config import Config
from innkeep.bot.control.reloading import Reread
from innkeep.bot.control.wiring import Control, open_control
from innkeep.bot.languages import Languages
from innkeep.bot.play.director import Director
from innkeep.bot.play.extras import Extras
from innkeep.bot.play.herald import Herald
from innkeep.bot.play.stage import Crew
from innkeep.bot.plugins import Kit, Plugins, start_plugins
from innkeep.bot.privacy.service import Privacy
from innkeep.core.chats.chats import Chats
from innkeep.core.chats.drafts import Autosave
from innkeep.core.chats.inbox import Inbox
from innkeep.core.chats.posts import Posts
from innkeep.core.diagnosis.prompts import Prompts
from innkeep.core.library.builtin import BuiltIn, install_built_in
from innkeep.core.library.documents import Library
from innkeep.core.llm.fits import StoredFits
from innkeep.core.llm.models import Model, open_models
from innkeep.core.scenes import Scenes
from innkeep.core.store.database import Database, open_database
from innkeep.core.tasks.running import Steps
from innkeep.core.tasks.tasks import Tasks
from innkeep.core.turn import Turns


@dataclass(frozen=True, kw_only=True)
class Inn:
    config: Config
    db: Database
    access: Access
    library: Library
    built_in: BuiltIn
    chats: Chats
    inbox: Inbox
    posts: Posts
    steps: Steps
    scenes: Scenes
    prompts: Prompts
    models: dict[str, Model]
    director: Director
    herald: Herald
    plugins: Plugins
    tasks: Tasks
    control: Control
    extras: Extras
    languages: Languages
    privacy: Privacy

    def is_connected(self, platform: str) -> bool:
        return platform in self.control.stats.accounts and self.access.members.adapters[platform].is_listening()


@asynccontextmanager
async def open_inn(config: Config, reread: Reread | None = None) -> AsyncIterator[Inn]:
    """`reread` reads the config again, for a reload."""
    async with (
        open_database(config.data_dir, config.database_url) as db,
        open_models(config.connections, StoredFits(db)) as models,
        open_control(config, reread, db, access := Access(db, config.access), models) as control,
    ):
        library, built_in = Library(db), await install_built_in(db)
        await access.load()
        languages = Languages(db)
        chats, posts, autosave = Chats(db), Posts(db), Autosave(db)
        plugins, tasks = Plugins(), Tasks(library, models)
        steps = Steps(db, plugins.filters, plugins.context, access.check_step)
        scenes = Scenes(chats, library, models, steps)
        prompts, herald = Prompts(chats, scenes), Herald(chats, posts, library, languages)
        turns = Turns(chats, scenes, autosave, prompts)
        extras = Extras(chats, posts)
        crew = Crew(
            chats=chats,
            posts=posts,
            library=library,
            scenes=scenes,
            autosave=autosave,
            turns=turns,
            herald=herald,
            after=plugins.after,
            displays=plugins.displays,
            extras=extras,
            models=models,
            quotas=control.quotas,
            access=access,
            languages=languages,
        )
        director = Director(crew)
        privacy = Privacy(config, library, access, director, prompts, plugins, languages)
        async with AsyncExitStack() as features, Background() as upkeep, aclosing(director), privacy.job:
            kit = Kit(config, db, library, chats, scenes, models, tasks, upkeep, plugins, access, control.quotas)
            await start_plugins(kit, features)
            await languages.load()  # After the plugins, whose messages are parsed with the rest.
            await languages.prepare(locales.ENGLISH)
            upkeep.spawn(autosave.run())
            yield Inn(
                config=config,
                db=db,
                access=access,
                library=library,
                built_in=built_in,
                chats=chats,
                inbox=Inbox(db),
                posts=posts,
                steps=steps,
                scenes=scenes,
                prompts=prompts,
                models=models,
                director=director,
                herald=herald,
                plugins=plugins,
                tasks=tasks,
                control=control,
                extras=extras,
                languages=languages,
                privacy=privacy,
            )
