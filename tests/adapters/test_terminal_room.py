from rich.text import Text

from innkeep.adapters.answers import Button
from innkeep.adapters.terminal.room import TerminalRoom


def test_a_button_is_never_parted_from_its_number(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    TerminalRoom(interactive=False).notice(Text("Pick"), [Button("Replies cut short", "doctor")] * 3)
    assert capsys.readouterr().out.split("\n")[:4] == ["Pick", *(f"/{n} Replies cut short" for n in (1, 2, 3))]
