from pathlib import Path
from unittest.mock import Mock

from cli.model.recording import read_recording
from cli.model.snapshot import Snapshot
from cli.screen.kit.canvas import Canvas
from cli.screen.live import Visit
from cli.screen.result import ResultPage
from cli.text.language import set_language
from p2p.storage.home import Home

CONVICTION = Path(__file__).parents[2] / "fixtures" / "v1" / "conviction.nodealer"


def test_the_result_names_a_cheat_and_the_deed_once(home):
    set_language("en")
    recording, canvas = read_recording(Home(home), CONVICTION), Canvas(80, 21, 0, plain=False)
    visit = Visit(Mock(), Mock(snapshot=Snapshot()))
    ResultPage(visit, recording.result, 1, Mock()).draw(canvas.whole)
    text = "".join(text for y in range(21) for _, text in canvas.line(y))
    assert "P0 cheated: played a card that it did not hold" in text
    assert text.count("did not hold") == 1
