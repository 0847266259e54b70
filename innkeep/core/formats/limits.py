"""How much one file may hold. Each limit is well above real use, and is checked before the memory is spent."""

from innkeep.errors import UserError

FILE_MEGABYTES = 256  # CHARX archives reach 200.
TEXT_MEGABYTES = 64  # Of one JSON document, after unpacking.
YAML_MEGABYTES = 1
MEGAPIXELS = 50
PIXELS_A_SIDE = 65_535
NESTING = 100
CONTAINERS = 1_000_000  # JSON lists and objects. An empty one takes 3 bytes in a file and 60 in memory.
VALUES = 4_000_000
ENTRIES = 50_000  # In one lorebook.
DOCUMENTS = 2_000  # Scripts or personas in one file.
PNG_CHUNKS = 200_000


def check_size(size: int, megabytes: int) -> None:
    if size > megabytes << 20:
        raise UserError("file-too-large", limit=megabytes)


def check_count(count: int, limit: int) -> None:
    if count > limit:
        raise UserError("file-too-many", limit=limit)
