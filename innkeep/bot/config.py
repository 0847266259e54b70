"""The operator's settings: a TOML file, with the environment laid over it."""

import difflib
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import Field, JsonValue, SecretStr, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from innkeep.bot.accounts import Account, DiscordAccount, TelegramAccount
from innkeep.bot.control.settings import AccessConfig, MonitoringConfig, QuotasConfig
from innkeep.core.agents.config import AgentsConfig
from innkeep.core.llm.connection import Connection
from innkeep.core.memory.recall.config import RecallConfig
from innkeep.core.memory.settings import MemoryConfig
from innkeep.core.privacy.settings import PrivacyConfig
from innkeep.core.search.settings import SearchConfig
from innkeep.core.speech.config import SpeechConfig, TranscriptionConfig
from innkeep.core.store.backups import BackupsConfig
from innkeep.core.translate.config import TranslationConfig
from innkeep.core.web.pictures import PicturesConfig
from innkeep.errors import UserError
from innkeep.sections import Section

DEFAULT_PATH = Path("innkeep.toml")

Platform = Literal["discord", "telegram"]
PLATFORMS: tuple[Platform, ...] = get_args(Platform)


class TerminalConfig(Section):
    name: str = Field("", description="Your name in the terminal chat. Your login name unless set.")


class PluginsConfig(Section):
    order: list[str] = Field([], description="Steps to put first, by name. A step still follows those that it reads.")
    disabled: list[str] = Field([], description="Installed plugins that are not to be started.")
    settings: dict[str, dict[str, JsonValue]] = Field({}, description="Each installed plugin's own table, by its name.")


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="INNKEEP_", env_nested_delimiter="__", env_ignore_empty=True)

    data_dir: Path = Field(
        Path("data"), description="Where data is kept. A relative path starts at the config's folder."
    )
    database: SecretStr | None = Field(None, description="A PostgreSQL URL. Without one, SQLite in data_dir.")
    grace_seconds: float = Field(8, ge=0, description="How long replies get to finish after SIGTERM.")
    backups: BackupsConfig = BackupsConfig()
    discord: DiscordAccount | None = None
    telegram: TelegramAccount | None = None
    terminal: TerminalConfig = TerminalConfig()
    connections: dict[str, Connection] = {}
    access: AccessConfig = AccessConfig()
    quotas: QuotasConfig = QuotasConfig()
    monitoring: MonitoringConfig = MonitoringConfig()
    privacy: PrivacyConfig = PrivacyConfig()
    memory: MemoryConfig = MemoryConfig()
    agents: AgentsConfig = AgentsConfig()
    translation: TranslationConfig = TranslationConfig()
    speech: SpeechConfig | None = None
    transcription: TranscriptionConfig | None = None
    pictures: PicturesConfig = PicturesConfig()
    recall: RecallConfig = RecallConfig()
    search: SearchConfig = SearchConfig()
    plugins: PluginsConfig = PluginsConfig()

    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[PydanticBaseSettingsSource, ...]:
        return sources["env_settings"], sources["init_settings"]

    @property
    def accounts(self) -> dict[Platform, Account]:
        return {platform: account for platform in PLATFORMS if (account := getattr(self, platform))}

    @property
    def database_url(self) -> str | None:
        return self.database.get_secret_value().strip() if self.database else None

    @property
    def secrets(self) -> list[str]:
        keys = [each.token for each in self.accounts.values()] + [each.key for each in self.connections.values()]
        keys += [each.key for each in (self.translation, self.speech, self.transcription, self.search) if each]
        return [key.get_secret_value() for key in (*keys, self.database) if key]


def read_settings(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except FileNotFoundError:
        raise UserError("config-missing", path=str(path)) from None
    except OSError as error:
        raise UserError("file-unreadable", path=str(path), reason=error.strerror or "") from None
    except UnicodeDecodeError:
        raise UserError("config-not-utf8", path=str(path)) from None
    except tomllib.TOMLDecodeError as error:
        raise UserError("config-syntax", path=str(path), reason=str(error)) from None


def load_config(path: Path | None) -> Config:
    """Read `path`, or innkeep.toml if there is one. Relative paths in the file start at the file's folder."""
    file = path or DEFAULT_PATH
    try:
        config = Config(**(read_settings(file) if path or file.exists() else {}))
    except ValidationError as error:
        raise _explain(error, file) from None
    except ValueError:  # pydantic-settings could not read a variable as JSON.
        raise UserError("config-environment") from None
    _check_fallbacks(config.connections, file)
    if unknown := sorted(config.access.connections.keys() - config.connections.keys()):
        raise UserError("config-no-such-connection", path=str(file), name=unknown[0])
    if config.recall.embeddings == "backend" and config.recall.connection not in config.connections:
        raise UserError("recall-no-connection", path=str(file), name=config.recall.connection)
    config.data_dir = file.parent / config.data_dir.expanduser()
    for name, connection in config.connections.items():
        if connection.kind == "embedded" and connection.model.lower().endswith(".gguf"):
            model = str(file.parent / Path(connection.model).expanduser())
            config.connections[name] = connection.model_copy(update={"model": model})
    return config


def _check_fallbacks(connections: Mapping[str, Connection], file: Path) -> None:
    for first in connections:
        chain = [first]
        while fallback := connections[chain[-1]].fallback:
            where = {"path": str(file), "name": chain[-1], "fallback": fallback}
            if fallback not in connections:
                raise UserError("config-no-such-fallback", **where)
            if fallback in chain:
                raise UserError("config-fallback-circle", **where)
            chain.append(fallback)


def _keys_of(kind: Any, path: Sequence[str]) -> list[str]:
    """The keys that the section at that path takes."""
    if get_origin(kind) is dict:
        return _keys_of(get_args(kind)[1], path[1:])
    if get_origin(kind):
        return [key for each in get_args(kind) for key in _keys_of(each, path)]
    fields = getattr(kind, "model_fields", {})
    return _keys_of(fields[path[0]].annotation, path[1:]) if path and path[0] in fields else [*fields]


def _explain(error: ValidationError, file: Path) -> UserError:
    """The first problem, and never its value, which may be a secret. A mistyped key goes first: it causes others."""
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    *section, key = (str(part) for part in problem["loc"] if isinstance(part, str) and part != "[key]")
    where = {"path": str(file), "key": ".".join([*section, key])}
    if problem["type"] == "extra_forbidden":
        known = _keys_of(Config, section)
        if close := difflib.get_close_matches(key.lower(), known, 1, 0.5):
            return UserError("config-mistyped", **where, guess=close[0])
        return UserError("config-unknown", **where, known=", ".join(known))
    if problem["type"] == "missing":
        return UserError("config-needs", **where)
    return UserError("config-invalid", **where, reason=problem["msg"][:1].lower() + problem["msg"][1:])
