"""Whose a document is, and so what may be done with it in this room."""

from innkeep.adapters.answers import Answer
from innkeep.adapters.commands import pack_action
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, Question, Viewer
from innkeep.bot.commands.finders import AnyDocument
from innkeep.bot.commands.registry import command
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.library.documents import READ_ONLY
from innkeep.core.library.sharing import copy_in
from innkeep.core.store.tables import Document
from innkeep.errors import UserError


def home(viewer: Viewer) -> str:
    """Where what they make goes: the room's space if they manage it, and otherwise their own."""
    return viewer.standing.space if viewer.manages else viewer.standing.own_space


def check_keeper(viewer: Viewer, document: Document) -> None:
    """Only those who manage a space look into its documents, copy them or change them."""
    if document.space not in (viewer.standing.own_space, *READ_ONLY) and not viewer.manages:
        raise UserError("library-not-yours", name=document.name)


async def usable(call: Call, document: Document) -> Document:
    """The document for this space's chats and bindings to point at. A person's own is copied in, once they agree."""
    if document.space in (call.standing.space, *READ_ONLY):
        return document
    _ask_to_copy(call, document, "library-ask-bring")
    return await copy_in(call.inn.library, call.standing.space, document)


async def editable(call: Call, document: Document, *, ask: bool = True) -> Document:
    """The document to change. A shared or built-in one is copied, and the copy takes its place in this space."""
    check_keeper(call, document)
    if document.space not in READ_ONLY:
        return document
    if not call.manages:
        raise UserError("library-read-only", name=document.name)
    if ask:
        _ask_to_copy(call, document, "library-ask-own-copy")
    return await copy_in(call.inn.library, call.standing.space, document)


@command("take", Level.GAME_MASTER, listed=False)
async def take(call: Call, document: AnyDocument) -> Answer:
    """Agreeing to a copy, for a command that is too long to be repeated by a button."""
    if document.space != call.standing.space:
        document = await copy_in(call.inn.library, call.standing.space, document)
    return Answer(say("library-taken", name=document.name), replaces=True)


def _ask_to_copy(call: Call, document: Document, key: str) -> None:
    if not call.agreed:
        otherwise = pack_action("take", document=f"#{document.id}")
        raise Question(say(key, name=document.name), words("library-copy-button"), otherwise)
