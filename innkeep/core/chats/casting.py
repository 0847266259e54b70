"""Changing a chat's cast. One who leaves keeps their seat, and with it what they witnessed."""

from sqlalchemy import select

from innkeep.core.chats.casts import cast_of
from innkeep.core.chats.settings import change_settings, settings_of
from innkeep.core.chats.tree import Tree
from innkeep.core.chats.witnesses import present
from innkeep.core.formats.loose import texts
from innkeep.core.store.tables import CastMember, Chat, Document, Role, Status
from innkeep.errors import UserError

MOST_MEMBERS = 50
MUTED = "disabled_members"  # SillyTavern's list of card files.


async def bring_on(tree: Tree, card: Document) -> CastMember:
    """One who comes while there is only a greeting has missed nothing."""
    members = await _members(tree)
    if card.id in members and not members[card.id].away:
        raise UserError("cast-already", name=card.name)
    if sum(not each.away for each in members.values()) >= MOST_MEMBERS:
        raise UserError("cast-full", limit=MOST_MEMBERS)
    head, seat = await tree.head(), await _begin_change(tree, members)
    change_settings(tree.chat, group=settings_of(tree.chat).group or {MUTED: []})
    if member := members.get(card.id):
        member.away = False
        return member
    waiting = any(message.status is Status.INBOX for message in await tree.unsettled())
    late = waiting or bool(head and (head.depth or head.role is not Role.CHARACTER))
    member = CastMember(chat_id=tree.chat.id, card_id=card.id, seat=seat, late=late, missed=late)
    tree.session.add(member)
    tree.chat.seats = seat + 1
    return member


async def send_off(tree: Tree, card: Document) -> None:
    members = await _members(tree)
    if all(each.away for card_id, each in members.items() if card_id != card.id):
        raise UserError("cast-last", name=card.name)
    await _begin_change(tree, members)
    members[card.id].away = members[card.id].missed = True


def is_muted(chat: Chat, card: Document, member: CastMember) -> bool:
    """SillyTavern mutes by file name, which two cards here may share."""
    listed = card.source.get("file", card.name) in texts(chat.settings.get("group", {}).get(MUTED))
    return listed if member.muted is None else member.muted


async def muted_cards(tree: Tree) -> list[Document]:
    members, cast = await _members(tree), await cast_of(tree.session, tree.chat.id)
    return [card for card in cast if is_muted(tree.chat, card, members[card.id])]


async def _members(tree: Tree) -> dict[int, CastMember]:
    found = await tree.session.scalars(select(CastMember).filter_by(chat_id=tree.chat.id))
    return {member.card_id: member for member in found}


async def _begin_change(tree: Tree, members: dict[int, CastMember]) -> int:
    """What waits in the inbox was said before the change. Returns the next free seat."""
    tree.chat.seats = tree.chat.seats or max((each.seat + 1 for each in members.values()), default=1)
    for message in await tree.unsettled():
        if message.status is Status.INBOX and message.witnesses is None:
            message.witnesses = await present(tree.session, tree.chat)
    return tree.chat.seats
