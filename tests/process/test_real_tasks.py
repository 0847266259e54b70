"""Tasks on real llama-server and Ollama. The model is too small to be right, so only the form is checked."""

from typing import Literal

from pydantic import BaseModel, Field

from innkeep.core.library.documents import Library
from innkeep.core.prompt.scene import ChatMessage
from innkeep.core.tasks.tasks import Tasks
from tests.core.conftest import db  # noqa: F401
from tests.core.test_tasks import LOOK, TICKET
from tests.process.test_real_backends import connection, model  # noqa: F401

ASKED = [ChatMessage("user", "The dock is foggy and quiet. What is the mood?")]


class Sign(BaseModel):
    word: str = Field(max_length=12)


class Mood(BaseModel):
    mood: Literal["calm", "tense"]
    signs: list[Sign] = Field(max_length=2)


async def test_a_tiny_model_is_held_to_the_schema_with_tools_or_without(db, model):  # noqa: F811
    task = await Tasks(Library(db), {"default": model}).open(TICKET, reply_tokens=100)
    done = await task.ask(Mood, ASKED)
    assert done.value.mood and done.usage.prompt_tokens > 50
    assert (await task.ask(Mood, ASKED, tools=[LOOK], rounds=1)).calls <= 4
