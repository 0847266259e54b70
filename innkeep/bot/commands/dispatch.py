"""Running a command: access first, whether it was typed, picked or pressed; and one place for its errors."""

import asyncio
import logging
from dataclasses import replace

from innkeep.adapters.answers import Answer, Button, Field, Form, Tone
from innkeep.adapters.commands import Choice, OptionKind, Value
from innkeep.adapters.events import Command, Person
from innkeep.adapters.markup import escape
from innkeep.adapters.room import DeliveryError, Room
from innkeep.adapters.typed import FORM_WORDS
from innkeep.background import Background
from innkeep.bot.access import Level
from innkeep.bot.commands.actions import action, button, with_kept
from innkeep.bot.commands.arguments import UnknownName, arguments, spelled
from innkeep.bot.commands.call import Call, Outcome, Question, Viewer
from innkeep.bot.commands.guessing import not_found
from innkeep.bot.commands.pages import MOST_BUTTONS, confirm, grid, rows
from innkeep.bot.commands.registry import COMMANDS, Declaration, Option, listed
from innkeep.bot.commands.slips import check_line_is_taken, likely_command, no_such_command, text_or_command
from innkeep.bot.commands.storing import check_storage
from innkeep.bot.inn import Inn
from innkeep.bot.locales import words
from innkeep.bot.wording import explain, say
from innkeep.core.store.seen import first_sight
from innkeep.core.store.tables import Chat, Document
from innkeep.errors import UserError

AGREED = "ok"
PROGRESS_SECONDS = 0.15  # A command that takes longer shows that it is at work.

Values = dict[str, Value | Document | Chat]

log = logging.getLogger(__name__)


async def run(inn: Inn, command: Command) -> None:
    standing = inn.access.standing(command.room, command.person)
    call = Call(inn, command.room, command.person, standing, command.responder, command.target)
    try:
        try:
            if isinstance(outcome := await _outcome(call, command), Form):
                await call.responder.ask(outcome)
            elif outcome:
                await call.responder.answer(outcome)
        except Exception as error:
            await call.responder.answer(Answer(explain(error), tone=Tone.PROBLEM))
    except DeliveryError as error:
        log.warning(
            "/%s could not be answered in %s (%s)",
            command.name if command.name in COMMANDS else "?",
            call.room.key,
            error.key,
        )


async def suggest(inn: Inn, room: Room, person: Person, name: str, option: str, typed: str) -> list[Choice]:
    viewer, declared = Viewer(inn, room, person, inn.access.standing(room, person)), COMMANDS.get(name)
    if not declared or viewer.standing.level < declared.level:
        return []
    asked = next((each for each in declared.options if each.name == option), None)
    return await _choices(viewer, asked, typed.strip()) if asked else []


async def _choices(viewer: Viewer, option: Option, typed: str = "") -> list[Choice]:
    if option.finder:
        return await option.finder.suggest(viewer, typed)
    return [Choice(choice, choice) for choice in option.choices if typed.lower() in choice]


async def _outcome(call: Call, command: Command) -> Outcome:
    members = [each for each in listed() if each.name.startswith(f"{command.name} ")]
    declared = COMMANDS.get(command.name) or _stand_in(call, command, members)
    if not (declared or members) and call.room.space and call.standing.level is Level.STRANGER:
        return None  # Likely meant for another bot.
    if call.standing.level < (declared.level if declared else Level.PLAYER):
        return _refusal(call, declared.level if declared else Level.PLAYER)
    if command.id and call.standing.level > Level.STRANGER and not await first_sight(call.inn.db, command.id):
        return None
    if not declared or (declared.needs_a_button and not command.values):
        return _group(call, command, members) if members else await _unknown(call, command)
    if (
        command.name != declared.name
        and declared.name.endswith(" edit")
        and (doubt := text_or_command(command, members))
    ):
        return doubt
    values = await with_kept(call.inn.db.peers, declared.name, command.values)
    async with Background() as meanwhile:
        if not (declared.secret and call.room.space):  # Everyone would see the bot typing.
            meanwhile.spawn(_show_progress(call, declared))
        return await _call(call, declared, replace(command, values=values))


async def _show_progress(call: Call, declared: Declaration) -> None:
    await asyncio.sleep(PROGRESS_SECONDS)
    await call.responder.show_progress(form_may_follow=declared.opens_forms)


