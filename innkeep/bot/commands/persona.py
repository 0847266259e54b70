"""/persona"""

from innkeep.adapters.answers import Answer, Button
from innkeep.adapters.commands import pack_action
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.finders import NamedPersona
from innkeep.bot.commands.pages import PAGE_SIZE, Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.wording import excerpt, say
from innkeep.core.chats.players import wear, worn_id
from innkeep.core.library.documents import MAX_NAME, NewDocument
from innkeep.core.store.tables import Document, Kind
from innkeep.errors import UserError


@command("persona new")
async def new_persona(call: Call, name: str, description: str = "") -> Answer:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise UserError("persona-bad-name", limit=MAX_NAME)
    new = NewDocument(Kind.PERSONA, name, {"name": name, "description": description})
    persona, _ = await call.inn.library.add(call.standing.own_space, new)
    return await use_persona(call, persona)


@command("persona use")
async def use_persona(call: Call, persona: NamedPersona) -> Answer:
    await _wear(call, persona)
    return answer("persona-worn", name=persona.name)


@command("persona off")
async def take_off(call: Call) -> Answer:
    await _wear(call, None)
    return answer("persona-worn", name=call.person.name)


@command("persona list")
async def list_personas(call: Call, page: int = 1, turned: Flag = 0) -> Answer:
    library, spaces, chat = call.inn.library, call.spaces(Kind.PERSONA), await call.current_chat()
    pages = Pages("persona list", await library.count(spaces, Kind.PERSONA), page, turned)
    personas = await library.search(spaces, Kind.PERSONA, limit=PAGE_SIZE, offset=pages.offset)
    async with call.inn.db.read() as session:
        worn = await worn_id(session, call.standing.space, chat, call.standing.author.person)
    lines = [say("persona-line-worn" if each.id == worn else "persona-line", name=each.name) for each in personas]
    buttons = [Button(excerpt(each.name, 40), pack_action("persona use", persona=f"#{each.id}")) for each in personas]
    return pages.answer([say("persona-list", count=pages.total, name=call.person.name), *lines], buttons)


async def _wear(call: Call, persona: Document | None) -> None:
    chat = await call.current_chat()
    async with call.inn.db.write() as session:
        await wear(session, call.standing.space, chat, call.standing.author, persona)
