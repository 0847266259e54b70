"""/doctor"""

import asyncio
from typing import Literal

from innkeep.adapters.answers import Answer, Button
from innkeep.adapters.commands import pack_action
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call, answer
from innkeep.bot.commands.pages import rows
from innkeep.bot.commands.registry import command
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.chats.settings import change_metadata
from innkeep.core.diagnosis.doctor import Cure, Patient, Trouble, cures, diagnose, examine
from innkeep.core.text.notices import Notice

TroubleName = Literal[
    "junk-tags", "loops", "incoherence", "monotony", "forgetting", "short-replies", "cut-replies", "refusals",
    "wrong-language", "style-drift", "slow", "cache",
]  # fmt: skip

MOST_BUTTONS = 10
NOTES = {
    Cure.LENGTH_NOTE: "[Write two to four full paragraphs in each reply.]",
    Cure.LANGUAGE_NOTE: "[Write every reply in the language of the player's latest message.]",
}
ACTIONS = {
    Cure.TEMPLATE: "preset templates",
    Cure.DRY: pack_action("preset set", sampler="dry", value="0.8"),
    Cure.PENALTY: pack_action("preset set", sampler="penalty", value="1.1"),
    Cure.TEMPERATURE: pack_action("preset set", sampler="temperature", value="1"),
    Cure.MIN_P: pack_action("preset set", sampler="min-p", value="0.05"),
    Cure.STABLE: pack_action("preset layout", layout="stable"),
    Cure.LENGTH_NOTE: pack_action("remind", of=Cure.LENGTH_NOTE),
    Cure.LANGUAGE_NOTE: pack_action("remind", of=Cure.LANGUAGE_NOTE),
    Cure.SYSTEM: "system edit",
    Cure.EDIT: "edit",
    Cure.MEMORY: "memory show",
    Cure.SQUASH: "squash new",
    Cure.LORE: "lore settings",
    Cure.EXAMPLES: pack_action("preset examples", state="off"),
}


@command("doctor")
async def doctor(call: Call, trouble: TroubleName | None = None) -> Answer:
    scenes = call.inn.scenes
    setup = await scenes.setup((await call.chat()).id)
    facts = await scenes.facts(setup)
    async with call.inn.chats.reading(setup.chat.id) as tree:
        head = await tree.head()
        scene = setup.scene(setup.actor(head.card_id if head else None), call.standing.author.person, facts)
        patient = await examine(tree, scene, facts)
    signs = await asyncio.to_thread(diagnose, patient)
    findings = {Trouble(trouble): signs.get(Trouble(trouble), Notice("doctor-no-sign"))} if trouble else signs
    if not findings:
        choices = [Button(words(f"doctor-{each}"), pack_action("doctor", trouble=each)) for each in Trouble]
        return Answer(
            say("doctor-well" if patient.replies else "doctor-too-early", count=len(patient.replies)), rows(choices, 3)
        )
    paragraphs = [_finding(each, sign, patient) for each, sign in findings.items()]
    offered = dict.fromkeys(cure for each in findings for cure in cures(each, patient))
    if not call.manages:
        return Answer("\n\n".join(paragraphs + [say("doctor-ask-game-master")] * bool(offered)))
    actions = ACTIONS | {Cure.LONGER: pack_action("preset length", tokens=patient.longer_reply or 0)}
    buttons = [Button(words(f"doctor-cure-{cure}"), actions[cure]) for cure in offered]
    return Answer("\n\n".join(paragraphs), rows(buttons[:MOST_BUTTONS], 2))


@command("remind", Level.GAME_MASTER, listed=False)
async def remind(call: Call, of: Literal["length-note", "language-note"]) -> Answer:
    """Add a line to the Author's Note, and keep what it says already."""
    metadata = (await call.inn.scenes.setup((chat := await call.chat()).id)).metadata
    line = NOTES[Cure(of)]
    text = metadata.text if line in metadata.text else f"{metadata.text}\n{line}".strip()
    async with call.inn.chats.writing(chat.id) as tree:
        change_metadata(tree.chat, {"note_prompt": text, "note_interval": max(metadata.interval, 1)})
    return answer("doctor-noted", text=text)


def _finding(trouble: Trouble, sign: Notice, patient: Patient) -> str:
    setting = {"mode": "text" if patient.text_mode else "chat", "layout": "stable" if patient.stable else "exact"}
    name, seen = say(f"doctor-{trouble}"), say(sign.key, **sign.details)
    return f"**{name}.** {seen}\n{say(f'doctor-{trouble}.advice', **setting)}"
