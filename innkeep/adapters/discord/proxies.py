"""PluralKit and Tupperbox, which delete a person's message and post it again under another name."""

import re

import discord

PLURALKIT, TUPPERBOX = 466378653216014359, 431544605209788416  # Their applications.
COMMAND = re.compile(r"(?:pk[;!]|tul!)", re.IGNORECASE)  # What people say to them.
QUOTED_REPLY = re.compile(r"\A> \[[^\]\n]*\]\(<?https://[^\n]*\n(?:> [^\n]*\n)*")  # Tupperbox's stand-in for a reply.


def is_theirs(webhook: discord.Webhook) -> bool:
    return webhook.user is not None and webhook.user.id in (PLURALKIT, TUPPERBOX)


def is_copy(message: discord.Message) -> bool:
    """Their answers to slash commands come through a webhook too, but that one has the application's own id."""
    return message.application_id in (PLURALKIT, TUPPERBOX) and message.webhook_id not in (None, message.application_id)


def copied_text(message: discord.Message) -> str:
    return QUOTED_REPLY.sub("", message.clean_content).strip()
