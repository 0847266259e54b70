"""Platforms and a model that fail at random."""

import re
from collections import Counter

from tests.rig import FakeDiscord, FakeLLM, FakeTelegram, Reply
from tests.rig.base import now, respond

# If these fail, the bot exits with a sentence for the operator, and trying again is its supervisor's job.
SIGNING_IN = re.compile(r"/(@me|commands|gateway/?|gateway/bot|getMe|setMyCommands|(set|delete)Webhook)$")
WORD = re.compile(r"r\d+w\d+")  # Each word of a reply tells which reply it is from.


class Flaky:
    """Fails `share` of the calls: with a 429, a 5xx, or a 5xx after the call has taken effect."""

    def __init__(self, dice, **settings):
        super().__init__(**settings)
        self.dice, self.share, self.injected = dice, 0.0, Counter()
        self.unconfirmed = []  # When a call took effect and the bot was told that it had failed.

    async def handle(self, request):
        if SIGNING_IN.search(request.path) or self.dice.random() >= self.share:
            return await super().handle(request)
        (kind,) = self.dice.choices(["429", "5xx", "5xx, applied"], [4, 5, 1])
        self.injected[kind] += 1
        if kind == "429":
            return self.too_many()
        if kind == "5xx, applied":
            await super().handle(request)
            self.unconfirmed.append(now())
        status = self.dice.choice([500, 502, 503, 504])
        return respond({"ok": False, "error_code": status, "description": "Injected fault"}, status)


class FlakyDiscord(Flaky, FakeDiscord):
    def too_many(self):
        body = {"message": "You are being rate limited.", "retry_after": 1.0, "global": False}
        return respond(body, 429, {"Via": "1.1 rig", "Retry-After": "1", "X-RateLimit-Scope": "shared"})


class FlakyTelegram(Flaky, FakeTelegram):
    def too_many(self):
        body = {"ok": False, "error_code": 429, "description": "Too Many Requests: retry after 1"}
        return respond(body | {"parameters": {"retry_after": 1}}, 429)


class FlakyModel(FakeLLM):
    """Every reply takes a few seconds, and one in ten is too long for one post."""

    def __init__(self, dice):
        super().__init__(first_token_delay=0.3)
        self.dice, self.share, self.injected = dice, 0.0, Counter()
        self.responder, self.tokens_per_second = self._reply, 12

    def _reply(self, _):
        words = [f"r{len(self.requests)}w{place}" for place in range(self.dice.randint(10, 45))]
        padding = " and so on" * 15 if self.dice.random() < 0.1 else ""
        reply = Reply(" ".join(word + padding.replace(" ", ",") for word in words))
        if self.dice.random() < self.share:
            kind = self.dice.choice(["429", "500", "503", "stall_after", "cut_after"])
            self.injected[kind] += 1
            if kind.isdigit():
                return Reply(status=int(kind))
            setattr(reply, kind, self.dice.choice([0, self.dice.randrange(len(words))]))
        return reply
