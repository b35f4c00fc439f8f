from pathlib import Path
from unittest.mock import Mock

from cli.model.viewer import Viewer
from engine.contract import Drew
from engine.spicy.cards import Trait
from engine.spicy.events import Challenged, Revealed
from p2p.config import Control
from p2p.judge.rounds import Task
from p2p.notices import Waiting
from p2p.storage.home import Home
from tests.cli.model.staging import room_of, started
from tests.cli.model.test_table import TWO, moment


def staged(*notices, control=Control.PERSON, **more):
    """A viewer that has been told these, and the work that it has put off."""
    posted = []

    def opener(tell):
        for notice in notices:
            tell(notice)
        return Mock(config=Mock(home=Home(Path(__file__).with_name("no home"))))

    return Viewer(opener, control, lambda work, delay: posted.append((work, delay)), **more), posted


def run(posted):
    for work, _delay in list(posted):
        work()


def test_two_viewers_in_one_process_each_speak_their_own_language():
    heard = []
    for language in ("pl", "en"):
        viewer, posted = staged(room_of("Ola"), language=language, paced=False)
        viewer.subscribe(lambda before, after: heard.append(after.lobby.notes("Ola")))
        run(posted)
    assert heard == [["ty", "gospodarz"], ["you", "host"]]


def test_a_challenge_keeps_the_next_event_back_from_a_player_but_not_from_one_who_watches_a_bot():
    notices = started(), moment(Challenged(2, 1, Trait.SPICE)), moment(Drew(1, 2))
    for control, shown in ((Control.PERSON, 1), ("hard", 2)):
        viewer, posted = staged(*notices, control=control, paced=True)
        run(posted)
        assert len(viewer.snapshot.table.moments) == shown
        viewer.close()
        assert len(viewer.snapshot.table.moments) == 2


def test_who_draws_the_penalty_is_not_told_while_the_card_is_turning():
    revealed = Revealed(1, "9-pepper", TWO, Trait.SPICE, 2, 2, 1)
    viewer, posted = staged(started(), moment(revealed), Waiting(Task.DEAL, (0, 2), (0, 1, 2)), paced=True)
    run(posted)
    assert viewer.snapshot.table.status is None
    viewer.close()
    assert viewer.snapshot.table.status.awaited == (0, 2)
