import asyncio
import os
import re
from importlib.metadata import version

from tests.process.conftest import linux_only, run
from tests.rig import Reply
from tests.rig.launcher import INNKEEP


def configure(folder, url):
    (folder / "innkeep.toml").write_text(f'[connections.default]\nurl = "{url}"\n[terminal]\nname = "Ann"')


def open_terminal():
    """While a line is printed, a terminal acts on Ctrl+C and Ctrl+D itself. This one always passes them on."""
    import termios

    keyboard, terminal = os.openpty()
    *modes, keys = termios.tcgetattr(terminal)
    keys[termios.VINTR] = keys[termios.VEOF] = 0
    termios.tcsetattr(terminal, termios.TCSANOW, [*modes, keys])
    return keyboard, terminal


async def test_piped_lines_are_answered_in_turn_and_the_chat_is_there_next_time(llm, tmp_path):
    configure(tmp_path, llm.api_url)
    llm.script("First reply", "Второй ответ")
    status, output = await run(tmp_path, "chat", typed="Hello\r\n\r\nПривет\r\n")
    assert status == 0 and re.search(r"Tell me, Ann.*Hello.*First reply.*Привет.*Второй ответ", output, re.DOTALL)

    status, output = await run(tmp_path)
    assert status == 0 and "Второй ответ" in output and len(llm.requests) == 2


@linux_only
async def test_the_keys_swipe_stop_and_leave(llm, tmp_path):
    configure(tmp_path, llm.api_url)
    (keyboard, terminal), screen = open_terminal(), bytearray()
    ends = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    process = await asyncio.create_subprocess_exec(*INNKEEP, "chat", cwd=tmp_path, **ends)
    asyncio.get_running_loop().add_reader(keyboard, lambda: screen.extend(os.read(keyboard, 1 << 16)))

    async def after(keys, text):
        screen.clear()
        os.write(keyboard, keys)
        await llm.wait_for(lambda: text.encode() in screen, 90)

    try:
        await after(b"", "Ctrl+D")
        await after(b"\x1b[C", "2/3")
        llm.script(Reply("Halfway there", stall_after=1))
        await after(b"Hello\r", "Halfway")
        await after(b"\x03", "cut short")
        os.write(keyboard, b"\x04")
        assert await asyncio.wait_for(process.wait(), 60) == 0 and "One bed, one supper" in llm.requests[0].prompt
    finally:
        asyncio.get_running_loop().remove_reader(keyboard)
        os.close(keyboard), os.close(terminal)
        if process.returncode is None:
            process.kill()


async def test_the_command_line_and_its_chat_speak_the_language_of_the_environment(llm, tmp_path, monkeypatch):
    configure(tmp_path, llm.api_url)
    monkeypatch.setenv("LANGUAGE", "zh_CN:en")
    assert "在终端中游玩" in (await run(tmp_path, "--help"))[1]
    assert await run(tmp_path, "--version") == (0, f"Innkeep {version('innkeep')}\n")
    assert "无法读取" in (await run(tmp_path, "inspect", "nothing.png"))[1]
    assert "没有正在生成的回复" in (await run(tmp_path, "chat", typed="/stop\n"))[1]
