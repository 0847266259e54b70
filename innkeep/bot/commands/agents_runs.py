"""/agents last, replan, thoughts, trace and simulate: what the agents have worked out."""

import asyncio
from typing import Annotated

from innkeep.adapters.answers import Answer, File, Form
from innkeep.adapters.commands import Attachment
from innkeep.adapters.markup import escape
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import button
from innkeep.bot.commands.agents_finding import NamedWorkflow, named_or_in_force, workflow_in_force
from innkeep.bot.commands.call import Call, nod
from innkeep.bot.commands.dials import handle
from innkeep.bot.commands.finders import NamedMessage
from innkeep.bot.commands.pages import Flag
from innkeep.bot.commands.passages import SHOWN, Seen, passage, passage_form, quoting
from innkeep.bot.commands.registry import HIDDEN, command
from innkeep.bot.commands.story import check_may_steer
from innkeep.bot.locales import words
from innkeep.bot.play.screen import LONGEST_MESSAGE
from innkeep.bot.wording import excerpt, say
from innkeep.core.agents import pictures
from innkeep.core.agents.choosing import NAME, AgentSettings
from innkeep.core.agents.simulating import imagine
from innkeep.core.agents.step import Agents
from innkeep.core.agents.trace import Attempt, Ending, Run
from innkeep.core.chats.tree import Tree
from innkeep.core.drawing.graphs import draw_graph
from innkeep.core.drawing.timeline import draw_timeline
from innkeep.core.formats.workflows import Workflow
from innkeep.core.prompt.scene import Action
from innkeep.core.scenes.choosing import who_replies
from innkeep.core.scenes.cues import Cue
from innkeep.core.store.tables import CastMember, Message, Role
from innkeep.core.tasks.keeping import Kept, latest
from innkeep.errors import UserError

MOST_LINES, EXCERPT = 12, 70  # The file has the rest.


@command("agents last", Level.GAME_MASTER)
async def last(
    call: Call, text: str = "", file: Attachment | None = None, seen: Seen = "", editing: Flag = 0
) -> Answer | Form:
    new, reader = await passage(text, file, seen), await call.reader()
    if new and len(new.text) > LONGEST_MESSAGE:
        raise UserError("dial-too-long", limit=LONGEST_MESSAGE)
    async with call.writing() as tree:
        kept = await _readable(tree, reader)
        run = Run.model_validate(kept.result)
        if new and new.overwrites(run.guidance):
            return new.handed_back()
        if new:
            kept.amend(kept.result | {"guidance": new.text, "edited": True, "void": False})
            await kept.vouch(tree.session)
    if new:
        back = button(words("dial-undo-button"), "agents last", text=run.guidance, seen=handle(new.text))
        return Answer(say("agents-amended"), [[back, button(words("agents-swipe-button"), "swipe")]])
    if editing:
        return passage_form(words("agents-guidance-title"), run.guidance, "agents last")
    state = "none" if not run.guidance else "edited" if run.edited else "written"
    heading = say("agents-last", name=run.speaker, number=str(kept.depth + 1), state=state)
    buttons = [button(words("agents-edit-button"), "agents last", editing=1)]
    buttons += [button(words(f"agents-{name}-button"), f"agents {name}") for name in ("replan", "trace")]
    return quoting([heading], run.guidance, "guidance", [buttons])


@command("agents replan")
async def replan(call: Call, hint: str = "") -> Answer:
    """The old plan is only marked, so that it can still be read if the new one is stopped."""
    call.check_feature("agents")
    if not AgentSettings.of(await call.chat()).on:
        raise UserError("agents-are-off")
    async with call.holding() as hold:
        await check_may_steer(call, hold, pointing=False)
        async with call.inn.chats.writing(hold.chat_id) as tree:
            if kept := await _kept(tree, await tree.head()):
                kept.amend(kept.result | {"void": True})
        hold.then_play(Action.SWIPE, hint)
    return nod("story-writing")


@command("agents thoughts")
async def thoughts(call: Call, message: NamedMessage | None = None) -> Answer:
    run = await _stored(call, message)
    if not (run.thoughts and run.guidance):
        raise UserError("agents-no-thoughts")
    return quoting([say("agents-thoughts", name=run.speaker)], run.guidance, "thoughts")


@command("agents trace", Level.GAME_MASTER)
async def trace(call: Call, message: NamedMessage | None = None) -> Answer:
    return await run_answer(await _stored(call, message))


@command("agents simulate", Level.GAME_MASTER)
async def simulate_turn(call: Call, text: str, workflow: Annotated[NamedWorkflow, HIDDEN] | None = None) -> Answer:
    """Typed, a workflow's name could not be told from the text, so only a button gives one."""
    chosen = await named_or_in_force(call, workflow) if workflow else None
    run = await (simulate(call, chosen.workflow, chosen.name, text) if chosen else simulate(call, None, "", text))
    return await run_answer(run, simulated=True)


