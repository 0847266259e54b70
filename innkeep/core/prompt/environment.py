"""What macros and scripts see of a scene: its names, its card's fields and its variables."""

import functools
import re
from collections.abc import Callable, Sequence
from random import Random

from innkeep.core.chats.group import CardMode
from innkeep.core.formats.cards import Card
from innkeep.core.formats.personas import Persona
from innkeep.core.formats.templates import Instruct, ReasoningTemplate
from innkeep.core.prompt.examples import example_blocks
from innkeep.core.prompt.scene import Action, Member, Scene
from innkeep.core.prompt.scripts import Scripts
from innkeep.core.store.tables import Json, Role
from innkeep.core.text.clock import humanize
from innkeep.core.text.macro_functions import Function
from innkeep.core.text.macros import Macros, Values
from innkeep.core.text.notices import Notice
from innkeep.core.text.regexes import Regexes
from innkeep.core.text.variables import Variables

FIELD_MACROS = {
    "system_prompt": ("charprompt",),
    "mes_example": ("mesexamplesraw",),
    "description": ("description", "chardescription"),
    "personality": ("personality", "charpersonality"),
    "persona": ("persona",),
    "scenario": ("scenario", "charscenario"),
    "post_history_instructions": ("charinstruction", "charjailbreak"),
    "character_version": ("charversion", "version", "char_version"),
    "depth_prompt": ("chardepthprompt",),
    "creator_notes": ("charcreatornotes", "creatornotes"),
}
"""The fields in the order in which SillyTavern expands them, and the macros that print each."""

JOINED = {"description": "Description", "personality": "Personality", "scenario": "Scenario"}
JOINED |= {"mes_example": "Example Messages"}
NEAR_THE_END = ("post_history_instructions", "depth_prompt")  # Their {{user}} is the player being answered.
FIELD_NAME = re.compile("<FIELDNAME>", re.IGNORECASE)

