import pytest

from innkeep.core.chats.group import CardMode, TavernGroup
from innkeep.core.formats.personas import Persona
from innkeep.core.library.builtin import built_in_templates
from innkeep.core.prompt.scene import Member
from tests.core.staging import EXACT, character, prompt, whole

CAST = [Member(character()), Member(character("Tobin", description="{{char}} fishes."))]


@pytest.mark.parametrize("switch", [True, False])
def test_a_label_ends_a_reply_only_while_names_are_stop_strings(switch):
    templates = built_in_templates("chatml")
    templates = templates._replace(context=templates.context.model_copy(update={"names_as_stops": switch}))
    reply = prompt("Hi", cast=CAST, templates=templates).reader.read("Ask Tobin: he knows.\n**Tobin:** I do")
    assert reply.text == "Ask Tobin: he knows." + "\n**Tobin:** I do" * (not switch)


@pytest.mark.parametrize("mode", [CardMode.SWAP, CardMode.JOIN])
def test_char_is_the_speaker_and_only_joining_brings_the_other_cards(mode):
    sent = whole(prompt("Hi", card=CAST[1].card, cast=CAST, preset=EXACT, group=TavernGroup(generation_mode=mode)))
    assert "Tobin fishes." in sent and "You play Tobin." in sent
    assert ("Mira keeps an inn." in sent) == (mode is CardMode.JOIN)


def test_a_player_who_has_not_spoken_is_known_and_one_who_left_keeps_their_label():
    assert "Ann and Ben" in whole(prompt("Hi", preset=EXACT, players=[Persona(name="Ann"), Persona(name="Ben")]))
    assert "Ann: Hi" in whole(prompt("Hi", players=[Persona(name="Ann")], absent=["Ben"]))
