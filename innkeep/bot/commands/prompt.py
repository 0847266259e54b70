"""/prompt"""

import asyncio
from dataclasses import asdict
from typing import Literal

from innkeep.adapters.answers import Answer, Button, File
from innkeep.adapters.commands import pack_action
from innkeep.bot.access import Level
from innkeep.bot.commands.call import Call
from innkeep.bot.commands.registry import command
from innkeep.bot.locales import words
from innkeep.bot.wording import say
from innkeep.core.diagnosis.prompts import Sent, as_text
from innkeep.core.drawing.bars import Bar, draw_bars
from innkeep.core.prompt.scene import Part

MOST_NOTICES = 3


@command("prompt", Level.GAME_MASTER)
async def show_prompt(call: Call, which: Literal["last", "next"] = "last") -> Answer:
    setup = await call.setup()
    last = await call.inn.prompts.last(setup, await call.reader()) if which == "last" else None
    sent = last or await call.inn.prompts.next(setup, call.standing.author.person, await call.reader())
    size = {"tokens": sum(sent.prompt.tokens.values()), "context": sent.facts.context}
    bars, mode = _bars(sent), "chat" if sent.prompt.request.text is None else "text"
    lines = [
        say("prompt-heading", which="last" if last else "next", model=sent.facts.model, mode=mode, **size),
        *(say("prompt-section", name=bar.label, tokens=bar.amount) for bar in bars),
        *_remarks(sent),
    ]
    picture = await asyncio.to_thread(draw_bars, words("prompt-title", **size), bars, sent.facts.context)
    files = [File("prompt.png", picture, decorative=True), File("prompt.txt", as_text(sent.prompt.request).encode())]
    buttons = [Button(words("prompt-next-button"), pack_action("prompt", which="next"))] if last else []
    return Answer("\n".join(lines), [[*buttons, Button(words("prompt-lore-button"), "lore trace")]], files)


def _bars(sent: Sent) -> list[Bar]:
    sizes = {str(part): sent.prompt.tokens.get(part, 0) for part in Part} | {"reply": sent.prompt.request.max_tokens}
    numbered = enumerate(sizes.items())
    return [Bar(words(f"prompt-part-{part}"), tokens, colour) for colour, (part, tokens) in numbered if tokens]


def _remarks(sent: Sent) -> list[str]:
    trace = sent.trace
    left_out = {what.replace("_", "-"): count for what, count in asdict(sent.prompt.left_out).items() if count}
    lines = [say(f"prompt-left-{what}", count=count) for what, count in left_out.items()] or [say("prompt-whole")]
    if trace.reused is not None:
        lines.append(say("prompt-reused", share=round(trace.reused * 100)))
    if trace.prompt_tokens:
        cached = {} if trace.cached_tokens is None else {"cached": trace.cached_tokens}
        lines.append(say("prompt-cached" if cached else "prompt-counted", tokens=trace.prompt_tokens, **cached))
    lines += [f"⚠️ {say(notice.key, **notice.details)}" for notice in sent.prompt.notices[:MOST_NOTICES]]
    return lines + [say("prompt-rebuilt")] * sent.rebuilt
