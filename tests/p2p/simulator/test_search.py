"""The exhaustive search at the depth that is quick, and proof that the searches can fail."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import pytest

from p2p.judge.judge import Judge
from p2p.judge.message import Kind
from p2p.judge.versions import Version2
from p2p.seat import voting
from p2p.seat.halts import MeetingPoint
from p2p.seat.history import History
from p2p.seat.machine import SeatMachine
from tests.p2p.simulator.search import search
from tests.p2p.simulator.storm import storm
from tests.soak import SOAK

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("seats", "cheat"), [(2, 0), (2, 1), (3, 0), *([(3, 1), (3, 2)] if SOAK else [])])
def test_no_single_deviation_breaks_a_guarantee(seats, cheat):
    assert search(seats, cheat, depth=1) > 100


def a_leave_counts_at_any_step():
    return patch.object(Judge, "is_leave", lambda judge, message: message.kind is Kind.LEAVE)


def wrapped_evidence_fills_a_slot():
    receive_evidence = History.receive_evidence

    def fill(history, evidence):
        for message in evidence:
            history._signed._steps[message.seat].setdefault(message.position.slot, message)
        receive_evidence(history, evidence)

    return patch.object(History, "receive_evidence", fill)


def any_double_signature_permits_a_rollback():
    find_meeting_point = voting.find_meeting_point

    def go_back(history, halts, bad):
        meeting = find_meeting_point(history, halts, bad)
        if meeting.doubted or not any(each.evidence[1:] for each in history.convictions.values()):
            return meeting
        history.final_height = 0
        return MeetingPoint(path=meeting.path[: max(1, len(meeting.path) - 2)])

    return patch.object(voting, "find_meeting_point", go_back)


def a_vote_that_goes_unanswered_is_given_up():
    """The seat plays on, and whoever held the last vote back keeps it for later."""
    beat = SeatMachine._send_status

    def give_up(machine, now):
        if machine.voting._vote and machine.voting.halted and machine._beats % 3 == 0:
            machine.voting.__init__(machine.history, machine.seat, machine._save)
            machine.drop_requests.own = None
        beat(machine, now)

    return patch.object(SeatMachine, "_send_status", give_up)


def no_ballot_with_a_silent_seat_has_a_majority():
    return patch("p2p.judge.versions.is_majority", return_value=False)


@contextmanager
def a_ballot_is_tried_again_under_another_attempt():
    write, read, beat, attempt = Version2.write_ballot, Version2.read_ballot, SeatMachine._send_status, [0]

    def try_again(machine, now):
        attempt[0] = int(now // 2) % 256
        if (vote := machine.voting._vote) and vote.body[0][-1] != attempt[0]:
            machine.voting._vote = None
        beat(machine, now)

    def without_attempt(version, vote, seats):
        return read(version, replace(vote, body=tuple(part[:-1] for part in vote.body)), seats)

    with (
        patch.object(Version2, "write_ballot", lambda *arguments: write(*arguments) + bytes(attempt)),
        patch.object(Version2, "read_ballot", without_attempt),
        patch.object(SeatMachine, "_send_status", try_again),
    ):
        yield


@pytest.mark.parametrize(
    ("fault", "seats", "complaint"),
    [
        (a_leave_counts_at_any_step, 2, "forge another ending"),
        (wrapped_evidence_fills_a_slot, 3, "voted against a seat that was playing"),
        (any_double_signature_permits_a_rollback, 3, "was undone"),
    ],
)
def test_the_exhaustive_search_finds_a_fault_that_is_put_back(fault, seats, complaint):
    with fault(), pytest.raises(AssertionError, match=complaint):
        search(seats, 0, depth=1)


@pytest.mark.parametrize(
    ("fault", "first_seed", "complaint"),
    [
        (a_vote_that_goes_unanswered_is_given_up, 20, "honest seat is convicted"),
        (
            a_ballot_is_tried_again_under_another_attempt,
            190,
            "never learn|parted|voted against a seat that was playing",
        ),
        (no_ballot_with_a_silent_seat_has_a_majority, 0, "deadlock"),
    ],
)
def test_the_storms_find_a_fault_that_is_put_back(fault, first_seed, complaint):
    """The first seeds only save time: each is a little below the lowest that finds its fault."""
    with fault(), pytest.raises(AssertionError, match=complaint):
        for seed in range(first_seed, first_seed + 1000):
            storm(seed)
