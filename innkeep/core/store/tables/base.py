"""What all tables share."""

from enum import StrEnum
from typing import ClassVar

from sqlalchemy import JSON, Double, Enum, MetaData, Text
from sqlalchemy.orm import DeclarativeBase

from innkeep.core.store.kinds import Json

# Ids travel in buttons that outlive their rows, so SQLite must never hand one out twice.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        float: Double,  # Times are seconds since the epoch.
        Json: JSON,
        list[Json]: JSON,
        list[str]: JSON(none_as_null=True),
        StrEnum: Enum(StrEnum, native_enum=False, length=20, values_callable=lambda kind: [*map(str, kind)]),
    }
