"""Dice, as SillyTavern writes them: 2d6+1, d20, or just 20."""

import re
from random import Random
from typing import NamedTuple

DICE = re.compile(r"(?:([1-9][0-9]{0,2})?d)?([1-9][0-9]{0,8})([+-][0-9]{1,9})?", re.IGNORECASE)


class Roll(NamedTuple):
    faces: list[int]
    bonus: int

    @property
    def total(self) -> int:
        return sum(self.faces) + self.bonus


def roll(chance: Random, formula: str) -> Roll | None:
    if not (dice := DICE.fullmatch(formula)):
        return None
    return Roll(chance.choices(range(1, int(dice[2]) + 1), k=int(dice[1] or 1)), int(dice[3] or 0))
