import io

import pytest
from PIL import Image

from innkeep.core.drawing import graphs
from innkeep.core.drawing.bars import Bar, draw_bars
from innkeep.core.drawing.graphs import Arrow, Box, Graph, draw_graph, wrapped
from innkeep.core.drawing.timeline import Span, draw_timeline
from innkeep.errors import UserError


async def width_of(label, *notes):
    return Image.open(io.BytesIO(await draw_graph(Graph([Box(1, label, notes)])))).width


async def test_markup_in_a_label_is_drawn_as_it_is_written():
    one_letter = await width_of("W")
    for label in ("<b>W</b>", "&#87;&#87;", r"\N\N\N\N", '"]; WWW [\\'):
        assert await width_of(label) > one_letter + 40


async def test_letters_keep_their_width_beside_smaller_ones():
    assert await width_of("memory relevance", "memory") == await width_of("memory relevance")


async def test_chinese_has_glyphs_and_not_the_narrow_boxes_of_missing_ones():
    assert await width_of("酒馆" * 6) - await width_of("酒馆" * 3) == pytest.approx(6 * 20 * 96 / 72, abs=6)


@pytest.mark.parametrize("texts", [("米拉", "酒馆"), ("Ми", "Її"), ("한국", "여관")])
def test_bars_and_timelines_write_every_script(texts):
    assert len({draw_bars("", [Bar(text, 1, 0)]) for text in texts}) == 2
    assert len({draw_timeline("", [Span(text, 0, 1, 0)]) for text in texts}) == 2


async def test_odd_graphs_are_drawn():
    boxes = [Box("a", ""), Box("b", "\x00\ud800🙂", ["x" * 10_000])]
    arrows = [Arrow("a", "a"), Arrow("a", "b", "<"), Arrow("a", "b", aside=True), Arrow("a", "nowhere")]
    for graph in (Graph([]), Graph(boxes, arrows, "&", "web")):
        assert (await draw_graph(graph)).startswith(b"\x89PNG")


async def test_a_graph_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(graphs, "SECONDS", 0)
    with pytest.raises(UserError, match="drawing-too-slow"):
        await draw_graph(Graph([Box(1, "One")]))


def test_labels_break_between_words_and_anywhere_in_chinese():
    assert wrapped("The key under the stair", 10) == ["The key", "under the", "stair"]
    assert wrapped("米拉在酒馆的地下室", 10) == ["米拉在酒馆", "的地下室"]
    assert wrapped("word " * 50, 4) == ["word", "word", "word", "word…"]
