"""Which characters answer."""

from collections.abc import Sequence
from random import Random

from innkeep.core.chats.group import Strategy
from innkeep.core.chats.tree import Tree
from innkeep.core.scenes.addressing import addressed
from innkeep.core.scenes.cast import Actor
from innkeep.core.scenes.setup import Setup
from innkeep.core.store.tables import Message, Role
from innkeep.errors import UserError

LOOK_BACK = 200  # Messages, to see who has spoken lately.
ALWAYS = 1.0  # At this talkativeness a character answers whatever is meant for nobody in particular.


async def who_answers(tree: Tree, setup: Setup, said: Sequence[Message]) -> list[Actor]:
    """Those who answer these players' messages, in order. There may be none."""
    willing = [actor for actor in setup.cast if not actor.muted]
    strategy = setup.settings.together.activation_strategy
    if strategy is Strategy.MANUAL:
        return []
    if strategy is Strategy.LIST or len(willing) < 2:
        return willing
    if strategy is Strategy.POOLED:
        return [_from_pool(willing, await _recent_speakers(tree), _chance(said[-1]))]
    called = {actor.seat: actor for message in said for actor in addressed(willing, message)}
    talkers = [actor for actor in willing if actor.talkativeness >= ALWAYS]
    return [*called.values()] or talkers or [_by_talkativeness(willing, _chance(said[-1]))]


async def who_replies(tree: Tree, setup: Setup, head: Message | None) -> Actor:
    """The one to speak after `head`, when somebody must."""
    if not setup.cast:
        raise UserError("turn-no-cast")
    willing = [actor for actor in setup.cast if not actor.muted] or setup.cast
    if len(willing) == 1 or head is None:
        return willing[0]
    if head.role is Role.PLAYER and (answering := await who_answers(tree, setup, [head])):
        return answering[0]
    group, recent = setup.settings.together, await _recent_speakers(tree)
    if group.activation_strategy is Strategy.LIST:
        last = setup.actor(recent[0] if recent else None)
        return next((actor for actor in willing if last and actor.seat > last.seat), willing[0])
    if group.activation_strategy is Strategy.POOLED:
        return _from_pool(willing, recent, _chance(head))
    others = [actor for actor in willing if actor.document.id != head.card_id]
    called = addressed(others, head)
    return called[0] if called else _by_talkativeness(willing if group.allow_self_responses else others, _chance(head))


def _chance(message: Message) -> Random:
    """It follows from the message, so that /prompt and a retry choose as the turn does."""
    return Random(f"{message.id} {message.created_at}")


def _by_talkativeness(actors: Sequence[Actor], chance: Random) -> Actor:
    weights = [actor.talkativeness for actor in actors]
    return chance.choices(actors, weights if any(weights) else None)[0]


def _from_pool(actors: Sequence[Actor], recent: Sequence[int | None], chance: Random) -> Actor:
    """Nobody speaks again until all have."""
    lately = [card_id for card_id in dict.fromkeys(recent) if any(each.document.id == card_id for each in actors)]
    return chance.choice([actor for actor in actors if actor.document.id not in lately[: len(actors) - 1]])


async def _recent_speakers(tree: Tree) -> list[int | None]:
    """Their cards, the latest first."""
    cards = await tree.session.scalars(tree.story().with_only_columns(Message.card_id).limit(LOOK_BACK))
    return [card_id for card_id in cards if card_id]
