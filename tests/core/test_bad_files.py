import json
import os
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest

from innkeep.bot.cli.inspect import describe
from innkeep.core.formats import limits
from innkeep.core.formats.archives import Archive
from innkeep.core.formats.reading import is_light, read_file
from innkeep.core.transfer import worker
from innkeep.errors import UserError
from tests.documents import WORLD, chunk, encoded, png_ending_in, zipped
from tests.samples import card_json, png

MEMORY_CAP = 400 << 20
CAPPED = f"""
import resource, sys
from innkeep.core.formats.reading import read_file
from innkeep.errors import UserError
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_CAP}, {MEMORY_CAP}))
try:
    read_file(sys.stdin.buffer.read(), "file")
except UserError as error:
    print(error.key)
"""


def deflated_gigabyte():
    """One block, packed once and repeated, so that making the bomb is quick."""
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(b" " * (1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)) * 1024 + packer.flush()


def zip_bomb(stated_size):
    data = bytearray(zipped({"card.json": deflated_gigabyte()}, zipfile.ZIP_STORED))
    listing = data.rindex(b"PK\1\2")
    struct.pack_into("<H", data, listing + 10, zipfile.ZIP_DEFLATED)
    struct.pack_into("<I", data, listing + 24, stated_size)
    return bytes(data)


def png_of_size(width, height):
    data = png(chara=card_json())
    return data[:8] + chunk(b"IHDR", struct.pack(">II", width, height) + data[24:29]) + data[33:]


BOMBS = {
    "zip": (lambda: zip_bomb(1 << 30), "file-unpacks-too-large"),
    "zip that lies": (lambda: zip_bomb(100), "file-broken-zip"),
    "zip of many": (lambda: zipped({"card.json": b""}) + b"PK\1\2" * 600_000, "file-too-many"),
    "bzip2": (lambda: zipped({"card.json": card_json()}, zipfile.ZIP_BZIP2), "file-locked-zip"),
    "chunk": (lambda: png_ending_in(chunk(b"zTXt", b"chara\0\0x\x9c" + deflated_gigabyte())), "file-unpacks-too-large"),
    "pixels": (lambda: png_of_size(10_000, 10_000), "file-image-too-large"),
    "more pixels": (lambda: png_of_size(60_000, 60_000), "file-image-too-large"),
    "lists": (lambda: b"[" + b"[]," * 10_000_000 + b"0]", "file-too-many-values"),
    "nesting": (lambda: b'{"entries":{},"a":' + b"[" * 150 + b"]" * 150 + b"}", "file-too-deep"),
    "yaml nesting": (lambda: b"name: " + b"[" * 100_000, "file-too-deep"),
    "yaml aliases": (lambda: b"name: &a [x, x]\ncontext: &b [*a, *a]\ngreeting: [*b, *b]", "file-yaml-alias"),
    "entries": (lambda: encoded({"entries": [{}] * (limits.ENTRIES + 1)}), "file-too-many"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_under_a_memory_cap(name):
    make, reason = BOMBS[name]
    done = subprocess.run([sys.executable, "-c", CAPPED], input=make(), capture_output=True, check=False)
    assert (done.stdout.decode().strip(), done.stderr) == (reason, b"")


def test_archive_paths_cannot_leave_their_folder():
    outside = ["../a", "a/../../b", "/tmp/a", "..\\a", "C:\\a", "C:a", "\\\\host\\share\\a"]
    with Archive(zipped(dict.fromkeys([*outside, "./in/a", "in\\b"], b"x"))) as archive:
        assert (archive.names, len(archive.unsafe)) == (["in/a", "in/b"], len(outside))
        with pytest.raises(UserError):
            archive.read("../a")


def test_json_in_a_code_fence_is_told_where_it_begins():
    with pytest.raises(UserError, match="file-before-json") as refusal:
        read_file(f"\n```json\n{json.dumps(card_json(), indent=2)}\n```".encode(), "card.json")
    assert refusal.value.details == {"line": 3}


def test_inspecting_a_chat_names_the_lines_that_an_import_would_skip():
    facts = describe(b'{"user_name": "Ann"}\n{"name": "Ann", "mes": "Hi"}\n{"name": "Mira", "mes": "Ho",}', "a.jsonl")
    assert facts["messages"] == 1 and "Line 3" in facts["repairs"][0]


def test_a_failure_names_the_field():
    with pytest.raises(UserError) as refusal:
        read_file(encoded({"entries": {"3": "text"}}), "book.json")
    assert refusal.value.details == {"field": "entries.3"}


def test_only_what_is_quick_to_parse_stays_in_this_process():
    long = card_json(description="x" * 600_000)
    assert is_light(encoded(WORLD)) and is_light(png(chara=card_json()))
    assert not is_light(png_of_size(6000, 6000)) and not is_light(b"name: a\n" * 10_000)
    assert not any(map(is_light, [encoded(long), png(chara=long), png(chara=long, compress=True), zipped({"a": b""})]))


async def test_a_worker_is_another_process_and_hands_back_results_and_refusals():
    data = zipped({"card.json": card_json()})
    assert await worker.in_worker(os.getpid) != os.getpid()
    assert await worker.read_off_the_loop(data, "a") == read_file(data, "a")
    with pytest.raises(UserError) as refusal:
        await worker.read_off_the_loop(zip_bomb(1 << 30), "a")
    assert refusal.value.details == {"limit": limits.FILE_MEGABYTES}


async def test_a_worker_that_dies_is_a_refusal():
    with pytest.raises(UserError, match="file-too-heavy"):
        await worker.in_worker(os._exit, 1)
