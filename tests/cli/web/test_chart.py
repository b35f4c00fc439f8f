from types import SimpleNamespace
from unittest.mock import Mock

from cli.text.language import speaking
from cli.web.blocks import Chart
from cli.web.screens.result import draw_result


def test_a_players_line_ends_where_they_went_out():
    steps = [((-6, -6, -6), (0, 1, 2)), ((-5, -6, -7), (0, 1, 2)), ((-5, -6, 0), (0, 1)), ((3, -6, 0), (0, 1))]
    moments = [Mock(state=SimpleNamespace(scores=scores, playing=playing)) for scores, playing in steps]
    placing = SimpleNamespace(won=True, name="Ola", arithmetic="", score=3, seat=0)
    result = Mock(placings=lambda: [placing], story=list, details=list)
    with speaking("en"):
        blocks = draw_result(Mock(moments=moments, names=("Ola", "Jan", "Eve")), result, None)
    [chart] = (block for block in blocks if isinstance(block, Chart))
    assert [(each.points, each.final) for each in chart.series] == [
        ([-6, -5, -5, 3], "3"),
        ([-6, -6, -6, -6], "-6"),
        ([-6, -7], "(out)"),
    ]
