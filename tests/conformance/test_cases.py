"""Each folder in cases/ holds a set of files, and the request that SillyTavern 1.19.0 sent for them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from innkeep.bot.cli.prompt import as_json, load_case
from innkeep.core.prompt.build import build_prompt

CASES = Path(__file__).with_name("cases")


def assert_same(actual, case):
    expected = json.loads((case / "expected.json").read_bytes())
    assert actual.get("messages") == expected.get("messages")
    assert actual.get("prompt") == expected.get("prompt")
    assert set(actual.get("stop", ())) == set(expected.get("stop", ()))
    assert {name: actual["params"].get(name) for name in expected["params"]} == expected["params"]


def command(path):
    return subprocess.run([sys.executable, "-m", "innkeep", "prompt", path], capture_output=True, check=False)


@pytest.mark.parametrize("name", sorted(path.parent.name for path in CASES.glob("*/case.json")))
def test_the_request_is_sillytaverns(name):
    scene = load_case(CASES / name / "case.json")
    assert_same(as_json(build_prompt(scene).request, scene.preset), CASES / name)


def test_the_command_prints_it():
    case = CASES / "lore-cyrillic-chinese"
    assert_same(json.loads(command(case / "case.json").stdout), case)


def test_the_command_names_a_missing_file(tmp_path):
    (tmp_path / "case.json").write_bytes((CASES / "card-v1" / "case.json").read_bytes())
    result = command(tmp_path / "case.json")
    assert result.returncode == 1 and b"card.json cannot be used" in result.stderr
