"""From a scene to a request that fits the context, with an account of what went into it."""

import bisect
import itertools
import math
from dataclasses import replace

from innkeep.core.lore.trace import LoreTrace, Reason
from innkeep.core.prompt.chat_layout import ChatLayout
from innkeep.core.prompt.materials import Materials
from innkeep.core.prompt.scene import Action, LeftOut, Part, Prompt, Request, Scene
from innkeep.core.prompt.task_layout import TaskLayout
from innkeep.core.prompt.text_layout import TextLayout
from innkeep.core.prompt.window import REFILL, UNFITTED, Layout, fit_window
from innkeep.core.text.notices import distinct
from innkeep.core.text.replies import THINKING_TAGS, Reader
from innkeep.core.text.sealing import unsealed
from innkeep.core.text.tokens import count_tokens
from innkeep.errors import UserError

MAX_REPLY_SHARE = 0.25  # Of the context.
LORE_MARGIN = 32  # Tokens, for what wraps the lore.


def build_prompt(scene: Scene) -> Prompt:
    """Pure, bounded in time, and safe in any thread. Raises UserError if even the newest message does not fit."""
    scene = replace(scene, templates=None) if scene.task else scene
    draft = _Draft(scene, math.inf)
    if draft.excess > 0 and (lore := draft.materials.lore.tokens):
        draft = _Draft(scene, max(lore - draft.excess - LORE_MARGIN, 0))
    if draft.excess > 0:
        sizes = {"fixed": draft.fixed, "message": draft.newest, "reply": draft.max_tokens, "context": scene.context}
        raise UserError("turn-too-large", **sizes)
    return draft.finish()


def _whole_text(request: Request) -> str:
    return request.text or "\n".join([message.content for message in request.messages])


def _unsealed(request: Request) -> Request:
    messages = [message._replace(content=unsealed(message.content)) for message in request.messages]
    return replace(request, messages=messages, text=request.text and unsealed(request.text))


class _Draft:
    """A prompt with only the newest message in it so far."""

    def __init__(self, scene: Scene, lore_limit: float) -> None:
        self.scene, self.materials = scene, Materials(scene, lore_limit)
        self.environment, self.lines = self.materials.environment, self.materials.history.lines
        as_messages = TaskLayout if scene.task else ChatLayout
        self.layout: Layout = (
            TextLayout(self.materials, scene.templates) if scene.templates else as_messages(self.materials)
        )
        # Taken before the messages' own macros run, which would otherwise be replayed on every turn.
        self.variables = self.environment.variables()

        self.max_tokens = min(scene.preset.max_tokens, int(scene.context * MAX_REPLY_SHARE))
        self.limit, self.last = scene.context - self.max_tokens, max(len(self.lines) - 1, 0)
        self.smallest = self.layout.request(self.last, 0, self.max_tokens)
        self.newest = self.layout.line_cost(self.last) if self.lines else 0
        self.fixed = self.layout.cost(self.smallest) - self.newest
        self.excess = self.fixed + self.newest - self.limit

    def finish(self) -> Prompt:
        scene, layout, lines, room = self.scene, self.layout, self.lines, self.limit - self.fixed
        window = scene.state.get("window", 0)
        previous = bisect.bisect_left(lines, window, key=lambda line: line.depth)
        share = UNFITTED if "window" not in scene.state and scene.count == count_tokens else REFILL
        costs = fit_window(layout.line_cost, len(lines), previous, room, share)
        start = len(lines) - len(costs)
        trimmed = start > 0 or (window > 0 and previous == 0 and bool(lines))
        examples = 0 if trimmed else self._examples(room - sum(costs))

        # The parts were priced one by one, and a template may add to them at the window's edge.
        while (total := layout.cost(request := layout.request(start, examples, self.max_tokens))) > self.limit:
            if not examples and start >= self.last:
                break
            start, examples, trimmed = start + (not examples), 0, trimmed or not examples

        state = scene.state | self.variables | {"timedWorldInfo": self.materials.lore.timers}
        state |= {"window": lines[start].depth if trimmed else 0, "said": self.materials.history.said}
        state["examples_out"] = self.environment.stable and examples < len(layout.example_costs)
        sent = _whole_text(request)
        trace = self.materials.lore.trace(sent)
        request = request if unsealed(sent) is sent else _unsealed(request)
        left_out = LeftOut(
            messages=self.materials.history.length - len(lines) + start if trimmed else 0,
            examples=len(layout.example_costs) - examples,
            lore_over_budget=sum(miss.reason is Reason.BUDGET for miss in trace.missed.values()),
            lore_without_slot=sum(not each.placed for each in trace.fired),
        )
        tokens = self._tokens(trace, sum(costs[: len(lines) - start]), sum(layout.example_costs[:examples]), total)
        return Prompt(
            request, state, self._reader(request), tokens, left_out, trace, distinct(self.environment.notices)
        )

    def _examples(self, room: int) -> int:
        """How many blocks fit. Under `stable` they go all at once and stay out, for each change costs the prefix."""
        costs = self.layout.example_costs
        fitting = bisect.bisect_right(list(itertools.accumulate(costs)), room)
        gone = self.environment.stable and (fitting < len(costs) or self.scene.state.get("examples_out"))
        return 0 if gone else fitting

    def _tokens(self, trace: LoreTrace, history: int, examples: int, total: int) -> dict[Part, int]:
        materials, sent = self.materials, _whole_text(self.smallest)

        def printed(*texts: str) -> int:
            return sum(self.scene.count(text) for text in texts if text.strip()[:40].partition("{{")[0] in sent)

        parts = {
            Part.CARD: printed(*(materials.fields[name] for name in ("description", "personality", "scenario"))),
            Part.PERSONA: printed(materials.fields["persona"]),
            Part.LORE: sum(each.tokens for each in trace.fired if each.placed),
            Part.EXAMPLES: examples,
            Part.HISTORY: history,
            Part.NOTE: printed(self.scene.metadata.text) if materials.note else 0,
        }
        if self.scene.injections:
            parts[Part.STEPS] = sum(self.scene.count(each.text) for each in self.scene.injections)
        return {Part.INSTRUCTIONS: max(total - sum(parts.values()), 0)} | parts

    def _reader(self, request: Request) -> Reader:
        scene, own = self.scene, self.scene.reasoning
        tags = [(own.prefix.strip(), own.suffix.strip())] if own and own.prefix.strip() and own.suffix.strip() else []
        tags += THINKING_TAGS
        speaker = scene.persona.name if scene.action is Action.IMPERSONATE else scene.card.name
        crowded = self.environment.in_group or self.environment.several_players
        labels = [stop for stop in self.materials.name_stops() if crowded and stop in request.stops]
        return Reader(
            speaker=speaker,
            others=[name for label in labels if (name := label[1:-1]) != speaker],
            stops=request.stops,
            tags=tags,
            thinking=(request.text or "").rstrip().endswith(tuple(opening for opening, _ in tags)),
            before=scene.history[-1].text if self.materials.history.continuing else "",
            joint=self.layout.joint,
            whole_sentences=bool(scene.templates and scene.templates.context.trim_sentences),
        )
