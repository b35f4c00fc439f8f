from collections import Counter
from pathlib import Path
from unittest.mock import Mock

from cli.commands.replay import read_game
from cli.screen.kit.canvas import Canvas
from cli.screen.result import ResultPage
from cli.screen.scene import Scene
from cli.text.language import set_language
from p2p.storage.home import Home

CONVICTION = Path(__file__).parents[2] / "fixtures" / "v1" / "conviction.nodealer"


def test_the_result_names_a_cheat_and_the_deed_once(home):
    set_language("en")
    report, _ = read_game(Home(home), CONVICTION)
    scene, canvas = Scene(report.header.names, 1, None), Canvas(80, 21, 0, plain=False)
    scene.moments.extend(report.moments)
    ResultPage(Mock(), Mock(report=report, transcript=CONVICTION), scene, Counter(), Mock()).draw(canvas.whole)
    text = "".join(text for y in range(21) for _, text in canvas.line(y))
    assert "P0 cheated: played a card that it did not hold" in text
    assert text.count("did not hold") == 1
