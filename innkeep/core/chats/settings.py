"""A chat's settings, and which preset and templates are in force in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self, TypedDict, Unpack

from pydantic import Field

from innkeep.core.chats.group import GroupSettings, TavernGroup
from innkeep.core.formats.lenient import Options, View
from innkeep.core.formats.loose import mapping
from innkeep.core.library.bindings import STACKING, Scope
from innkeep.core.library.settings import SpaceSettings, changed
from innkeep.core.store.tables import Chat, Document, Json, Kind


class ChatSettings(View):
    """An empty text leaves the choice to the config, the card or the preset."""

    connection: str = ""
    model: str = ""
    system_prompt: str = ""
    examples: bool = True
    card_preset: str = ""  # The name of one of the presets that the card carries.
    metadata: Json = Field(default_factory=dict)  # SillyTavern's chat_metadata.
    group: Json = Field(default_factory=dict)  # SillyTavern's group settings. Having them makes a chat a group.
    table: Json = Field(default_factory=dict)  # The group settings that SillyTavern does not have.

    @cached_property
    def together(self) -> GroupSettings:
        """An imported group, which lists its members, was played with everyone hearing everything."""
        return GroupSettings.model_validate(self.group | {"witnesses": "members" not in self.group} | self.table)


class Changes(TypedDict, total=False):
    """None brings a default back."""

    connection: str | None
    model: str | None
    system_prompt: str | None
    examples: bool | None
    card_preset: str | None
    metadata: Json | None
    group: Json | None
    table: Json | None


class FeatureSettings(Options):
    """The switches that a feature keeps in a chat, under its name. `change_feature` changes them."""

    feature: ClassVar[str]

    @classmethod
    def of(cls, chat: Chat) -> Self:
        return cls.model_validate(mapping(chat.settings.get(cls.feature)))


def settings_of(chat: Chat) -> ChatSettings:
    return ChatSettings.model_validate(chat.settings)


def change_settings(chat: Chat, **changes: Unpack[Changes]) -> None:
    """For a chat that was loaded in a writing session."""
    chat.settings = changed(chat.settings, changes)


def change_feature(chat: Chat, name: str, /, **changes: object) -> None:
    """Change the switches that a feature keeps under its name. None brings a default back."""
    chat.settings = chat.settings | {name: changed(mapping(chat.settings.get(name)), changes)}


def change_metadata(chat: Chat, changes: Mapping[str, object]) -> None:
    change_settings(chat, metadata=changed(settings_of(chat).metadata, changes))


def group_of(chat: Chat) -> GroupSettings:
    return settings_of(chat).together


def change_group(chat: Chat, **changes: object) -> None:
    """Change fields of `GroupSettings`. SillyTavern's are stored where export finds them."""
    for name, value in changes.items():
        change_feature(chat, "group" if name in TavernGroup.model_fields else "table", **{name: value})


def metadata_in_force(settings: ChatSettings, space: SpaceSettings) -> Json:
    """The chat_metadata to prompt with: the space's note fills the gaps."""
    return space.note | settings.metadata


@dataclass(frozen=True)
class InForce:
    """The one document of each kind that a chat is prompted with. A kind that is absent has its built-in default."""

    documents: Mapping[Kind, Document]
    scopes: Mapping[Kind, Scope]  # Where each of them is bound.
    card_preset: str  # If the speaker's card carries a preset of this name, it is used instead of the document.


def in_force(bound: Sequence[tuple[Scope, Document]], settings: ChatSettings, card_id: int | None) -> InForce:
    """Choose from what `bindings.bound` found: the chat's beats the card's, which beats the space's."""
    candidates = [pair for pair in bound if pair[1].kind not in STACKING and pair[0].holder_id in (None, card_id)]
    candidates.sort(key=lambda pair: (pair[0].chat_id is not None, pair[0].holder_id is not None))
    scopes = {document.kind: scope for scope, document in candidates}
    chosen_for_chat = Kind.PRESET in scopes and scopes[Kind.PRESET].chat_id is not None
    documents = {document.kind: document for _, document in candidates}
    return InForce(documents, scopes, "" if chosen_for_chat else settings.card_preset)