async def simulate(call: Call, workflow: Workflow | None, name: str, text: str) -> Run:
    """What a workflow, or the one in force, would make of it if the caller said `text`. Nothing is stored."""
    call.check_feature("agents")
    if len(text) > LONGEST_MESSAGE:
        raise UserError("story-too-long", length=len(text), limit=LONGEST_MESSAGE)
    inn, person = call.inn, call.standing.author.person
    setup = await call.setup()
    async with inn.chats.reading(setup.chat.id) as tree:
        head = await tree.head()
        speaker = await who_replies(tree, setup, head)
    if not workflow:
        name, workflow, *_ = await workflow_in_force(call, speaker.document)
    cue = Cue(speaker, person, head.depth + 1 if head else 0, reader=await call.reader(), simulated=True)
    moment = await imagine(inn.steps, inn.scenes.take(setup, cue), text)
    return (await inn.plugins[Agents].run(moment, workflow, name))[0]


async def run_answer(run: Run, *, simulated: bool = False) -> Answer:
    """A line for each attempt, two pictures, and a file with everything whole."""
    totals = {
        name: sum(getattr(each, name) for each in run.attempts) for name in ("calls", "prompt_tokens", "reply_tokens")
    }
    lines = [say("agents-run", workflow=run.workflow, name=run.speaker, seconds=f"{run.seconds:.1f}", **totals)]
    if run.ending is not Ending.WHOLE:
        lines.append(say(f"agents-short-{run.ending}", guided="yes" if run.guidance else "no"))
    for each in run.attempts[:MOST_LINES]:
        said = excerpt(_fault(each) or each.output, EXCERPT)
        lines.append(say("agents-attempt", name=each.node, note=_note(each)) + (f" · {escape(said)}" if said else ""))
    lines += [say("agents-more", count=len(run.attempts) - MOST_LINES)] * (len(run.attempts) > MOST_LINES)
    files = [*await _pictures(run), File("trace.txt", _whole(run).encode())]
    if simulated:
        lines += ["", say("agents-simulated"), escape(run.guidance[:SHOWN]) + "…" * (len(run.guidance) > SHOWN)]
    return Answer("\n".join(lines), files=files)


async def _kept(tree: Tree, message: Message | None) -> Kept | None:
    """The run behind that reply or, for a player's message, behind its answer; by default the latest."""
    if not message:
        return await latest(tree, NAME)
    replies = tree.story().filter_by(role=Role.CHARACTER).limit(1)
    answer = replies.where(Message.depth >= message.depth).order_by(None).order_by(Message.depth)
    if not (reply := await tree.session.scalar(answer)):  # It failed or was stopped, and its plan may be there.
        kept = await latest(tree, NAME)
        return kept if kept and kept.depth >= message.depth else None
    member = await tree.session.get(CastMember, (tree.chat.id, reply.card_id))
    if not (member and (kept := await latest(tree, NAME, seat=member.seat, below=reply.depth))):
        return None
    between = replies.filter_by(card_id=reply.card_id).where(Message.depth.between(kept.depth + 1, reply.depth - 1))
    return None if await tree.session.scalar(between.where(~Message.hidden)) else kept


async def _readable(tree: Tree, reader: str, message: Message | None = None) -> Kept:
    """One answer for both refusals, or it would tell that somebody has whispered."""
    if not ((kept := await _kept(tree, message)) and kept.may_read(reader)):
        raise UserError("agents-no-run")
    return kept


async def _stored(call: Call, message: Message | None) -> Run:
    reader = await call.reader()
    async with call.reading() as tree:
        return Run.model_validate((await _readable(tree, reader, message)).result)


def _note(attempt: Attempt) -> str:
    outcome = words(f"agents-outcome.{attempt.outcome}")
    seconds, tokens = f"{attempt.end - attempt.start:.1f}", attempt.prompt_tokens + attempt.reply_tokens
    return words("agents-note", outcome=outcome, seconds=seconds, tokens=tokens) if attempt.ran else outcome


def _fault(attempt: Attempt) -> str:
    return words(attempt.error, **attempt.details) if attempt.error else ""


async def _pictures(run: Run) -> list[File]:
    outcomes = dict.fromkeys(each.outcome for each in run.attempts if each.ran)
    legend = [(words(f"agents-outcome.{each}"), pictures.COLOURS[each]) for each in outcomes]
    chart, timeline = await asyncio.gather(
        draw_graph(pictures.flowchart(run, _note, words("agents-sent-back"))),
        asyncio.to_thread(draw_timeline, words("agents-timeline"), pictures.spans(run), legend),
    )
    return [File("flowchart.png", chart, decorative=True), File("timeline.png", timeline, decorative=True)]


def _whole(run: Run) -> str:
    parts = []
    for each in run.attempts:
        figures = each.model_dump(include={"model", "calls", "prompt_tokens", "reply_tokens"})
        lines = [f"=== {each.node}: {_note(each)} ===", words("agents-figures", **figures) if each.calls else ""]
        lines += [words("agents-brief", text=each.brief) if each.brief else "", *(f"> {call}" for call in each.tools)]
        lines += [words("agents-sent-back-to", names=", ".join(each.sent_back)) if each.sent_back else ""]
        parts.append("\n".join(filter(None, [*lines, _fault(each), each.output])))
    return "\n\n".join([*parts, f"=== {words('agents-guidance-title')} ===\n{run.guidance}\n"])
