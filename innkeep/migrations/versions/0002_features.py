"""The tables of memory, agents, the assistant and running for a community."""

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    pass
