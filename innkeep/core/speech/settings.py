"""What a chat has read aloud, and whose voice is whose."""

from innkeep.core.chats.settings import FeatureSettings
from innkeep.core.scenes.setup import Setup
from innkeep.core.speech.engines import Voices

NAME = "speech"  # A chat's switches. In a space's settings: the name of each card's voice, by the card's id.


class SpeechSettings(FeatureSettings):
    feature = NAME

    every_reply: bool = False
    dialogue_only: bool = False


def voice_name(setup: Setup, card_id: int | None, voices: Voices) -> str:
    """The one chosen for that card, if it is still on offer. Otherwise each seat has its own, while they last."""
    if (chosen := setup.space_settings.get(NAME, {}).get(str(card_id))) in voices:
        return str(chosen)
    actor = setup.actor(card_id)
    return [*voices][(actor.seat if actor else 0) % len(voices)]
