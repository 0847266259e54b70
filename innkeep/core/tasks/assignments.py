"""Which connection and preset a space has given each kind of task."""

from collections.abc import Mapping

from innkeep.core.formats.lenient import View
from innkeep.core.store.tables import Json

SETTING = "tasks"
KINDS = ("extraction", "recall", "summary", "agents", "search", "assistant", "translation")


class Assignment(View):
    connection: str = ""  # Empty for the chat's.
    model: str = ""
    preset_id: int | None = None


def assignment_of(space_settings: Mapping[str, Json], kind: str) -> Assignment:
    return Assignment.model_validate(space_settings.get(SETTING, {}).get(kind, {}))
