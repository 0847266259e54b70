"""Where a chat's text goes besides its platform. Only hosts are named: the rest of a URL may hold a key."""

from collections.abc import Iterable, Iterator, Mapping

from pydantic import HttpUrl

from innkeep.bot.inn import Inn
from innkeep.bot.locales import words
from innkeep.core.agents.choosing import AgentSettings
from innkeep.core.llm.http import LOOPBACK
from innkeep.core.llm.models import DEFAULT, Model
from innkeep.core.memory.settings import MemorySettings
from innkeep.core.scenes.setup import Setup
from innkeep.core.search.providers import PROVIDERS
from innkeep.core.search.settings import SearchSettings
from innkeep.core.store.tables import Json
from innkeep.core.tasks.assignments import assignment_of
from innkeep.core.translate.settings import messages_into, replies_into

USUAL = {"deepl": "DeepL", "google": "Google", "elevenlabs": "ElevenLabs", "openai": "OpenAI"}  # The rest are local.

Destination = tuple[str, list[str]]  # What is sent, as the end of a message's key, and where to.


def destinations(inn: Inn, space_settings: Mapping[str, Json], setup: Setup | None) -> Iterator[Destination]:
    """Without a chat, those that a new one would have."""
    config, story = inn.config, (setup and setup.settings.connection) or DEFAULT

    def models(names: Iterable[str]) -> list[str]:
        return [*dict.fromkeys(host for name in names for host in _hosts(inn.models.get(name)))]

    def tasks(*kinds: str) -> list[str]:
        given = (assignment_of(space_settings, kind).connection for kind in kinds)
        return models(name if name in inn.models else story for name in given)

    yield "story", models([story, *(actor.member.connection for actor in (setup.cast if setup else ()))])
    if ((setup and MemorySettings.of(setup.chat).mode) or config.memory.mode) != "off":
        embeddings = [config.recall.connection] if config.recall.embeddings == "backend" else []
        yield "memory", [*dict.fromkeys(tasks("extraction", "recall") + models(embeddings))]
    yield "asked", tasks("summary", "assistant")
    if setup and AgentSettings.of(setup.chat).on:
        yield "agents", models(inn.models)  # A workflow may name any connection.
    if setup and SearchSettings.of(setup.chat).mode:
        yield "research", tasks("search")
    yield "search", [_host(config.search.url) if config.search.url else PROVIDERS[config.search.provider].name]
    if setup and (replies_into(setup.chat) or messages_into(setup.chat)):
        service = config.translation.service
        yield "translation", tasks("translation") if service == "model" else [_host(config.translation.url, service)]
    if config.speech:
        yield "speech", [_host(config.speech.url, config.speech.engine)]
    if config.transcription:
        yield "transcription", [_host(config.transcription.url, "openai")]
    for name in inn.plugins.packages.keys() & inn.plugins.running.keys():
        yield "plugin", [name]


def _hosts(model: Model | None) -> Iterator[str]:
    while model:
        yield _host(model.connection.url)
        model = model.fallback


def _host(url: HttpUrl | None, service: str = "") -> str:
    host = url.host if url else USUAL.get(service)
    return host if host and host not in LOOPBACK else words("privacy-this-machine")
