"""A few storms, and the proof that they would find the faults that an earlier design had."""

from dataclasses import replace

import pytest

from p2p.evening.played import PlayedGame
from p2p.evening.record import Record
from p2p.room.membership import Membership
from p2p.room.tally import RoomTally
from p2p.storage.home import Home
from tests.p2p.evening.storm import storm
from tests.soak import how_many

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", range(how_many(6, 500)))
def test_after_a_storm_everyone_has_their_seat_every_game_ends_and_one_room_has_the_right_tally(seed):
    storm(seed)


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(802633, id="the lobby changes back just before a start"),
        pytest.param(803084, id="a kill on returning to a game"),
        pytest.param(803123, id="the same, with a phone"),
        pytest.param(901092, id="two terminals of one home each bring the same bot"),
        pytest.param(25001536, id="a name with no seat in a shared home"),
        pytest.param(26004440, id="a full disk while the end of a missed game is fetched"),
    ],
)
def test_rare_storms_end_well_too(seed):
    storm(seed)


def wrap(monkeypatch, owner, name, change):
    """Passes what a method returns through `change`, which also gets the object."""
    method = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda self, *arguments: change(self, method(self, *arguments)))


def any_stalled_game_may_be_shelved(monkeypatch):
    wrap(monkeypatch, PlayedGame, "stall", lambda _, stall: replace(stall, may_shelve=bool(stall.overdue)))


def a_host_with_company_stops_calling(monkeypatch):
    def change(membership, addresses):
        return None if membership.host and len(membership.host.connections.presences) > 1 else addresses

    wrap(monkeypatch, Membership, "addresses_to_call", change)


def the_record_forgets_the_phones(monkeypatch):
    wrap(monkeypatch, Record, "_snapshot", lambda _, saved: replace(saved, people=saved.people[:1], invitation=None))


def resume_goes_by_the_clock(monkeypatch):
    order = property(lambda place: place.game.started if place.game else 0)
    monkeypatch.setattr("p2p.evening.places.Place.order", order)


def a_laptop_that_only_lends_has_no_game(monkeypatch):
    wrap(monkeypatch, Home, "unfinished", lambda _, games: [game for game in games if game.seat is not None])


def one_key_is_one_person(monkeypatch):
    def by_key(_, tally):
        return replace(tally, standings=tuple({each.key: each for each in tally.standings}.values()))

    wrap(monkeypatch, RoomTally, "notice", by_key)


# Each search starts at a seed that has found its fault, and goes on from there if a change has moved that.
FAULTS = [
    (any_stalled_game_may_be_shelved, 9, "put aside although a vote could go on"),
    (a_host_with_company_stops_calling, 26, "there are 2 rooms"),
    (the_record_forgets_the_phones, 0, "the invitation is lost"),
    (resume_goes_by_the_clock, 8, "is at another game"),
    (
        a_laptop_that_only_lends_has_no_game,
        45,
        "has not had their seat back|watches, and has not|cannot resume|is at another game",
    ),
    (one_key_is_one_person, 4, "tally is wrong"),
]


@pytest.mark.parametrize(("fault", "first_seed", "complaint"), FAULTS, ids=[each[0].__name__ for each in FAULTS])
def test_the_storms_find_a_fault_that_is_put_back(monkeypatch, fault, first_seed, complaint):
    fault(monkeypatch)
    with pytest.raises(AssertionError, match=complaint):
        for seed in range(first_seed, first_seed + 300):
            storm(seed)
