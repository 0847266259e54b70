"""Which characters were there when a message was said. They are named by seat, which outlives a change of card.

Until a chat's cast first changes, its messages name nobody, and that stands for the cast that it began with.
"""

from dataclasses import dataclass
from typing import Self

from sqlalchemy import ColumnElement, Text, cast, select, true
from sqlalchemy.ext.asyncio import AsyncSession

from innkeep.core.store.tables import CastMember, Chat, Message

NOBODY = ""  # As a reader: everyone will see it, so nobody's whispers belong in it.


@dataclass(frozen=True)
class Viewpoint:
    """What someone knows of a story. By default: all that was said aloud, and no whisper."""

    seat: int | None = None  # Set for a character who knows more or less than that.
    partial: bool = False  # They know only the messages that they witnessed.
    late: bool = False
    confidant: bool = False
    reader: str | None = None  # If a person is to see the result, other people's whispers stay out of it.

    @classmethod
    def of(cls, member: CastMember, *, witnesses: bool, reader: str | None = None) -> Self:
        partial = witnesses and member.missed
        if not (partial or member.confidant):
            return cls()
        return cls(member.seat, partial, partial and member.late, member.confidant, reader)

    def among(self, seats: list[str] | None) -> bool:
        return not self.late if seats is None else str(self.seat) in seats

    def witnessed(self) -> ColumnElement[bool]:
        """A condition on messages."""
        if not self.partial:
            return true()
        listed = cast(Message.witnesses, Text).contains(f'"{self.seat}"')
        return listed if self.late else listed | Message.witnesses.is_(None)


ALOUD = Viewpoint()


async def present(session: AsyncSession, chat: Chat) -> list[str] | None:
    """What to record on a message that is said now."""
    if chat.seats is None:
        return None
    seats = select(CastMember.seat).filter_by(chat_id=chat.id, away=False).order_by(CastMember.seat)
    return [*map(str, await session.scalars(seats))]
