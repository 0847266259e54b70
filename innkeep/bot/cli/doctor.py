"""`innkeep doctor`. It changes nothing, and can run beside the bot."""

import asyncio
import logging
import os
import shutil
import stat
import sys
from argparse import Namespace
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from sqlalchemy import select, text

from innkeep.adapters.checkup import Finding, Verdict
from innkeep.bot.access import Level
from innkeep.bot.cli.models import model_problem, try_model
from innkeep.bot.config import DEFAULT_PATH, Config, Platform, load_config
from innkeep.bot.control.settings import PERSON
from innkeep.bot.control.storage import MEGABYTE
from innkeep.bot.locales import words
from innkeep.bot.logs import set_up_logging
from innkeep.bot.platforms import examine
from innkeep.core.llm.connection import Connection
from innkeep.core.llm.embedded.catalogue import DOWNLOADS, require_extra
from innkeep.core.llm.models import DEFAULT, open_model
from innkeep.core.store.database import FILE_NAME, connect
from innkeep.core.store.schema import versions
from innkeep.core.store.tables import Grant
from innkeep.errors import StorageError, UserError

MODEL_SECONDS = 120
LITTLE_ROOM = 500 * MEGABYTE
FINE, DOUBTFUL, BROKEN = Verdict


def main(arguments: Namespace) -> None:
    config = load_config(arguments.config)
    set_up_logging(config.secrets, config.monitoring)
    logging.disable(logging.WARNING)  # Whatever matters is a finding.
    verdicts = asyncio.run(_report(config, arguments.config or DEFAULT_PATH))
    print(words("checkup-summary", broken=verdicts.count(BROKEN), doubtful=verdicts.count(DOUBTFUL)))
    sys.exit(int(BROKEN in verdicts))


async def _report(config: Config, file: Path) -> list[Verdict]:
    """The checks run side by side, and are told in order."""
    checks = [_config(config, file), _database(config)]
    checks += [examine(account, *_subjects(config, name)) for name, account in config.accounts.items()]
    checks += [_model(name, connection) for name, connection in config.connections.items()]
    verdicts = []
    for running in [asyncio.create_task(_findings(check)) for check in checks]:
        for finding in await running:
            print(words("checkup-line", verdict=finding.verdict.value, text=words(finding.key, **finding.details)))
            verdicts.append(finding.verdict)
    return verdicts


async def _findings(check: AsyncIterator[Finding]) -> list[Finding]:
    findings = []
    try:
        async for finding in check:
            findings.append(finding)
    except UserError as error:
        findings.append(Finding(BROKEN, error.key, error.details))
    except StorageError as error:
        findings.append(Finding(BROKEN, f"{error.key}.operator"))
    return findings


async def _config(config: Config, file: Path) -> AsyncIterator[Finding]:
    yield Finding(FINE, "checkup-config")
    if config.secrets and _open_to_others(file, config.secrets):
        yield Finding(DOUBTFUL, "checkup-config-readable", {"path": str(file)})
    if not config.accounts:
        yield Finding(DOUBTFUL, "config-no-platform")
    if DEFAULT not in config.connections:
        yield Finding(BROKEN if config.accounts else DOUBTFUL, "config-no-connection")


def _open_to_others(file: Path, secrets: list[str]) -> bool:
    """Windows has no such bits, and secrets that come from the environment are not in the file."""
    readable = os.name == "posix" and file.exists() and file.stat().st_mode & stat.S_IROTH
    return bool(readable) and any(secret.encode() in file.read_bytes() for secret in secrets)


def _subjects(config: Config, platform: Platform) -> tuple[list[str], list[str]]:
    """The servers, roles, groups and rooms that the config names there, and those of them that it requires."""
    access = config.access
    holders = [each for limits in (access.features, access.connections) for group in limits.values() for each in group]
    named = [*access.require, *access.channels, *access.game_masters, *access.players, *holders]
    named += [*config.quotas.players, *config.quotas.spaces]
    return [
        each for each in dict.fromkeys(named) if each.startswith(platform) and not PERSON.fullmatch(each)
    ], access.require


async def _database(config: Config) -> AsyncIterator[Finding]:
    for finding in _folder(config.data_dir):
        yield finding
    owners = [*config.access.owners]
    if config.database_url or (config.data_dir / FILE_NAME).exists():
        async with connect(config.data_dir, config.database_url) as db, db.read() as session:
            version = await db.version()
            if not db.shared and await session.scalar(text("PRAGMA quick_check(1)")) != "ok":
                raise UserError("checkup-database-damaged")
            owners += await session.scalars(select(Grant.subject).filter_by(level=Level.OWNER)) if version else []
        if not version and config.database_url and (left_behind := config.data_dir / FILE_NAME).exists():
            raise UserError("storage-not-moved", path=str(left_behind))
        yield Finding(FINE, "checkup-database" if version == versions()[-1] else "checkup-database-old")
    else:
        yield Finding(FINE, "checkup-database-new")
    for platform in config.accounts:
        if not any(owner.startswith(platform) for owner in owners):
            yield Finding(DOUBTFUL, "checkup-no-owner", {"platform": platform.title()})


def _folder(data_dir: Path) -> Iterator[Finding]:
    nearest = next(each for each in (data_dir.absolute(), *data_dir.absolute().parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        yield Finding(BROKEN, "checkup-folder-unwritable", {"path": str(data_dir)})
    elif (free := shutil.disk_usage(nearest).free) < LITTLE_ROOM:
        yield Finding(DOUBTFUL, "checkup-folder-full", {"path": str(data_dir), "free": free // MEGABYTE})


async def _model(name: str, connection: Connection) -> AsyncIterator[Finding]:
    if connection.kind == "embedded":
        yield _embedded(name, connection.model)
        return
    try:
        async with asyncio.timeout(MODEL_SECONDS), open_model(connection, name) as model:
            problem, facts = await model_problem(model), await try_model(model)
    except TimeoutError:
        raise UserError("checkup-model-slow", name=name, seconds=MODEL_SECONDS) from None
    except UserError as error:
        raise UserError("checkup-model-failed", name=name, problem=words(error.key, **error.details)) from None
    yield Finding(FINE, "checkup-model", {"name": name, "model": facts.model, "context": facts.context})
    if problem:
        yield Finding(DOUBTFUL, "setup-problem", {"problem": problem})


def _embedded(name: str, model: str) -> Finding:
    """It is not started: beside a running bot, that would take its memory twice."""
    require_extra()
    if model and model not in DOWNLOADS and not Path(model).is_file():
        raise UserError("setup-no-such-model", name=model, known=", ".join(DOWNLOADS))
    downloads = [each for key, each in DOWNLOADS.items() if model in ("", key)]
    here = not downloads or any(each.path.exists() for each in downloads)
    return Finding(FINE, "checkup-embedded" if here else "checkup-embedded-absent", {"name": name})
