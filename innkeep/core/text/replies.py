"""Finding the character's own words in what a model wrote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from innkeep.core.text.labels import own_part

THINKING_TAGS = (("<think>", "</think>"), ("<thinking>", "</thinking>"), ("[THINK]", "[/THINK]"))
CLOSING_MARK = re.compile(r"[,.;:!?…)\]”»’]|'(?:s|t|d|m|ll|re|ve)\b")
UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")  # Thai, Chinese and Japanese.
LAST_SENTENCE_END = re.compile(r".*[.!?…*\"”»)\]}`_~。！？」』）】\U0001f300-\U0001faff]", re.DOTALL)


class Reply(NamedTuple):
    text: str
    reasoning: str
    stopped: bool  # A stop string was met, so the stream can be closed.


@dataclass(frozen=True)
class Reader:
    """How to read the answer to one prompt."""

    speaker: str
    stops: Sequence[str] = ()
    tags: Sequence[tuple[str, str]] = THINKING_TAGS
    thinking: bool = False  # The prompt ends inside an opened reasoning block.
    before: str = ""  # The text that is being continued.
    joint: str = " "  # What goes between that and the new text, if the model begins with no space of its own.
    whole_sentences: bool = False
    others: Sequence[str] = ()  # Where several people talk: those whose labels end the reply, however they are set.

    def read(self, raw: str, *, finished: bool = True) -> Reply:
        """The whole message so far, given all that the model has written. Its text includes `before`.

        A closing tag that nothing opened turns what preceded it into reasoning, so the text can shrink.
        """
        reasoning, answer = self._split(raw, finished)
        closers = () if finished else [closing for _, closing in self.tags]
        text, interrupted = _hold_back(answer, closers), False
        if self.others:
            text, interrupted = own_part(text, self.speaker, self.others, finished=finished)
        text, stopped = trim_reply(text, self.speaker, self.stops, finished=finished or interrupted)
        if finished and self.whole_sentences and (whole := LAST_SENTENCE_END.match(text)):
            text = whole[0]
        if self.before and text:
            spacing = answer[: len(answer) - len(answer.lstrip())]
            text = (spacing or self._joint(text)) + text
        return Reply(self.before + text, reasoning.strip(), stopped or interrupted)

    def _joint(self, text: str) -> str:
        tight = (
            CLOSING_MARK.match(text)
            or UNSPACED.match(text)
            or UNSPACED.match(self.before[-1])
            or self.before[-1].isspace()
        )
        return "" if tight and self.joint == " " else self.joint

    def _split(self, raw: str, finished: bool) -> tuple[str, str]:
        start = raw.lstrip().removeprefix(f"{self.speaker}:").lstrip()
        for opening, closing in self.tags:
            if start.startswith(opening):
                reasoning, closed, answer = start.removeprefix(opening).partition(closing)
                return (reasoning if closed or finished else _hold_back(reasoning, [closing])), answer
            if not finished and opening.startswith(start):
                return "", ""
        for opening, closing in self.tags:
            reasoning, closed, answer = raw.partition(closing)
            if closed:
                said, opened, thought = reasoning.partition(opening)
                return (thought, said + answer) if opened else (reasoning, answer)
        return (raw, "") if self.thinking else ("", raw)


def trim_reply(raw: str, speaker: str, stops: Sequence[str], *, finished: bool = True) -> tuple[str, bool]:
    """The text without the speaker's own label and up to the first stop string, and whether one was met.

    While the reply is not `finished`, an ending that may yet become a label or a stop string is held back.
    """
    text, label = raw.lstrip(), f"{speaker}:"
    if not finished and label.startswith(text):
        return "", False
    text = text.removeprefix(label)
    if found := [at for stop in stops if (at := text.find(stop)) >= 0]:
        return text[: min(found)].strip(), True
    return (text if finished else _hold_back(text, stops)).strip(), False


def _hold_back(text: str, marks: Sequence[str]) -> str:
    begun = (mark for mark in marks if mark[:1] in text[-len(mark) :])
    held = (size for mark in begun for size in range(1, len(mark)) if text.endswith(mark[:size]))
    return text[: len(text) - max(held, default=0)]
