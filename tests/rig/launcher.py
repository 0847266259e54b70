"""Starting, stopping and measuring the bot as a subprocess (Linux)."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from tests.rig.base import Json, now
from tests.rig.fake_discord import FakeDiscord
from tests.rig.fake_telegram import FakeTelegram
from tests.rig.llm import FakeLLM

INNKEEP = [sys.executable, "-m", "innkeep"]


class Process:
    """A command in its own process group, with output appended to `log`. Use as `async with`."""

    def __init__(self, argv: Sequence[str], log: Path, cwd: Path | None = None, env: Json | None = None) -> None:
        self.argv, self.log, self.cwd, self.env = argv, log, cwd, os.environ | (env or {})
        self.child: subprocess.Popen[Any] | None = None

    async def __aenter__(self) -> Self:
        self.start()
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error and self.child:
            state = "still running" if self.child.poll() is None else f"ended with {self.child.returncode}"
            error.add_note(f"The process, {state}, printed:\n{self.log.read_text(errors='replace')[-3000:]}")
        await self.stop()

    def start(self) -> None:
        with self.log.open("ab") as out:
            streams: Json = dict(stdin=subprocess.DEVNULL, stdout=out, stderr=out)
            self.child = subprocess.Popen(self.argv, cwd=self.cwd, env=self.env, process_group=0, **streams)

    async def stop(self, sig: int = signal.SIGTERM, timeout: float = 10) -> int | None:
        """Signal the group, SIGKILL what is left after `timeout`, and return the exit status."""
        if not (child := self.child):
            return None
        for step in (sig, signal.SIGKILL):
            deadline = now() + timeout
            if self._group(_processes()):
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(child.pid, step)
            while self._group(_processes()) and now() < deadline:
                await asyncio.sleep(0.05)
        await asyncio.sleep(0.05)  # lets the fakes notice the closed sockets
        self.child = None
        return child.wait()

    async def restart(self, sig: int = signal.SIGTERM) -> None:
        await self.stop(sig)
        self.start()

    def usage(self) -> tuple[float, float]:
        """(RSS in MiB, CPU seconds) of the group and its descendants, with the children they have reaped."""
        table = _processes()
        tree = self._group(table)
        while more := {pid for pid, stat in table.items() if stat[1] in tree} - tree:
            tree |= more
        rss = sum(int(table[pid][21]) for pid in tree) * os.sysconf("SC_PAGE_SIZE") / 2**20
        return rss, sum(int(ticks) for pid in tree for ticks in table[pid][11:15]) / os.sysconf("SC_CLK_TCK")

    def _group(self, table: dict[str, list[str]]) -> set[str]:
        return {pid for pid, stat in table.items() if self.child and stat[2] == str(self.child.pid)}


def _processes() -> dict[str, list[str]]:
    """The stat fields after the name (state, parent, group, ...) of every live process, by pid."""
    table = {}
    for entry in (path.name for path in Path("/proc").glob("[0-9]*")):
        with contextlib.suppress(OSError):
            table[entry] = Path("/proc", entry, "stat").read_text().rpartition(")")[2].split()
    return {pid: stat for pid, stat in table.items() if stat and stat[0] != "Z"}


def innkeep(
    workdir: Path, llm: FakeLLM, discord: FakeDiscord | None = None, telegram: FakeTelegram | None = None,
    owners: Sequence[str] = (), players: Sequence[str] = (), extra: str = "", context: int = 8192,
) -> Process:  # fmt: skip
    """Write a config that points at the fakes, with `extra` TOML merged over it; the process is not yet started."""
    workdir = workdir.resolve()
    config: Json = {"data_dir": str(workdir / "data"), "access": {"owners": list(owners), "players": list(players)}}
    config["connections"] = {"default": dict(kind="openai", url=llm.api_url, model=llm.model, context=context)}
    for name, fake in (("discord", discord), ("telegram", telegram)):
        config |= {name: {"token": fake.token, "api_url": fake.api_url}} if fake else {}
    path = workdir / "innkeep.toml"
    path.write_text(_table(_merge(config, tomllib.loads(extra))), encoding="utf-8")
    return Process([*INNKEEP, "run", "--config", str(path)], workdir / "bot.log")


def _merge(base: Any, over: Any) -> Any:
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: _merge(base.get(key), value) for key, value in over.items()}
    return over


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_value(k)} = {_value(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def _table(table: Json, path: tuple[str, ...] = ()) -> str:
    keys = {key: key if key.isascii() and key.isidentifier() else _value(key) for key in table}
    text = f"\n[{'.'.join(path)}]\n" if path else ""
    text += "".join(f"{keys[k]} = {_value(v)}\n" for k, v in table.items() if not isinstance(v, dict))
    return text + "".join(_table(v, (*path, keys[k])) for k, v in table.items() if isinstance(v, dict))
