"""Memory on a real llama-server. A tiny model writes nonsense, which must corrupt nothing."""

from innkeep.core.memory.mentions import Passage
from tests.scenarios import table as tables
from tests.scenarios.conftest import on
from tests.scenarios.remembering import Keeper, chat_file

STORY = [
    "Welcome to the Lantern Inn. The smith Tobin is in the cellar.",
    "I go down and give Tobin the brass key.",
    "Tobin, whom they call the Fox, hides the key and swears to guard the cellar.",
    "I promise to pay him ten crowns at the Old Mill.",
    "Captain Wren arrives. She hunts Tobin for a theft.",
    "I tell Wren that he has left town.",
    "Wren believes you, and rides north.",
]


@on("terminal")
async def test_extraction_and_deep_recall_on_llama_server(table, monkeypatch, real_server):
    monkeypatch.setattr(tables, "PATIENCE", 1800)  # It may ramble to its limit, at a few tokens a second.
    monkeypatch.setattr("innkeep.core.memory.step.DEEP_SECONDS", 800)
    monkeypatch.setattr("innkeep.core.memory.step.MemoryStep.seconds", 850)
    table.settings["connections"]["tiny"] = {"kind": "llamacpp", "url": real_server("llamacpp")}
    keeper = await Keeper(table).open()
    for kind in ("extraction", "recall"):
        await table.command("model task", kind=kind, connection="tiny")
    await table.command("chat import", file=chat_file(STORY), card="Mira")
    await table.click(await table.command("memory rebuild"), "Start")
    await keeper.idle()

    graph, story = await keeper.graph(), Passage(" ".join([*STORY, "Ann Mira"]))
    assert any(node.type == "event" for node in graph.nodes.values()) and keeper.calls == []
    for node in graph.nodes.values():
        assert 0 <= node.first <= node.last < len(STORY) and all(
            edge in other.edges for edge, other in graph.neighbours(node)
        )
        assert node.type not in ("character_sheet", "location_state") or all(map(story.hints_at, node.names))

    await table.command("memory add", type="character_sheet", name="Tobin", text="| A smith")
    await keeper.say("Where is Tobin?", "In the cellar.")
    gave_up = table.notice and "fast recall was used" in table.notice.text
    assert ("fast recall" if gave_up else "deep recall") in (await table.command("memory last")).text
    assert table.story[-1] == "In the cellar."
