"""The operator's `[recall]` section."""

from typing import Literal

from pydantic import Field

from innkeep.sections import Section


class RecallConfig(Section):
    embeddings: Literal["local", "backend", "off"] = Field(
        "local", description="Where recall's sense of meaning comes from. Without one, it goes by words and names."
    )
    connection: str = Field("default", description="The connection that gives the backend's embeddings.")
    model: str = Field("", description="The backend's embedding model, if it is not the connection's own.")
    memory_mb: int = Field(256, ge=1, description="Memory for the indexes of all chats. The longest idle leave first.")
