"""Inclusion groups: of the entries that share one, a single entry is used."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from random import Random

from innkeep.core.formats.lorebooks import LoreEntry


def group_losers(
    entries: Mapping[int, LoreEntry],
    sticky: Collection[int],
    closed: Collection[str],
    score: Callable[[int], int],
    scoring: bool,
    chance: Random,
) -> dict[int, str]:
    """Which of one step's entries must go, and the group that each lost. A `closed` group has its winner already."""
    groups: dict[str, list[int]] = defaultdict(list)
    for number, entry in entries.items():
        for name in filter(None, map(str.strip, entry.group.split(","))):
            groups[name].append(number)

    def winners(name: str, members: list[int]) -> list[int]:
        if staying := [number for number in members if number in sticky]:
            return staying
        if name in closed:
            return []
        scored = {n for n in members if (scoring if entries[n].group_scoring is None else entries[n].group_scoring)}
        if scored:
            scores = {number: score(number) for number in members}
            best = max(scores.values())
            members = [number for number in members if number not in scored or scores[number] == best]
        if preferred := [number for number in members if entries[number].group_override]:
            return [max(preferred, key=lambda number: entries[number].order)]
        weights = [min(entries[number].group_weight, 1e9) for number in members]
        return chance.choices(members, weights) if any(weights) else members[:1]

    losers: dict[int, str] = {}
    for name, members in groups.items():
        kept = set(winners(name, members))
        losers |= {number: name for number in members if number not in kept}
    return losers
