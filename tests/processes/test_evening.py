import pytest

from tests.processes.evening import play_an_evening
from tests.processes.nodes import SHORT

pytestmark = pytest.mark.slow


def test_an_evening_ends_with_one_tally_and_valid_transcripts(room):
    play_an_evening(room)


def test_watch_follows_one_game_of_players_who_do_not_stay(room):
    host, guest = room.table((*SHORT["spicy"], "--players", 2, "--auto"), ())
    guest.hold_at_ask(1)
    address = host.expect("listening")["address"]
    assert "has started" in room.sit("join", address).failure()
    watcher = room.sit("watch", address)
    assert watcher.expect("start")["seat"] is None
    room.agree(host, guest.play(), watcher)
    assert (watcher.of_type("event"), watcher.of_type("ask")) == (host.of_type("event"), [])
    assert not host.of_type("tally")
