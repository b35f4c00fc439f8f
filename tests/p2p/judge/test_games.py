import pytest

from engine.games import GAMES
from p2p.events import Reason
from p2p.table import Checking
from p2p.verify import Verdict
from tests.p2p.judge.sitting import Sitting, silent


@pytest.mark.parametrize("game", GAMES)
def test_an_honest_game_verifies_with_its_scores(game):
    sitting = Sitting(game, 2, checking=Checking.BY_SHUFFLE).play()
    report, state = sitting.verify(), sitting.table.protocol.game.state
    assert (report.verdict, report.scores, report.winners) == (Verdict.VALID, state.scores, state.winners())


@pytest.mark.parametrize("game", GAMES)
def test_a_game_goes_on_without_a_silent_seat(game):
    sitting = Sitting(game, 3).play(until=lambda table: table.steps == 8)
    sitting.remove(silent(1))
    report = sitting.play().verify()
    assert report.verdict is Verdict.VALID
    assert [(out.seat, out.reason, out.step, out.voters) for out in report.outs] == [(1, Reason.SILENT, 8, (0, 2))]
