"""`innkeep run`"""

import asyncio
import functools
import logging
import signal
from argparse import Namespace
from contextlib import AbstractAsyncContextManager, nullcontext

from innkeep.bot.cli.models import at_the_keyboard, model_problem, tell, with_model_file
from innkeep.bot.cli.process import before_stopping, run_until_stopped, serving_loop, settle_in
from innkeep.bot.config import Config, load_config
from innkeep.bot.control.reloading import Reread
from innkeep.bot.host import Innkeeper
from innkeep.bot.inn import Inn, open_inn
from innkeep.bot.locales import ENGLISH, speaking
from innkeep.bot.logs import set_up_logging
from innkeep.bot.platforms import new_adapter
from innkeep.core.llm.models import DEFAULT, Model
from innkeep.core.store.sqlite import only_bot
from innkeep.errors import UserError

log = logging.getLogger(__name__)


def main(arguments: Namespace) -> None:
    config = load_config(arguments.config)
    if not config.accounts:
        raise UserError("config-no-platform")
    if DEFAULT not in config.connections:
        raise UserError("config-no-connection")
    config.connections = {name: with_model_file(each) for name, each in config.connections.items()}
    set_up_logging(config.secrets, config.monitoring)
    with nullcontext() if config.database else only_bot(config.data_dir):
        run_until_stopped(_serve(config, functools.partial(load_config, arguments.config)), serving_loop)


async def _serve(config: Config, reread: Reread) -> None:
    async with open_inn(config, reread) as inn, _monitored(inn):
        _reload_on_hangup(inn)
        for platform in config.accounts:
            if code := inn.access.open_claim(platform):
                tell("setup-claim", platform=platform.title(), code=code)
        host = Innkeeper(inn)
        adapters = [new_adapter(platform, account, host) for platform, account in config.accounts.items()]
        for model in inn.models.values():
            inn.director.aside(_check(model))
        before_stopping(lambda: inn.director.wind_down(config.grace_seconds))
        settle_in()
        await host.serve(*adapters)


def _monitored(inn: Inn) -> AbstractAsyncContextManager[None]:
    if not (port := inn.config.monitoring.port):
        return nullcontext()
    from innkeep.bot.control.monitoring import monitoring

    return monitoring(inn, inn.config.monitoring.host, port)


def _reload_on_hangup(inn: Inn) -> None:
    """On a terminal the signal means that its window has closed, and ends the bot as it does any program."""
    if hasattr(signal, "SIGHUP") and not at_the_keyboard():
        reload = inn.control.reloader.reload_or_log
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, lambda: inn.director.aside(reload()))


async def _check(model: Model) -> None:
    """A model server may start later than the bot, so a fault here is told and not fatal."""
    with speaking(ENGLISH):
        if problem := await model_problem(model):
            log.error(problem)
