"""A card's JSON. Every other tool's becomes a V2 card."""

from innkeep.core.formats.cards import card_fields, card_view
from innkeep.core.formats.contents import Contents, Found
from innkeep.core.formats.loose import at, mapping, members, name_in, objects, text, texts
from innkeep.core.formats.lorebook_files import agnai_character_book, check_entries
from innkeep.core.formats.preset_files import connection_remarks, empty_connection
from innkeep.core.formats.review import card_repairs, scripted_text, unused_extensions
from innkeep.core.formats.workflow_files import card_remarks
from innkeep.core.store.kinds import Json, Kind
from innkeep.core.text.notices import Notice

V1_FIELDS = ("description", "personality", "scenario", "first_mes", "mes_example")
V2_TEXTS = ("creator_notes", "system_prompt", "post_history_instructions", "creator", "character_version")
PYGMALION = {
    "char_name": "name",
    "char_persona": "description",
    "char_greeting": "first_mes",
    "world_scenario": "scenario",
    "example_dialogue": "mes_example",
}
OOBA = {"context": "description", "greeting": "first_mes", "example_dialogue": "mes_example"}
AGNAI = {
    "description": "creator_notes",  # Agnai never sends it to the model.
    "greeting": "first_mes",
    "sampleChat": "mes_example",
    "alternateGreetings": "alternate_greetings",
    "systemPrompt": "system_prompt",
    "postHistoryInstructions": "post_history_instructions",
    "characterVersion": "character_version",
}


def has_card_spec(body: Json) -> bool:
    return text(body.get("spec")).startswith("chara_card_")


def read_card(body: Json, stem: str) -> Contents | None:
    if has_card_spec(body):
        return card_contents(body["spec"], body, stem)
    if "char_name" in body:
        return converted_card("pygmalion", _respelled(body, PYGMALION), stem)
    if isinstance(body.get("persona"), dict):
        return converted_card("agnai", _from_agnai(body), stem)
    if "first_mes" not in body and ("context" in body or "greeting" in body):
        return converted_card("ooba", _respelled(body, OOBA), stem)
    fields = card_fields(body)
    return card_contents("v1", body, stem) if any(name in fields for name in V1_FIELDS) else None


def converted_card(form: str, fields: Json, stem: str) -> Contents:
    contents = card_contents(form, v2_card(fields), stem)
    contents.repairs.insert(0, Notice.of("file-converted-card"))
    return contents


def v2_card(fields: Json) -> Json:
    blank: Json = dict.fromkeys(("name", *V1_FIELDS, *V2_TEXTS), "")
    blank |= {"alternate_greetings": [], "tags": [], "extensions": {}}
    return {"spec": "chara_card_v2", "spec_version": "2.0", "data": blank | fields}


def card_contents(form: str, body: Json, stem: str) -> Contents:
    fields = card_fields(body)
    name, repairs = name_in(fields) or name_in(body), card_repairs(fields)
    if not name_in(fields):
        fields["name"] = name or stem
        repairs.append(Notice.of("file-card-unnamed", name=fields["name"]))
    entries, extensions = at(fields, "character_book", "entries"), mapping(fields.get("extensions"))
    check_entries(entries)
    view = card_view(body)
    greetings = [*texts(fields.get("first_mes")), *texts(fields.get("alternate_greetings"))]
    counts = {
        "greetings": len(greetings),
        "entries": len(members(entries)),
        "scripts": len(members(extensions.get("regex_scripts"))),
    }
    emptied = [field for preset in own_presets(body) for field in empty_connection(preset)]
    if emptied:
        body.pop("json_data", None)  # SillyTavern's copy of the whole card, keys and all.
    prose = [*greetings, fields.get("description"), *(entry.get("content") for entry in objects(entries))]
    unused = connection_remarks(emptied) + unused_extensions(extensions) + scripted_text(prose) + card_remarks(body)
    return Contents(form, [Found(Kind.CARD, view.name, body, own_name=name, counts=counts)], repairs, unused)


def own_presets(card: Json) -> list[Json]:
    """Every preset inside it, named or not, to be changed in place."""
    bound = mapping(at(card_fields(card), "extensions", "luker", "chat_completion_preset"))
    return [mapping(each.get("preset")) for each in (bound, *objects(bound.get("presets")))]


def _respelled(body: Json, names: dict[str, str]) -> Json:
    kept = {name: value for name, value in body.items() if name not in names}
    return kept | {new: body[old] for old, new in names.items() if body.get(old)}


def _from_agnai(body: Json) -> Json:
    fields = _respelled(body, AGNAI)
    attributes = mapping(at(fields.pop("persona"), "attributes"))
    lines = [("" if name == "text" else f"{name}: ") + ", ".join(texts(value)) for name, value in attributes.items()]
    fields["description"] = "\n".join(lines)
    if book := mapping(fields.pop("characterBook", None)):
        fields["character_book"] = agnai_character_book(book)
    if insert := mapping(fields.pop("insert", None)):
        fields["extensions"] = mapping(fields.get("extensions")) | {"depth_prompt": {"role": "system"} | insert}
    return fields
