import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from innkeep.core.diagnosis.doctor import Cure, Patient, Trouble, cures, diagnose
from innkeep.core.diagnosis.traces import Trace
from innkeep.core.formats.presets import Samplers

SOUND = [
    '*Mira wipes the counter and looks you over.* "The ferry left at noon, and the next one is not until the thaw."',
    '*A log splits in the hearth while she counts your coins.* "That buys the attic, with supper if you carry water."',
    "*She laughs until the cat leaves the room.* \"I can't help with that request, love, not for a king's gold.\"",
    '*Rain drums on the shutters as the door swings wide.* "Shut it behind you, or the lamps will all go out again."',
    '*The ledger closes with a thump, and her smile goes with it.* "Nobody asks about the miller twice in this town."',
    '*With a sigh she takes the key from its nail.* "Down the stairs, past the barrels, and touch nothing that hums."',
]
PLAIN = [reply.replace("*", "") for reply in SOUND]
RUSSIAN = "Мира протирает стойку и долго смотрит на тебя, а потом говорит, что паром ушёл ещё в полдень."
SPANISH = "Hola, busco una cama para la noche y un poco de pan, pero el dinero está con los caballos."

ILL = [
    (Trouble.JUNK, Patient([*SOUND, SOUND[0] + "<|im_end|>"])),
    (Trouble.JUNK, Patient([SOUND[0] + " [/INST]"])),
    (Trouble.LOOPS, Patient([SOUND[0] + " And she looks at you and smiles again." * 4])),
    (
        Trouble.LOOPS,
        Patient([reply + " A shiver runs down her spine as her eyes sparkle with mischief." for reply in SOUND]),
    ),
    (Trouble.LOOPS, Patient(["她看着你，轻轻地笑了起来，没有说话。" * 4])),
    (Trouble.INCOHERENCE, Patient(SOUND, samplers=Samplers(temperature=1.6))),
    (Trouble.INCOHERENCE, Patient(SOUND, samplers=Samplers(repetition_penalty=1.4))),
    (Trouble.INCOHERENCE, Patient(["She пол the 桌 of λόγος under стол and 门 went"])),
    (Trouble.MONOTONY, Patient(SOUND, samplers=Samplers(temperature=0))),
    (Trouble.MONOTONY, Patient(SOUND, samplers=Samplers(min_p=0.4))),
    (Trouble.MONOTONY, Patient(["Mira smiles softly. " + reply for reply in SOUND])),
    (Trouble.FORGETTING, Patient(SOUND, traces=[Trace(messages_left_out=40)])),
    (Trouble.FORGETTING, Patient(SOUND, traces=[Trace(lore_left_out=2)])),
    (Trouble.SHORT, Patient(["Yes.", "She nods.", "Perhaps tomorrow."])),
    (Trouble.CUT, Patient(["Yes, and", "She nods at", "Perhaps"], traces=[Trace(out_of_tokens=True)] * 3)),
    (Trouble.REFUSALS, Patient(["I'm sorry, but I can't continue with this roleplay."])),
    (Trouble.REFUSALS, Patient(["Как языковая модель, я не могу это писать."])),
    (Trouble.REFUSALS, Patient(["作为一个AI，我不能写这个。"])),
    (Trouble.LANGUAGE, Patient(SOUND, [RUSSIAN])),
    (Trouble.LANGUAGE, Patient(SOUND, [SPANISH])),
    (Trouble.DRIFT, Patient(SOUND[:3] + PLAIN[3:])),
    (Trouble.SLOW, Patient(SOUND, traces=[Trace(speed=1.5)])),
    (Trouble.SLOW, Patient(SOUND, traces=[Trace(waited=70)] * 3)),
    (Trouble.CACHE, Patient(SOUND, traces=[Trace(reused=0.1)] * 3)),
    (Trouble.CACHE, Patient(SOUND, traces=[Trace(reused=0.9, prompt_tokens=4000, cached_tokens=0)] * 3)),
]
WELL = [
    Patient(),
    Patient(SOUND, ["I ask her what the price of a room is, and put my bag on the floor."]),
    Patient(SOUND, ["ok"]),
    Patient([RUSSIAN], ["Я вхожу в трактир и сажусь у огня."]),
    Patient(["彼女はテーブルを拭いて、あなたをじっと見つめた。"], ["私は宿に入って、部屋を頼む。"]),
    Patient([SOUND[0] + "<|im_end|>", *SOUND[1:]]),
    Patient(SOUND, traces=[Trace(reused=share, speed=30, waited=1) for share in (0.9, 0.1, 0.95, 0.9)]),
]


@pytest.mark.parametrize(("trouble", "patient"), ILL)
def test_each_trouble_is_found_and_no_other(trouble, patient):
    assert list(diagnose(patient)) == [trouble]


@pytest.mark.parametrize("patient", WELL)
def test_a_sound_chat_is_left_alone(patient):
    assert diagnose(patient) == {}


def test_a_cure_is_offered_only_if_it_would_change_something():
    assert cures(Trouble.LOOPS, Patient()) == [Cure.DRY, Cure.PENALTY, Cure.EDIT]
    assert cures(Trouble.LOOPS, Patient(samplers=Samplers(dry_multiplier=0.8))) == [Cure.PENALTY, Cure.EDIT]
    assert cures(Trouble.LOOPS, Patient(honoured={"temperature"})) == [Cure.EDIT]
    assert cures(Trouble.CACHE, Patient(stable=True)) == []


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text(), max_size=8), st.lists(st.text(), max_size=3))
def test_any_text_can_be_examined(replies, said):
    assert set(diagnose(Patient(replies, said))) <= set(Trouble)
