"""What every kind of document does alike."""

from innkeep.adapters.answers import Answer, File
from innkeep.bot.commands.call import Call, Question, answer
from innkeep.bot.commands.finders import kind_word
from innkeep.bot.commands.scopes import check_keeper, editable, home
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.library import keeping, sharing
from innkeep.core.library.documents import BUILT_IN, READ_ONLY, SHARED
from innkeep.core.store.tables import Document, Kind
from innkeep.errors import UserError


async def avatar_files(call: Call, document: Document) -> list[File]:
    if not document.avatar:
        return []
    return [File("avatar.png", await call.inn.library.blob(document.avatar), decorative=True)]


async def copy_document(call: Call, document: Document, name: str = "") -> Answer:
    check_keeper(call, document)
    space = document.space if document.space == call.standing.own_space else home(call)
    copy = await keeping.duplicate(call.inn.library, document, space, name)
    return answer("library-copied", name=document.name, copy=copy.name)


async def rename_document(call: Call, document: Document, name: str) -> Answer:
    document, old = await editable(call, document), document.name
    await keeping.rename(call.inn.library, document, call.standing.author, name)
    return answer("library-renamed", old=old, name=document.name)


async def delete_document(call: Call, document: Document, warning: str = "") -> Answer:
    """It asks first, adding `warning`."""
    check_keeper(call, document)
    if document.space in READ_ONLY:
        raise UserError("library-read-only", name=document.name)
    if not call.agreed:
        question = say("library-ask-delete", kind=kind_word(document.kind), name=document.name)
        raise Question(f"{question} {warning}".strip(), words("library-delete-button"))
    await keeping.remove(call.inn.library, document)
    await call.audit(f"{document.kind} delete", document.name, document.space)
    return Answer(say("library-deleted", name=document.name), replaces=True)


async def share_document(call: Call, document: Document) -> Answer:
    """For owners. It asks first if more than the document itself is published or replaced."""
    if document.space in READ_ONLY or document.kind is Kind.PERSONA:
        raise UserError("library-shared-already", name=document.name)
    library = call.inn.library
    async with call.inn.db.read() as session:
        along = await sharing.companions(session, document)
    replaced = [each for each in (document, *along) if await library.named([SHARED], each.kind, each.name)]
    lists = {"library-share-along": along, "library-share-replaces": replaced}
    notes = [say(key, names=", ".join(each.name for each in found)) for key, found in lists.items() if found]
    if notes and not call.agreed:
        raise Question(" ".join([say("library-ask-share", name=document.name), *notes]), words("library-share-button"))
    await sharing.share(library, document)
    await call.audit(f"{document.kind} share", document.name, document.space)
    return Answer(say("library-shared", name=document.name), replaces=True)


async def unshare_document(call: Call, document: Document) -> Answer:
    """For owners. `document` is the shared one, or their own of that name."""
    published = await call.inn.library.named([SHARED], document.kind, document.name)
    if not published or document.space == BUILT_IN:
        raise UserError("library-not-shared", name=document.name)
    if not call.agreed:
        raise Question(say("library-ask-unshare", name=published.name), words("library-unshare-button"))
    spaces = await sharing.unshare(call.inn.library, published)
    await call.audit(f"{published.kind} unshare", published.name, call.standing.own_space)
    return Answer(say("library-unshared", name=published.name, spaces=spaces), replaces=True)