INSTRUCT_MACROS = {
    "story_string_prefix": ("storystringprefix",),
    "story_string_suffix": ("storystringsuffix",),
    "input_sequence": ("input", "userprefix"),
    "input_suffix": ("usersuffix",),
    "output_sequence": ("output", "assistantprefix"),
    "output_suffix": ("separator", "assistantsuffix"),
    "system_sequence": ("systemprefix",),
    "system_suffix": ("systemsuffix",),
    "first_output_sequence": ("firstoutput", "firstassistantprefix"),
    "last_output_sequence": ("lastoutput", "lastassistantprefix"),
    "first_input_sequence": ("firstinput", "firstuserprefix"),
    "last_input_sequence": ("lastinput", "lastuserprefix"),
    "last_system_sequence": ("systeminstructionprefix",),
    "stop_sequence": ("stop",),
    "user_alignment_message": ("userfiller",),
}


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class Environment:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.notices = scene, list[Notice]()
        self.chance = Random(scene.seed)
        self.trigger = "normal" if scene.action is Action.REPLY else scene.action.value
        self.stable, self.in_group = scene.preset.layout == "stable", len(scene.cast) > 1
        self.cast = list(scene.cast) if self.in_group else [Member(scene.card)]
        self.players = _players(scene)
        self.several_players = len(self.players) + len(scene.absent) > 1
        self.shared_cast = scene.shared_cast
        self.opening_names = self._opening_names()
        self.outlets: dict[str, str] = {}

        state = scene.state
        variables = Variables(state.get("variables", scene.metadata.variables)), Variables(state.get("globals", {}))
        values = {**self._name_values(), **self._chat_values(), **self._template_values(), **self._field_values()}
        self.macros = Macros(values, self.notices, variables, self.chance, scene.now, scene.chat_id)
        self.macros.functions["outlet"] = Function(lambda name: self.outlets.get(name, ""), 1, 1)
        self.macros.functions |= dict.fromkeys(("greeting", "charfirstmessage"), Function(self._greeting, 0, 1))
        self.expand = self.macros.expand

        self.regexes = Regexes(self.notices)
        self.scripts = Scripts(scene, self.macros, self.regexes)

    def variables(self) -> Json:
        """Their part of a snapshot."""
        shared = self.macros.shared.values
        return {"variables": dict(self.macros.local.values), **({"globals": dict(shared)} if shared else {})}

    def field(self, name: str) -> str:
        """A field of the card, or of all the cards of a joined group, with its macros run afresh."""
        scene = self.scene
        if name == "persona":
            return self.personas(self.players)
        if name in ("scenario", "mes_example") and (own := getattr(scene.metadata, name)):
            return self.inside_card(own, name, self.opening_names.get("char", scene.card.name))
        if name in JOINED and self.in_group and (self.shared_cast or scene.group.generation_mode is not CardMode.SWAP):
            return "\n".join(filter(None, (self._joined(card, name) for card in self._joined_cards())))
        text = scene.card.extensions.depth_prompt.prompt if name == "depth_prompt" else getattr(scene.card, name)
        return self.inside_card(text, name, scene.card.name)

    def personas(self, players: Sequence[Persona]) -> str:
        character, labelled = self.opening_names.get("char", self.scene.card.name), len(self.players) > 1
        texts = ((each.name, self.inside_card(each.description, "persona", character, each.name)) for each in players)
        return "\n".join(f"{name}: {text}" if labelled else text for name, text in texts if text)

    def inside_card(self, text: str, field: str, character: str, player: str = "") -> str:
        """Within a field the macros that print fields are empty, which is what stops one from expanding itself."""

        def itself() -> str:
            self.notices.append(Notice("engine-macro-loop", {"name": FIELD_MACROS[field][0]}))
            return ""

        opening = {} if field in NEAR_THE_END else self.opening_names
        names = {"char": character, "user": player or opening.get("user", self.scene.persona.name)}
        return self.expand(text, {**_NO_FIELDS, **dict.fromkeys(FIELD_MACROS.get(field, ()), itself), **names})

    def _joined_cards(self) -> list[Card]:
        everyone = self.scene.group.generation_mode is CardMode.JOIN_MUTED
        return [card for card, muted in self.cast if everyone or not muted or card.name == self.scene.card.name]

    def _joined(self, card: Card, name: str) -> str:
        if not (text := getattr(card, name)):
            return ""
        prefix, suffix = self.scene.group.generation_mode_join_prefix, self.scene.group.generation_mode_join_suffix
        if name == "mes_example":
            text = text if text.startswith("<START>") else f"<START>\n{text}"
        elif self.shared_cast and not prefix:
            prefix = "{{char}}: "
        return "".join(
            self.inside_card(FIELD_NAME.sub(JOINED[name], part), name, card.name) for part in (prefix, text, suffix)
        )

    def _greeting(self, index: str = "0") -> str:
        card = self.scene.card
        texts = {str(number): text for number, text in enumerate((card.first_mes, *card.alternate_greetings))}
        return self.inside_card(texts.get(index, ""), "greeting", card.name)

    def _opening_names(self) -> dict[str, str]:
        """Under `stable`, the prompt's opening names everyone, so that it is the same whoever speaks to whom."""
        names = {"char": listed([card.name for card in self._joined_cards()])} if self.shared_cast else {}
        return names | ({"user": listed([player.name for player in self.players])} if self.stable else {})

    def _field_values(self) -> Values:
        fields = {name: functools.partial(self.field, field) for field, names in FIELD_MACROS.items() for name in names}
        return {**fields, "mesexamples": lambda: "".join(example_blocks(self.field("mes_example")))}

    def _name_values(self) -> Values:
        card, persona = self.scene.card, self.scene.persona
        heard = [member.card.name for member in self.cast if not member.muted]
        return {
            "char": card.name,
            "user": persona.name,
            **dict.fromkeys(("group", "charifnotgroup"), ", ".join(member.card.name for member in self.cast)),
            "groupnotmuted": ", ".join(heard),
            "notchar": ", ".join(name for name in heard if name != card.name) if self.in_group else persona.name,
        }

    def _chat_values(self) -> Values:
        scene, reply = self.scene, self.scene.preset.max_tokens
        last = str(scene.history[-1].depth) if scene.history else ""

        def latest(*roles: Role) -> Callable[[], str]:
            return lambda: next((line.text for line in reversed(scene.history) if line.role in roles), "")

        return {
            "lastmessage": latest(*Role),
            "lastusermessage": latest(Role.PLAYER),
            "lastcharmessage": latest(Role.CHARACTER, Role.NARRATOR),
            "lastmessageid": last,
            "allchatrange": last and f"0-{last}",
            "firstincludedmessageid": str(scene.state.get("window", "")),
            "firstdisplayedmessageid": "0",
            **dict.fromkeys(("currentswipeid", "lastswipeid", "charauthorsnote", "defaultauthorsnote"), ""),
            "lastgenerationtype": self.trigger,
            "model": scene.model,
            "authorsnote": scene.metadata.text,
            **dict.fromkeys(("idleduration", "idle_duration"), humanize(scene.idle_seconds)),
            **dict.fromkeys(("maxcontext", "maxcontexttokens"), str(scene.context)),
            **dict.fromkeys(("maxresponse", "maxresponsetokens"), str(reply)),
            **dict.fromkeys(("maxprompt", "maxprompttokens"), str(scene.context - reply)),
        }

    def _template_values(self) -> Values:
        context, instruct = self.scene.templates or (None, None)
        instruct = instruct or _NO_INSTRUCT
        values = {f"instruct{name}": getattr(instruct, key) for key, names in INSTRUCT_MACROS.items() for name in names}
        values |= dict.fromkeys(("systemprompt", "defaultsystemprompt", "instructsystem", "instructsystemprompt"), "")
        values |= dict.fromkeys(("exampleseparator", "chatseparator"), context.example_separator if context else "***")
        reasoning = self.scene.reasoning or _USUAL_REASONING
        values |= {f"reasoning{part}": getattr(reasoning, part) for part in ("prefix", "suffix", "separator")}
        return values | {"chatstart": context.chat_start if context else "***"}


_NO_FIELDS = {
    name: "" for names in (*FIELD_MACROS.values(), ["mesexamples", "greeting", "charfirstmessage"]) for name in names
}
_NO_INSTRUCT, _USUAL_REASONING = Instruct.model_construct(), ReasoningTemplate.model_construct()


def _players(scene: Scene) -> list[Persona]:
    """Everyone who plays, in an order that does not depend on who is being answered."""
    if scene.players:
        known = {player.name: player for player in scene.players}
        return list((known | {scene.persona.name: scene.persona}).values())
    names = sorted(
        {line.name for line in scene.history if line.role is Role.PLAYER and line.name} | {scene.persona.name}
    )
    return [scene.persona if name == scene.persona.name else Persona(name=name) for name in names]
