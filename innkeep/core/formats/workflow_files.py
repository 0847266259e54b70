"""Workflows in files of their own and inside cards, under Luker's keys."""

from innkeep.core.formats.cards import card_fields
from innkeep.core.formats.contents import Contents, Found
from innkeep.core.formats.loose import at, mapping, name_in, text
from innkeep.core.formats.workflows import FORMATS, compile_workflow, envelope, mode_of
from innkeep.core.store.kinds import Json, Kind
from innkeep.core.text.notices import Notice
from innkeep.errors import UserError

KEY = "orchestrator"  # Among a card's extensions.
SHELF = "innkeep"  # The id under which a bound workflow goes into a card.
MODES = (*FORMATS, "director")
OTHER_KINDS = {"entries", "prompts"}  # A book or a preset may have any field beside these.
UNUSED = ("customTools", "lorebookFilter")


def read_workflow(body: Json, stem: str) -> Contents | None:
    name = name_in(body)
    if text(body.get("format")).startswith("luker_orchestrator_"):
        form = body["format"]
    elif (mode := mode_of(body)) and not body.keys() & OTHER_KINDS:
        form, body = "profile", envelope(mode, name or stem, body) if mode in FORMATS else {"mode": mode}
    else:
        return None
    counts = {"agents": len(compile_workflow(body).agents)}
    found = Found(Kind.WORKFLOW, name or stem, body, own_name=name, counts=counts)
    return Contents(form, [found], unused=_unused(body["profile"]))


def card_workflow(card: Json) -> Json | None:
    """The one that a card asks for, as a document's body. It is not checked."""
    held = mapping(at(card_fields(card), "extensions", KEY))
    chosen = text(at(held, "override", "mode"))
    for mode in [chosen] if chosen in MODES else MODES:
        if at(held, "overrideEnabled", mode) is not False and (profile := _shelved(held, mode) or _older(held, mode)):
            name = name_in(profile) or text(card_fields(card).get("name"))
            return envelope(mode, name, profile) if mode in FORMATS else {"mode": mode, "name": name}
    return None


def card_remarks(card: Json) -> list[Notice]:
    """What the receipt says of a card's workflow that cannot run."""
    try:
        if body := card_workflow(card):
            compile_workflow(body)
    except UserError as error:
        return [Notice.of(error.key, **error.details)]
    return []


def put_in_card(card: Json, name: str, body: Json) -> None:
    """Make it the card's own. Other profiles that the card holds stay in it."""
    fields, mode = card_fields(card), mode_of(body["profile"]) or body["mode"]
    fields["extensions"] = mapping(fields.get("extensions"))
    fields["extensions"][KEY] = held = mapping(fields["extensions"].get(KEY))
    shelf = mapping(at(held, "presetLibraries", mode)) | {SHELF: body["profile"] | {"name": name}}
    changes: Json = {"override": {"mode": mode}, "presetLibraries": {mode: shelf}, "activePresetIds": {mode: SHELF}}
    changes |= {"overrideEnabled": {mode: True}} if "overrideEnabled" in held else {}
    held.update({key: mapping(held.get(key)) | change for key, change in changes.items()})


def take_from_card(card: Json) -> None:
    mapping(card_fields(card).get("extensions")).pop(KEY, None)


def _shelved(held: Json, mode: str) -> Json:
    return mapping(at(held, "presetLibraries", mode, text(at(held, "activePresetIds", mode))))


def _older(held: Json, mode: str) -> Json:
    override = mapping(held.get("override"))
    if mode != "spec":
        profile = mapping(override.get(mode))
    else:
        profile = {key: value for key, value in override.items() if key not in MODES[1:]} if "spec" in override else {}
        if patch := mapping(profile.pop("presetPatch", None)):
            profile["presets"] = mapping(profile.get("presets")) | patch
    return {} if profile.get("enabled") is False else profile


def _unused(profile: Json) -> list[Notice]:
    def filled(value: object) -> bool:
        return any(value.values()) if isinstance(value, dict) else bool(value)

    fields = [name for name in UNUSED if filled(profile.get(name)) or filled(at(profile, "spec", name))]
    return [Notice.of("workflow-unused", fields=", ".join(fields))] if fields else []
