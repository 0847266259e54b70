from rich.text import Text

from innkeep.adapters.answers import Button
from innkeep.adapters.terminal.room import TerminalRoom
from tests.rig.media import picture


def test_a_button_is_never_parted_from_its_number(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    TerminalRoom(interactive=False).notice(Text("Pick"), [Button("Replies cut short", "doctor")] * 3)
    assert capsys.readouterr().out.split("\n")[:4] == ["Pick", *(f"/{n} Replies cut short" for n in (1, 2, 3))]


async def test_a_picture_is_drawn_only_where_there_are_colours(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    red = picture(size=(300, 100), colour="red").data
    drawn = await TerminalRoom(interactive=True).drawn(red)
    assert drawn.plain.splitlines() == ["▀" * 60] * 10
    assert {span.style.bgcolor.triplet for span in drawn.spans if span.style} == {(255, 0, 0)}
    assert not await TerminalRoom(interactive=False).drawn(red)
