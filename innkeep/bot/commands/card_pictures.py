"""/card pictures"""

from innkeep.adapters.answers import Answer, File
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.adult import check_age
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.finders import NamedCard
from innkeep.bot.commands.pages import Flag, Pages
from innkeep.bot.commands.registry import command
from innkeep.bot.wording import say
from innkeep.core.formats.gallery import Gallery
from innkeep.core.web.pictures import CardPictures
from innkeep.errors import UserError


@command("card pictures")
async def show_pictures(call: Call, card: NamedCard, name: str = "", page: int = 1, turned: Flag = 0) -> Answer:
    await check_age(call, card)
    pictures, gallery = call.inn.plugins[CardPictures], await call.inn.library.compiled(card, Gallery.of)
    if not (names := [each for each, uri in gallery.named.items() if pictures.reaches(uri)]):
        raise UserError("picture-none", name=card.name)
    if not name:
        pages = Pages("card pictures", len(names), page, turned, {"card": card})
        buttons = [button(each, "card pictures", card=card, name=each) for each in pages.of(names)]
        return pages.answer([say("picture-list", name=card.name, count=len(names))], buttons)
    if not (chosen := next((each for each in names if each.casefold() == name.casefold()), None)):
        raise UserError("picture-unknown", name=card.name, picture=name)
    file = File("picture.jpg", await pictures.jpeg(card, gallery.named[chosen]), decorative=True)
    return Answer(say("picture-caption", name=card.name, picture=chosen), files=[file])
