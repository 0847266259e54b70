"""A run as a flowchart and as a timeline. The caller brings the words."""

from collections.abc import Callable, Mapping

from innkeep.core.agents.trace import Attempt, Outcome, Run
from innkeep.core.drawing import style
from innkeep.core.drawing.graphs import Arrow, Box, Graph
from innkeep.core.drawing.timeline import Span

COLOURS = {
    Outcome.DONE: style.SKY,
    Outcome.APPROVED: style.GREEN,
    Outcome.OBJECTED: style.YELLOW,
    Outcome.REJECTED: style.ORANGE,
    Outcome.OUTDATED: style.GREY,
    Outcome.FAILED: style.RED,
    Outcome.LATE: style.PINK,
    Outcome.IDLE: style.GREY,
    Outcome.SKIPPED: style.GREY,
}
MOST_NOTES = 4


def flowchart(run: Run, note: Callable[[Attempt], str], sent_back: str) -> Graph:
    """A box for each node, with a line for each of its attempts."""
    nodes: dict[str, list[Attempt]] = {}
    for attempt in run.attempts:
        nodes.setdefault(attempt.node, []).append(attempt)
    boxes = [
        Box(name, name, [*map(note, tries[-MOST_NOTES:])], COLOURS[tries[-1].outcome], dashed=not tries[-1].ran)
        for name, tries in nodes.items()
    ]
    returns = dict.fromkeys((each.node, name) for each in run.attempts for name in each.sent_back)
    arrows = _nearest({name: tries[-1].reads for name, tries in nodes.items()})
    return Graph(boxes, arrows + [Arrow(*ends, sent_back, aside=True) for ends in returns], run.workflow)


def spans(run: Run) -> list[Span]:
    return [Span(each.node, each.start, each.end, COLOURS[each.outcome]) for each in run.attempts if each.ran]


def _nearest(reads: Mapping[str, list[str]]) -> list[Arrow]:
    """Without the arrows that a longer way implies, which would hide the rest. Each node follows those it reads."""
    behind: dict[str, set[str]] = {}
    arrows = []
    for name, read in reads.items():
        further = {each for other in read for each in behind.get(other, ())}
        behind[name] = further | {*read}
        arrows += [Arrow(other, name) for other in read if other not in further]
    return arrows
