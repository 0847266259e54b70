"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "blobs",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_blobs")),
    )
    op.create_table(
        "chats",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("space", sa.Text(), nullable=False),
        sa.Column("room", sa.Text(), nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("head_id", sa.Integer(), nullable=True),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("seats", sa.Integer(), nullable=True),
        sa.Column("due", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("proxied", sa.Boolean(), nullable=False),
        sa.Column("source", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("played_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_chats")),
        sa.UniqueConstraint("room", name=op.f("uq_chats_room")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_chats_digest"), "chats", ["digest"], unique=False)
    op.create_index(op.f("ix_chats_space_played_at"), "chats", ["space", "played_at"], unique=False)
    op.create_table(
        "grants",
        sa.Column("space", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("space", "subject", name=op.f("pk_grants")),
    )
    op.create_table(
        "seen_events",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_seen_events")),
    )
    op.create_index(op.f("ix_seen_events_at"), "seen_events", ["at"], unique=False)
    op.create_table(
        "settings",
        sa.Column("space", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("space", "name", name=op.f("pk_settings")),
    )
    op.create_table(
        "documents",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("space", sa.Text(), nullable=False),
        sa.Column(
            "kind",
            sa.Enum(
                "card",
                "persona",
                "lorebook",
                "preset",
                "instruct",
                "context",
                "sysprompt",
                "reasoning",
                "regex",
                "group",
                name="kind",
                native_enum=False,
                length=20,
            ),
            nullable=False,
        ),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("folded_name", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("image", sa.Text(), nullable=True),
        sa.Column("avatar", sa.Text(), nullable=True),
        sa.Column("assets", sa.Text(), nullable=True),
        sa.Column("source", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["assets"], ["blobs.digest"], name=op.f("fk_documents_assets")),
        sa.ForeignKeyConstraint(["avatar"], ["blobs.digest"], name=op.f("fk_documents_avatar")),
        sa.ForeignKeyConstraint(["image"], ["blobs.digest"], name=op.f("fk_documents_image")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_documents")),
        sa.UniqueConstraint("space", "kind", "folded_name", name=op.f("uq_documents_space_kind_folded_name")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_documents_space_digest"), "documents", ["space", "digest"], unique=False)
    op.create_table(
        "whispers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("chat_id", sa.Integer(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("hearer", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], name=op.f("fk_whispers_chat_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_whispers")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_whispers_chat_id_depth"), "whispers", ["chat_id", "depth"], unique=False)
    op.create_table(
        "bindings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("space", sa.Text(), nullable=False),
        sa.Column("chat_id", sa.Integer(), nullable=True),
        sa.Column("holder_id", sa.Integer(), nullable=True),
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], name=op.f("fk_bindings_chat_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name=op.f("fk_bindings_document_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["holder_id"], ["documents.id"], name=op.f("fk_bindings_holder_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bindings")),
    )
    op.create_index(op.f("ix_bindings_chat_id"), "bindings", ["chat_id"], unique=False)
    op.create_index(op.f("ix_bindings_document_id"), "bindings", ["document_id"], unique=False)
    op.create_index(op.f("ix_bindings_holder_id"), "bindings", ["holder_id"], unique=False)
    op.create_index(
        op.f("ix_bindings_space_chat_id_holder_id"), "bindings", ["space", "chat_id", "holder_id"], unique=False
    )
    op.create_table(
        "cast_members",
        sa.Column("chat_id", sa.Integer(), nullable=False),
        sa.Column("card_id", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.Column("away", sa.Boolean(), nullable=False),
        sa.Column("missed", sa.Boolean(), nullable=False),
        sa.Column("muted", sa.Boolean(), nullable=True),
        sa.Column("confidant", sa.Boolean(), nullable=False),
        sa.Column("connection", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["card_id"], ["documents.id"], name=op.f("fk_cast_members_card_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], name=op.f("fk_cast_members_chat_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("chat_id", "card_id", name=op.f("pk_cast_members")),
    )
    op.create_index(op.f("ix_cast_members_card_id"), "cast_members", ["card_id"], unique=False)
    op.create_table(
        "default_personas",
        sa.Column("space", sa.Text(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("persona_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["persona_id"], ["documents.id"], name=op.f("fk_default_personas_persona_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("space", "person", name=op.f("pk_default_personas")),
    )
    op.create_index(op.f("ix_default_personas_persona_id"), "default_personas", ["persona_id"], unique=False)
    op.create_table(
        "entries",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name=op.f("fk_entries_document_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_id", "seq", name=op.f("pk_entries")),
    )
    op.create_index(op.f("ix_entries_document_id_key"), "entries", ["document_id", "key"], unique=False)
    op.create_table(
        "messages",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("chat_id", sa.Integer(), nullable=False),
        sa.Column("parent_id", sa.Integer(), nullable=True),
        sa.Column("first_swipe_id", sa.Integer(), nullable=True),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.Column("on_path", sa.Boolean(), nullable=False),
        sa.Column(
            "status",
            sa.Enum(
                "inbox", "held", "streaming", "done", "cut", "removed", name="status", native_enum=False, length=20
            ),
            nullable=False,
        ),
        sa.Column("unsettled", sa.Boolean(), nullable=False),
        sa.Column("unposted", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column(
            "role",
            sa.Enum("player", "character", "narrator", name="role", native_enum=False, length=20),
            nullable=False,
        ),
        sa.Column("person", sa.Text(), nullable=True),
        sa.Column("card_id", sa.Integer(), nullable=True),
        sa.Column("persona_id", sa.Integer(), nullable=True),
        sa.Column("voiced", sa.Boolean(), nullable=False),
        sa.Column("replies_to", sa.Integer(), nullable=True),
        sa.Column("calls_bot", sa.Boolean(), nullable=False),
        sa.Column("witnesses", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("reasoning", sa.Text(), nullable=False),
        sa.Column("state", sa.JSON(), nullable=False),
        sa.Column("extra", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["card_id"], ["documents.id"], name=op.f("fk_messages_card_id"), ondelete="SET NULL"),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], name=op.f("fk_messages_chat_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["persona_id"], ["documents.id"], name=op.f("fk_messages_persona_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_messages")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_messages_card_id"), "messages", ["card_id"], unique=False)
    op.create_index(
        op.f("ix_messages_chat_id_on_path_depth"), "messages", ["chat_id", "on_path", "depth"], unique=False
    )
    op.create_index(op.f("ix_messages_first_swipe_id"), "messages", ["first_swipe_id"], unique=False)
    op.create_index(op.f("ix_messages_persona_id"), "messages", ["persona_id"], unique=False)
    op.create_index(
        "ix_messages_unsettled",
        "messages",
        ["chat_id"],
        unique=False,
        sqlite_where=sa.text("unsettled = 1"),
        postgresql_where=sa.text("unsettled"),
    )
    op.create_table(
        "originals",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name=op.f("fk_originals_document_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_id", name=op.f("pk_originals")),
    )
    op.create_table(
        "players",
        sa.Column("chat_id", sa.Integer(), nullable=False),
        sa.Column("person", sa.Text(), nullable=False),
        sa.Column("display_name", sa.Text(), nullable=False),
        sa.Column("persona_id", sa.Integer(), nullable=True),
        sa.Column("away", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], name=op.f("fk_players_chat_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["persona_id"], ["documents.id"], name=op.f("fk_players_persona_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("chat_id", "person", name=op.f("pk_players")),
    )
    op.create_index(op.f("ix_players_persona_id"), "players", ["persona_id"], unique=False)
    op.create_table(
        "revisions",
        sa.Column("document_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("patch", sa.JSON(), nullable=False),
        sa.Column("inverse", sa.JSON(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("author_name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["documents.id"], name=op.f("fk_revisions_document_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_id", "number", name=op.f("pk_revisions")),
    )
    op.create_table(
        "derived",
        sa.Column("message_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("chat_id", sa.Integer(), nullable=False),
        sa.Column("body", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["chat_id"], ["chats.id"], name=op.f("fk_derived_chat_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["message_id"], ["messages.id"], name=op.f("fk_derived_message_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("message_id", "kind", name=op.f("pk_derived")),
    )
    op.create_index(op.f("ix_derived_chat_id_kind"), "derived", ["chat_id", "kind"], unique=False)
    op.create_table(
        "posts",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("room", sa.Text(), nullable=False),
        sa.Column("slot", sa.Integer(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column(
            "poster", sa.Enum("bot", "player", "replaced", name="poster", native_enum=False, length=20), nullable=False
        ),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("swipeable", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["slot"], ["messages.id"], name=op.f("fk_posts_slot"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "room", name=op.f("pk_posts")),
    )
    op.create_index(op.f("ix_posts_slot"), "posts", ["slot"], unique=False)
    op.create_index(
        "ix_posts_swipeable",
        "posts",
        ["room"],
        unique=False,
        sqlite_where=sa.text("swipeable = 1"),
        postgresql_where=sa.text("swipeable"),
    )