async def _call(call: Call, declared: Declaration, command: Command) -> Outcome:
    if declared.secret:
        await _keep_secret(call)
    check_line_is_taken(declared, command)
    texts = await spelled(call, declared, command)
    try:
        given = await arguments(call, declared, texts)
    except UnknownName as unknown:
        return await _offer_guesses(call, declared, texts, unknown)
    # What comes back by button must mean the same things, even if their names have changed.
    again: Values = texts | {name: value for name, value in given.items() if isinstance(value, Document | Chat)}
    if missing := [option for option in declared.options if option.required and option.name not in given]:
        return await _ask_for(call, declared, missing[0], again)
    await check_storage(call, declared.name, given)
    try:
        return await declared.run(replace(call, agreed=AGREED in command.values), **given)
    except Question as question:
        return confirm(question.text, question.label, action(declared.name, **again, **{AGREED: 1}))


async def _offer_guesses(call: Call, declared: Declaration, texts: dict[str, Value], unknown: UnknownName) -> Answer:
    """Each button carries all else that was given, so nothing is typed twice."""

    def press(guess: Choice) -> Button:
        return button(guess.label, declared.name, **texts | {unknown.option: guess.value})

    return await not_found(call, unknown.finder, unknown.text, press)


async def _unknown(call: Call, command: Command) -> Answer | None:
    names = [each.name for each in listed() if each.level <= call.standing.level]
    meant = likely_command(command.name, {*names, *(name.split()[0] for name in names)})
    if not meant and call.room.space and not await call.current_chat():
        return None  # People who are only talking, or another bot's command.
    lines = [say("form-none-open") if command.name in FORM_WORDS else no_such_command(command.name, meant)]
    if meant in COMMANDS and COMMANDS[meant].secret and command.line:
        await call.responder.conceal()
        lines += [say("form-your-text"), escape(command.line)] if await call.responder.is_private() else []
    return Answer("\n".join(lines), tone=Tone.PROBLEM)


async def _keep_secret(call: Call) -> None:
    """Before anything else: a misspelled name must not leave it up, nor a form ask for it in the open."""
    hidden = await call.responder.conceal()
    if not await call.responder.is_private():
        raise UserError("whisper-not-private")
    if not hidden:
        raise UserError("whisper-seen")


def _stand_in(call: Call, command: Command, members: list[Declaration]) -> Declaration | None:
    """The member that runs when only its group is named."""
    if command.line:
        return next((each for each in members if each.takes_line), None)
    show = COMMANDS.get(f"{command.name} show")
    runs = show and show.level <= call.standing.level and not any(option.required for option in show.options)
    return show if runs else None


def _refusal(call: Call, needed: Level) -> Answer:
    """Only a stranger's may go unsaid: a player who gets no answer takes the bot for broken."""
    key, tone = "access-owners-only" if needed is Level.OWNER else "access-too-low", Tone.PROBLEM
    if call.standing.level is Level.STRANGER:
        key, tone = call.standing.barred or "access-stranger", Tone.REFUSAL
    return Answer(say(key, contact=call.inn.access.contact(call.room), id=call.person.id), tone=tone)


def _group(call: Call, command: Command, members: list[Declaration]) -> Answer:
    """A group's bare name offers what is in it."""
    if not (open_to_them := [each for each in members if each.level <= call.standing.level]):
        return _refusal(call, min(each.level for each in members))
    name, word = command.name, "".join(command.line.lower().split()[:1])
    if word and (meant := likely_command(word, [each.name.removeprefix(f"{name} ") for each in open_to_them])):
        return Answer(no_such_command(f"{name} {word}", f"{name} {meant}"), tone=Tone.PROBLEM)
    lines = [say("help-line", name=each.name, description=words(each.key)) for each in open_to_them]
    lines[:0] = [say("error-unknown-member", name=f"{name} {word}")] if word else []
    buttons = [Button(each.name.removeprefix(f"{name} "), each.name) for each in open_to_them]
    return Answer("\n".join(lines), grid(buttons))


async def _ask_for(call: Call, declared: Declaration, option: Option, given: Values) -> Outcome:
    if option.kind is OptionKind.FILE:
        raise UserError("file-needed")
    if option.kind is OptionKind.MENTION:
        raise UserError("access-who")
    if option.finder or option.choices:
        choices = await _choices(call, option)
        buttons = [button(c.label, declared.name, **given, **{option.name: c.value}) for c in choices[:MOST_BUTTONS]]
        key = "form-choose" if buttons else "form-nothing-to-choose"
        return Answer(say(key, name=declared.name, group=declared.name.split()[0]), rows(buttons, 2))
    fields = [
        Field(each.name, declared.describe(each), required=each.required, long=not each.required)
        for each in declared.options
        if each.is_free_text and not (each.hidden or each.name in given)
    ]
    return Form(words(declared.key), action(declared.name, **given), fields)
