"""What must be true once the faults have stopped. It compares what was sent, what is stored and what is on screen."""

from collections import Counter, defaultdict
from itertools import pairwise

from sqlalchemy import select

from innkeep.core.store.tables import Chat, Message, Post, Poster, Role, Status
from tests.process.seats import has_button
from tests.soak.faults import WORD

DOUBT_SECONDS = 30  # On a loaded machine, a post may wait this long to be recorded. It is not edited until then.
# What no bot can avoid when webhooks vanish, answers get lost, and a restart forgets the calls just made.
UNAVOIDABLE = {"unknown_webhook", "unknown_message", "not_author", "not_modified", "rate_limit", "rate_limit_global"}
UNAVOIDABLE |= {"webhook_delivery", "ack_deadline", "late_ack", "unknown_interaction"}


class Verdict:
    def __init__(self):
        self.faults, self.counts, self.unanswered = [], Counter(), []

    def require(self, true, table, fault):
        if not true:
            self.faults.append(f"{table.key}: {fault}")


async def judge(db, tables, kills):
    async with db.read() as session:
        rooms = dict((await session.execute(select(Chat.id, Chat.room))).all())
        messages, posts = defaultdict(list), defaultdict(list)
        for message in await session.scalars(select(Message).order_by(Message.depth, Message.id)):
            messages[rooms[message.chat_id]].append(message)
        for post in await session.scalars(select(Post).filter_by(poster=Poster.BOT).order_by(Post.part)):
            posts[post.slot].append(int(post.id))
    verdict = Verdict()
    for table in tables:
        _check_story(verdict, table, messages[table.key])
        _check_screen(verdict, table, messages[table.key], posts, kills)
    return verdict


def _check_story(verdict, table, messages):
    story = [message for message in messages if message.on_path]
    heard, sent = [each.text for each in story if each.role is Role.PLAYER], [each.text for each in table.said]
    verdict.require(heard == sent, table, f"lost, doubled or out of order: sent {sent}, stored {heard}")
    twice = [second.id for first, second in pairwise(story) if first.role is second.role is Role.CHARACTER]
    twice += [each.id for each in messages if each.role is Role.CHARACTER and not each.on_path]
    verdict.require(not twice, table, f"answered twice: {twice}")
    stuck = [(each.id, each.status) for each in messages if each.unsettled]
    verdict.require(not stuck, table, f"stuck: {stuck}")
    verdict.require(story[-1].role is Role.CHARACTER, table, f"unanswered: {story[-1].text}")
    verdict.unanswered += [table] if story[-1].role is Role.PLAYER and not stuck else []
    verdict.counts.update(
        stored=len(heard),
        replies=len(story) - len(heard) - 1,
        cut_short=sum(each.status is Status.CUT for each in story),
    )


def _check_screen(verdict, table, messages, posts, kills):
    """A repeated post is allowed only where the bot could not know that the first had arrived."""
    others = {post.id: post for post in table.room.replies()}
    for reply in (each for each in messages if each.role is Role.CHARACTER and each.parent_id):
        parts = [others.pop(post_id) for post_id in posts[reply.slot] if post_id in others]
        shown = "".join("".join(part.text for part in parts).split())
        whole = "".join(reply.text.split()) in shown and WORD.findall(shown) == WORD.findall(reply.text)
        verdict.require(parts and whole, table, f"reply {reply.id} is not on screen as stored")
        verdict.require(not any(has_button(part, "Stop") for part in parts), table, f"reply {reply.id} offers Stop")
    stored = {word for each in messages for word in WORD.findall(each.text)[:1]}
    for stray in (post for post in others.values() if WORD.search(post.text) or has_button(post, "Stop")):
        posted = stray.history[0][0]
        in_doubt = len(stray.history) == 1 and any(-1 < kill - posted < DOUBT_SECONDS for kill in kills)
        in_doubt |= any(0 <= moment - posted < 0.5 for moment in table.fake.unconfirmed)
        verdict.require(in_doubt, table, f"post {stray.id} is repeated for no reason: {stray.text[:40]}")
        firsts = {word.partition("w")[0] + "w0" for word in WORD.findall(stray.text)}
        verdict.require(firsts <= stored, table, f"post {stray.id} shows a reply that is not stored")
        verdict.counts["repeated_posts"] += 1
