"""Whose a document is, and so what may be done with it in this room."""

from innkeep.bot.commands.call import Call, Question, Viewer
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.library.documents import READ_ONLY
from innkeep.core.library.sharing import copy_in
from innkeep.core.store.tables import Document
from innkeep.errors import UserError


def home(viewer: Viewer) -> str:
    """Where what they make goes: the room's space if they manage it, and otherwise their own."""
    return viewer.standing.space if viewer.manages else viewer.standing.own_space


def keeps(viewer: Viewer, document: Document) -> bool:
    """Only those who manage a space look into its documents, copy them or change them."""
    return viewer.manages or document.space in (viewer.standing.own_space, *READ_ONLY)


def check_keeper(viewer: Viewer, document: Document) -> None:
    if not keeps(viewer, document):
        raise UserError("library-not-yours", name=document.name)


async def usable(call: Call, document: Document) -> Document:
    """The document for this space's chats and bindings to point at. A person's own is copied in, once they agree."""
    return (await all_usable(call, document))[0]


async def all_usable(call: Call, *documents: Document) -> list[Document]:
    """One question covers them all, since one answer does."""
    space = call.standing.space
    if own := [each for each in documents if each.space not in (space, *READ_ONLY)]:
        _ask_to_copy(call, "library-ask-bring", ", ".join(each.name for each in own))
    return [await copy_in(call.inn.library, space, each) if each in own else each for each in documents]


async def editable(call: Call, document: Document, *, ask: bool = True) -> Document:
    """The document to change. A shared or built-in one is copied, and the copy takes its place in this space."""
    check_keeper(call, document)
    if document.space not in READ_ONLY:
        return document
    if not call.manages:
        raise UserError("library-read-only", name=document.name)
    if ask:
        _ask_to_copy(call, "library-ask-own-copy", document.name)
    return await copy_in(call.inn.library, call.standing.space, document)


def _ask_to_copy(call: Call, key: str, name: str) -> None:
    if not call.agreed:
        raise Question(say(key, name=name), words("library-copy-button"))
