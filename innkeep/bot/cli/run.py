"""`innkeep run`"""

import logging
from argparse import Namespace
from contextlib import nullcontext

from innkeep.bot.cli.models import model_problem, tell, with_model_file
from innkeep.bot.cli.process import before_stopping, run_until_stopped
from innkeep.bot.config import Config, load_config
from innkeep.bot.host import Innkeeper
from innkeep.bot.inn import open_inn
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
    set_up_logging(config.secrets)
    with nullcontext() if config.database else only_bot(config.data_dir):
        run_until_stopped(_serve(config))


async def _serve(config: Config) -> None:
    async with open_inn(config) as inn:
        if code := inn.access.open_claim():
            tell("setup-claim", code=code)
        host = Innkeeper(inn)
        adapters = [new_adapter(platform, account, host) for platform, account in config.accounts.items()]
        for model in inn.models.values():
            inn.director.aside(_check(model))
        before_stopping(lambda: inn.director.wind_down(config.grace_seconds))
        await host.serve(*adapters)


async def _check(model: Model) -> None:
    """A model server may start later than the bot, so a fault here is told and not fatal."""
    if problem := await model_problem(model):
        log.error(problem)
