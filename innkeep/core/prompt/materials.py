"""What both kinds of prompt are laid out from: the card, the lore, the note, and what goes among the messages."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from innkeep.core.chats.group import CardMode
from innkeep.core.formats.lorebooks import Position
from innkeep.core.formats.metadata import NotePosition
from innkeep.core.formats.personas import PersonaPosition
from innkeep.core.prompt.environment import FIELD_MACROS, Environment, listed
from innkeep.core.prompt.examples import example_blocks
from innkeep.core.prompt.history import History
from innkeep.core.prompt.placing import STABLE_DEPTH, PlacedLore
from innkeep.core.prompt.scene import Action, Injection, Scene
from innkeep.core.prompt.scripts import SETS_VARIABLE
from innkeep.core.store.tables import Role
from innkeep.core.text.sealing import sealed

HINT = "[Direction for this reply: {}]"
PRESENT = "[Also in the scene, and written only by their players: {}]"
RECENT = 30  # Messages.
ROLE_ORDER = ("assistant", "user", "system")  # Within one depth.

T = TypeVar("T")


class Materials:
    """Macros run in the card first, then in the lore, and then in the layout's own prompts."""

    def __init__(self, scene: Scene, lore_limit: float) -> None:
        self.scene = scene
        self.environment = environment = Environment(scene)
        self.fields = {name: environment.field(name) for name in FIELD_MACROS}
        self.own_prompt = scene.system_prompt or scene.metadata.system_prompt
        self._run_greetings()
        self.history = History(environment)
        self.lore = PlacedLore(environment, self.history, self.fields, lore_limit)
        self.persona = self._personas(PersonaPosition.IN_PROMPT)
        if len(scene.players) > 1 and not environment.stable:  # Under `stable`, the opening's {{user}} names them all.
            self.persona = (
                f"{PRESENT.format(listed([each.name for each in environment.players]))}\n{self.persona}".strip()
            )
        self.note = self.beside(Position.ABOVE_NOTE, self._note(), Position.BELOW_NOTE)

        lore = [self.lore.texts(position) for position in (Position.ABOVE_EXAMPLES, Position.BELOW_EXAMPLES)]
        texts = [*reversed(lore[0]), self.fields["mes_example"] if scene.examples else "", *lore[1]]
        self.examples = [block for text in texts for block in example_blocks(text)]
        self.example_player = environment.opening_names.get("user", scene.persona.name)
        self.cast_names = [member.card.name for member in environment.cast] if environment.in_group else []
        self.example_character = self.cast_names[0] if environment.shared_cast else scene.card.name

    def injected(self, position: Position) -> list[Injection]:
        return [each for each in self.scene.injections if each.position is position and each.text.strip()]

    def beside(self, above: Position | None, text: str, below: Position | None) -> str:
        """A text whose macros have yet to run, between what is injected at two positions."""
        over, under = ([] if at is None else [sealed(each.text) for each in self.injected(at)] for at in (above, below))
        return "\n".join(filter(None, [*over, text, *under]))

    def card_prompt(self, field: str) -> str:
        """The card's replacement for a prompt. In a shared opening it has no place, and goes near the end."""
        return "" if field == "system_prompt" and self.environment.shared_cast else self.fields[field]

    def override(self, text: str, original: str) -> str:
        """`text` with `original` in place of its first {{original}}."""
        unused = [original]
        values = {"original": lambda: unused.pop() if unused else ""}
        return self.environment.expand(text, {**self.environment.opening_names, **values})

    def injections(
        self, wrap_lore: Callable[[str], str] = str, story_string: Sequence[Injection] = ()
    ) -> list[Injection]:
        """In the order in which those of one depth and role are joined."""
        scene, environment = self.scene, self.environment
        note = [Injection(self.note, scene.metadata.depth, scene.metadata.role)]
        personas = [
            Injection(environment.personas([player]), player.depth, player.role)
            for player in environment.players
            if player.position is PersonaPosition.AT_DEPTH
        ]
        lore = [
            Injection("\n".join(texts.values()), slot.depth, slot.role)
            for slot, texts in self.lore.slots.items()
            if slot.position is Position.AT_DEPTH
        ]
        moved = [Injection(wrap_lore(self.lore.text(None)), STABLE_DEPTH)]
        if environment.shared_cast:
            moved.append(Injection(self.override(self.fields["system_prompt"], ""), STABLE_DEPTH))
        story = [
            *note * (scene.metadata.position is NotePosition.IN_CHAT),
            *self._depth_prompts(),
            *personas,
            *story_string,
            *lore,
            *moved,
        ]
        expanded = [each._replace(text=environment.expand(each.text)) for each in story]
        added = [*self.injected(Position.AT_DEPTH), Injection(scene.hint and HINT.format(scene.hint))]
        return [each._replace(text=each.text.strip()) for each in expanded + added if each.text.strip()]

    def name_stops(self) -> list[str]:
        """Labels at which somebody else would begin to speak. The likeliest come first."""
        scene = self.scene
        players = [scene.persona.name, *(player.name for player in self.environment.players)]
        names = [*players, *self.cast_names, *scene.absent]
        if len(names) > 2:  # Where several talk, so do those who have just left.
            names += [line.name for line in scene.history[:-RECENT:-1] if line.role is not Role.NARRATOR and line.name]
        others = [name for name in names if name != scene.card.name]
        for_player = scene.action is Action.IMPERSONATE or (
            self.history.continuing and scene.history[-1].role is Role.PLAYER
        )
        names = [scene.card.name, *others] if for_player else others
        return [f"\n{name}:" for name in dict.fromkeys(names)]

    def _run_greetings(self) -> None:
        """Greetings set a story's first variables. The stored one has lost its macros, so they run here, once."""
        scene = self.scene
        if "variables" not in scene.state:
            for text in filter(SETS_VARIABLE.search, scene.card.greetings):
                greeting = self.environment.inside_card(text, "greeting", scene.card.name)
                if scene.history and greeting.strip() == scene.history[0].text.strip():
                    break

    def _personas(self, position: PersonaPosition) -> str:
        return self.environment.personas([each for each in self.environment.players if each.position is position])

    def _note(self) -> str:
        """With the lore and the personas that hang on it, which miss the turns that it misses."""
        note, said = self.scene.metadata, self.history.player_messages
        if note.interval != 1 and (note.interval <= 0 or said == 0 or said % note.interval):
            return ""
        above, below = self.lore.text(Position.ABOVE_NOTE), self.lore.text(Position.BELOW_NOTE)
        text = f"{above}\n{note.text}\n{below}".removeprefix("\n").removesuffix("\n")
        over, under = self._personas(PersonaPosition.ABOVE_NOTE), self._personas(PersonaPosition.BELOW_NOTE)
        return "\n".join([*filter(None, [over]), text, *filter(None, [under])])

    def _depth_prompts(self) -> list[Injection]:
        scene, environment, injections = self.scene, self.environment, []
        for card, muted in environment.cast:
            own = card.extensions.depth_prompt
            if card.name == scene.card.name:
                injections.append(Injection(self.fields["depth_prompt"], own.depth, own.role))
            elif not muted and scene.group.generation_mode is not CardMode.SWAP:
                text = environment.inside_card(own.prompt, "depth_prompt", card.name)
                injections.append(Injection(text, own.depth, own.role))
        return injections


def weave(messages: Sequence[T], by_depth: Mapping[int, Sequence[T]]) -> list[T]:
    woven = list(messages)
    for depth in sorted(by_depth):  # The shallowest first, so that indexes hold.
        at = max(len(messages) - depth, 0)
        woven[at:at] = by_depth[depth]
    return woven
