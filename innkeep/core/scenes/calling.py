"""The tools that the writer may call during one reply, and the calls that it has made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from innkeep.core.llm.backend import Delta, Facts
from innkeep.core.llm.plain_calls import as_said, manual
from innkeep.core.llm.sizes import size, with_results_cut
from innkeep.core.llm.tools import Tool, answer_calls
from innkeep.core.prompt.scene import ChatMessage, Request

ROUNDS = 4
RESULTS_SHARE = 0.3  # Of the context.


class Calling:
    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools, self._specs = tools, [tool.spec for tool in tools]
        self._rounds: list[ChatMessage] = []
        self._ended = False

    @property
    def choice(self) -> Literal["auto", "none"]:
        return "none" if self._ended or len(self._rounds) >= ROUNDS else "auto"

    @property
    def manual(self) -> str:
        return manual(self._specs, self.choice)

    def tokens(self, facts: Facts) -> int:
        """What the prompt must leave free."""
        return facts.count_tokens(self.manual) + size(self._fitting(facts), facts.count_tokens)

    def added_to(self, request: Request, facts: Facts) -> Request:
        request, rounds = replace(request, tools=self._specs, tool_choice=self.choice), self._fitting(facts)
        if request.text is None:
            return replace(request, messages=[*request.messages, *rounds])
        return replace(request, text=request.text + "".join(f"{s.content}\n" for r in rounds for s in as_said(r)))

    async def answer(self, text: str, last: Delta) -> None:
        calls, self._ended = await answer_calls(last.calls, self._tools, cut=last.out_of_tokens)
        self._rounds.append(ChatMessage("assistant", text, calls=calls, sealed=last.sealed))

    def _fitting(self, facts: Facts) -> list[ChatMessage]:
        return with_results_cut(self._rounds, int(facts.context * RESULTS_SHARE), facts.count_tokens)
