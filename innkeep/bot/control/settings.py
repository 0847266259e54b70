"""The config's sections for access, quotas and monitoring."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field
from pydantic_core import PydanticCustomError

from innkeep.bot.locales import words
from innkeep.sections import Section

GAME_MASTERS = "game_masters"

PERSON = re.compile(r"(discord|telegram):\d+", re.ASCII)
SPACE = re.compile(r"(discord:guild:|telegram:chat:-)\d+", re.ASCII)
SUBJECT = re.compile(rf"{PERSON.pattern}|{SPACE.pattern}|discord:role:\d+", re.ASCII)
HOLDER = re.compile(rf"{SUBJECT.pattern}|{GAME_MASTERS}", re.ASCII)
REQUIREMENT = re.compile(rf"{SPACE.pattern}|discord:guild:\d+:role:\d+", re.ASCII)
PLACE = re.compile(rf"{SPACE.pattern}|discord:channel:\d+|telegram:chat:-\d+:topic:\d+", re.ASCII)

Feature = Literal["agents", "search", "speech", "assistant", "memory", "translation"]


def _shaped(pattern: re.Pattern[str], key: str) -> BeforeValidator:
    def check(value: object) -> object:
        if not pattern.fullmatch(str(value).strip()):
            raise PydanticCustomError("subject", "{advice}", {"advice": words(key)})
        return value

    return BeforeValidator(check)


def _amount(value: object) -> object:
    if not re.fullmatch(r"off|[1-9]\d*", str(value), re.ASCII):
        raise PydanticCustomError("amount", "{advice}", {"advice": words("config-not-an-amount")})
    return value


Subjects = list[Annotated[str, _shaped(SUBJECT, "config-not-a-subject")]]
Holder = Annotated[str, _shaped(HOLDER, "config-not-a-holder")]
Amount = Annotated[int | Literal["off"], BeforeValidator(_amount)]


class AccessConfig(Section):
    owners: list[Annotated[str, _shaped(PERSON, "config-not-a-person")]] = Field([], description="Who runs the bot")
    game_masters: Subjects = Field([], description="Who manages libraries, chats and settings")
    players: Subjects = Field([], description="Who plays")
    contact: str = Field("", description="Whom a refusal says to ask")
    adult_in_private: bool = Field(False, description="Whether adult cards may be played in private chats")
    require: list[Annotated[str, _shaped(REQUIREMENT, "config-not-a-requirement")]] = Field(
        [], description="Servers, roles or groups, one of which a person on that platform must belong to"
    )
    channels: list[Annotated[str, _shaped(PLACE, "config-not-a-place")]] = Field(
        [], description="The only shared rooms that the bot serves, on each platform of which any is listed"
    )
    direct_messages: bool = Field(True, description="Whether anyone but an owner may use the bot in private")
    blocked: Subjects = Field([], description="Who is shut out, whatever they have been granted")
    features: dict[Feature, list[Holder]] = Field({}, description="Who may use a feature; everyone, unless listed")
    connections: dict[str, list[Holder]] = Field({}, description="Who may use a connection; everyone, unless listed")


class Quota(Section):
    """What is left unset here is taken from the more general quota."""

    replies_per_minute: Amount | None = Field(None, description="Replies, swipes, whispers and drafts")
    tokens_per_day: Amount | None = Field(None, description="Read and written, tasks included; a day is UTC's")
    services_per_day: Amount | None = Field(
        None, description="Web searches, voice notes, transcriptions and translations by a service"
    )
    storage_mb: Amount | None = Field(None, description="Documents, pictures, chats and what is derived from them")


class QuotasConfig(Section):
    player: Quota = Field(Quota(), description="For each person but the owners, all their spaces together")
    space: Quota = Field(Quota(), description="For each server or group, all its players together")
    players: dict[Holder, Quota] = Field({}, description="For a person, or for each one who has a role")
    spaces: dict[Annotated[str, _shaped(SPACE, "config-not-a-space")], Quota] = Field(
        {}, description="For one server or group"
    )


class MonitoringConfig(Section):
    log_format: Literal["text", "json"] = Field("text", description="With json, each line of the log is an object")
    log_level: Literal["debug", "info", "warning", "error"] = Field("info", description="debug adds each model call")
    port: int | None = Field(None, ge=1, le=65535, description="Where /health and /metrics are served; off unless set")
    host: str = Field("127.0.0.1", min_length=1, description="The address that they listen on")
