from itertools import permutations

from innkeep.core.chats.settings import ChatSettings, change_metadata, in_force, metadata_in_force, settings_of
from innkeep.core.library.bindings import Scope
from innkeep.core.library.settings import SpaceSettings
from innkeep.core.store.tables import Chat, Document, Kind

CARD = 7
SCOPES = {"space": Scope("s"), "card": Scope("s", holder_id=CARD), "chat": Scope("s", chat_id=1)}


def presets(*names):
    return [(SCOPES[name], Document(kind=Kind.PRESET, name=name)) for name in names]


def test_the_narrowest_binding_wins_in_whatever_order_they_were_made():
    for winner, *others in (("chat", "card", "space"), ("card", "space"), ("space",)):
        for names in permutations([winner, *others]):
            assert in_force(presets(*names), ChatSettings(), CARD).documents[Kind.PRESET].name == winner


def test_another_cards_preset_and_lorebooks_are_not_chosen():
    book = (SCOPES["chat"], Document(kind=Kind.LOREBOOK))
    assert in_force([*presets("card"), book], ChatSettings(), CARD + 1).documents == {}


def test_a_cards_own_preset_loses_only_to_the_chats():
    settings = ChatSettings(card_preset="Cosy")
    assert in_force(presets("space", "card"), settings, CARD).card_preset == "Cosy"
    assert in_force(presets("chat"), settings, CARD).card_preset == ""


def test_the_spaces_note_fills_what_the_chat_has_not_set():
    chat = Chat(settings={"metadata": {"note_prompt": "Rain", "note_depth": 1, "unknown": None}})
    change_metadata(chat, {"note_prompt": None})
    space = SpaceSettings(note={"note_prompt": "Snow", "note_depth": 6})
    assert metadata_in_force(settings_of(chat), space) == {"note_prompt": "Snow", "note_depth": 1, "unknown": None}
