"""Expanding `{{macros}}` in cards, lore, presets and messages. Unknown ones stay as text."""

import re
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from random import Random

from innkeep.core.text.macro_functions import TRIM, choose, standard_functions
from innkeep.core.text.macro_syntax import COMMENT, LEGACY, VARIABLE, Macro, Nodes, parse
from innkeep.core.text.notices import Notice
from innkeep.core.text.variables import TooLarge, Variables, truthy

# Work is counted in characters written, and each macro costs a fixed amount more.
MACRO_COST = 100
WORK_PER_TEXT = 3_000_000
WORK_IN_ALL = 15_000_000
DEEPEST = 60
SECONDS_IN_ALL = 1.0  # Of this thread's processor time, for the few macros that write little and work hard.

ESCAPED_BRACE = re.compile(r"\\([{}])")

Values = Mapping[str, str | Callable[[], str]]
"""Macros that take no arguments, by their names in lower case."""


def has_macros(text: str) -> bool:
    return "{" in text or "\\}" in text or ("<" in text and LEGACY.search(text) is not None)


class Macros:
    """The macros of one job, with the variables that they read and write."""

    def __init__(
        self,
        values: Values,
        notices: list[Notice],
        variables: tuple[Variables, Variables] | None = None,
        chance: Random | None = None,
        now: datetime | None = None,
        pick_seed: int = 0,
    ) -> None:
        self.values, self.notices, self.pick_seed = dict(values), notices, pick_seed
        self.local, self.shared = variables or (Variables({}), Variables({}))
        self.functions = standard_functions(
            chance or Random(), now or datetime.now().astimezone(), self.local, self.shared
        )
        self.depth = self._limit = 0
        self.renew()

    def renew(self) -> None:
        """Give it its whole allowance again."""
        self._work, self._seconds, self._started = 0, 0.0, 0.0

    def expand(self, text: str, values: Values | None = None, escape: Callable[[str], str] = str) -> str:
        """`values` come before the job's own. `escape` is applied to what each macro prints.

        A text whose macros pass the limits comes back as it is, with a notice.
        """
        if not has_macros(text):
            return text
        if self.depth:  # A macro, such as {{description}}, is expanding a text of its own.
            return self._expand(text, values, escape)
        self._limit = min(self._work + WORK_PER_TEXT, WORK_IN_ALL)
        self._started = time.thread_time()
        try:
            return self._expand(text, values, escape)
        except TooLarge:
            self.notices.append(Notice("engine-macros-large"))
            self.depth = 0
            return text
        finally:
            self._seconds += time.thread_time() - self._started

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Variables that are changed within it are put back."""
        saved = [(variables, dict(variables.values)) for variables in (self.local, self.shared)]
        try:
            yield
        finally:
            for variables, values in saved:
                variables.load(values)

    def spend(self, work: int) -> None:
        self._work += work + self.local.traffic + self.shared.traffic
        self.local.traffic = self.shared.traffic = 0
        late = self._seconds + time.thread_time() - self._started > SECONDS_IN_ALL
        if late or self._work > self._limit:
            raise TooLarge

    def _expand(self, text: str, values: Values | None, escape: Callable[[str], str]) -> str:
        self.spend(text.count("{{") * MACRO_COST // 2)  # Before it is parsed.
        expanded = _Expansion(self, text, values or {}).text(parse(text), escape)
        first, *others = ESCAPED_BRACE.sub(r"\1", expanded).split(TRIM)
        if not others:
            return first
        return first.rstrip("\r\n") + "".join(part.strip("\r\n") for part in others[:-1]) + others[-1].lstrip("\r\n")


@dataclass
class _Expansion:
    macros: Macros
    source: str
    values: Values

    def text(self, nodes: Nodes, escape: Callable[[str], str] = str) -> str:
        return "".join([node if isinstance(node, str) else escape(self._paid(node)) for node in nodes])

    def _paid(self, macro: Macro) -> str:
        self.macros.depth += 1
        if self.macros.depth > DEEPEST:
            raise TooLarge
        result = self._result(macro)
        self.macros.spend(MACRO_COST + len(result))
        self.macros.depth -= 1
        return result

    def _result(self, macro: Macro) -> str:
        name, given = macro.name, len(macro.arguments) + (macro.body is not None)
        if name == COMMENT:
            self.text(macro.source + (macro.body or ()))  # As in SillyTavern, the macros inside it still run.
            return ""
        if name.startswith((".", "$")):
            return self._variable(name, macro.operator, lambda: self.text(macro.arguments[0]).strip())
        if macro.flag != "/":
            if name == "if" and given == 2:
                return self._conditional(macro)
            if name == "pick":
                place = f"{self.macros.pick_seed} {zlib.crc32(self.source.encode(errors='replace'))} {macro.offset}"
                return choose(Random(place), self._arguments(macro))
            if not given and (value := self._value(name)) is not None:
                return value
            if (function := self.macros.functions.get(name)) and function.least <= given <= function.most:
                return function.call(*self._arguments(macro))
        closing = "" if macro.body is None else f"{self.text(macro.body)}{{{{/{self._spelling(macro)}}}}}"
        return f"{{{{{self.text(macro.source)}}}}}{closing}"

    def _value(self, name: str) -> str | None:
        value = self.values.get(name, self.macros.values.get(name))
        return value() if callable(value) else value

    def _variable(self, name: str, sign: str = "", operand: Callable[[], str] = str) -> str:
        return (self.macros.local if name[0] == "." else self.macros.shared).apply(name[1:], sign, operand)

    def _arguments(self, macro: Macro) -> list[str]:
        arguments = [self.text(argument).strip() for argument in macro.arguments]
        return arguments if macro.body is None else [*arguments, self._block(macro, macro.body)]

    def _block(self, macro: Macro, body: Nodes) -> str:
        return self.text(body) if macro.flag == "#" else _dedent(self.text(body))

    def _conditional(self, macro: Macro) -> str:
        written = self.text(macro.arguments[0]).strip()
        condition = written.removeprefix("!").strip()
        if (found := VARIABLE.fullmatch(condition)) and not found[2]:
            condition = self._variable(condition)
        elif (value := self._value(condition.lower())) is not None:
            condition = value
        body = macro.arguments[1] if macro.body is None else macro.body
        fork = next((at for at, node in enumerate(body) if isinstance(node, Macro) and node.name == "else"), len(body))
        return self._block(macro, body[:fork] if truthy(condition) != written.startswith("!") else body[fork + 1 :])

    @staticmethod
    def _spelling(macro: Macro) -> str:
        head = str(macro.source[0])
        start = head.lower().find(macro.name)
        return head[start : start + len(macro.name)]


def _dedent(text: str) -> str:
    """Take the first line's indentation off every line."""
    lines = text.split("\n")
    first = next((line for line in lines if line.strip()), "")
    indent = len(first) - len(first.lstrip(" \t"))
    return "\n".join(line[:indent].lstrip(" \t") + line[indent:] for line in lines).strip()
