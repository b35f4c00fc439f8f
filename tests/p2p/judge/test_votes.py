"""What a ballot needs, which pairs of signatures convict, and what two files prove together."""

from copy import copy
from io import BytesIO
from itertools import combinations, product

import pytest

from p2p.judge.ballot import Ballot, Out
from p2p.judge.compare import Conflict, compare
from p2p.judge.events import Reason
from p2p.judge.evidence import Offence, pair
from p2p.judge.judge import Checking, Judge
from p2p.judge.message import Kind, StepPosition
from p2p.judge.quorum import dominant_computer, is_majority
from p2p.judge.verify import TranscriptReader, Verdict
from p2p.wire.encoding import Malformed, pack
from tests.p2p.judge.lockstep import silent, transcript_of
from tests.p2p.judge.short import at, short_game

pytestmark = pytest.mark.usefixtures("stand_ins")


@pytest.mark.parametrize(
    ("computers", "voters", "passes"),
    [
        ("012", "01", True),
        ("01", "0", False),
        ("0123", "01", False),
        ("0012", "23", True),  # two guests, when the host's laptop has died with its bot
        ("00012", "012", False),  # a host and its bots are one computer of three
        ("001", "01", True),  # half of the computers, with most of the seats
        ("001", "2", False),
        ("001", "12", True),  # of two people on one computer, the last breaks the tie
        ("001", "02", False),
        ("00000", "012", True),
        ("00000", "01", False),
    ],
)
def test_a_majority_counts_computers(computers, voters, passes):
    assert is_majority(list(map(int, computers)), range(len(computers)), list(map(int, voters))) is passes


def test_a_bot_casts_its_computers_vote_only_when_no_person_is_left_on_it():
    assert not is_majority([0, 0, 1], seats=[0, 1, 2], voters=[1, 2], bots=[1])
    assert is_majority([0, 0, 1, 2], seats=[1, 2, 3], voters=[1, 2], bots=[1])


@pytest.mark.parametrize("bots", [(), (1, 4)])
def test_any_two_majorities_share_a_seat(bots):
    for computers in product(range(3), repeat=5):
        sets = [set(each) for size in range(1, 5) for each in combinations(range(5), size)]
        majorities = [voters for voters in sets if is_majority(computers, range(5), voters, bots)]
        assert all(one & other for one, other in combinations(majorities, 2))


@pytest.mark.parametrize(
    ("computers", "dominant"), [("001", 0), ("0111", 1), ("0011", None), ("00012", None), ("00", None)]
)
def test_a_computer_that_could_outvote_the_rest_is_found(computers, dominant):
    assert dominant_computer(list(map(int, computers))) == dominant


@pytest.mark.parametrize(("version", "passes"), [(1, True), (2, False)])
def test_a_leaver_still_counts_towards_the_majority_that_a_silent_seat_takes(version, passes):
    lockstep = short_game("spicy", 4, version=version).play(until=at("move"))
    votes = lockstep.votes(lockstep.leaving(0), silent(2))
    report = lockstep.verify(transcript_of([*lockstep.records, *(vote.raw for vote in votes)]))
    assert report.verdict is (Verdict.UNFINISHED if passes else Verdict.INVALID)


def rewound(lockstep, steps):
    """The same table and keys, taken back to an earlier step."""
    other, reader = copy(lockstep), TranscriptReader(lockstep.header)
    other.judge = Judge(
        lockstep.header, {seat: keys.card.secret for seat, keys in enumerate(lockstep.keys)}, Checking.AT_ONCE
    )
    other.records, other._moves, other._told = lockstep.records[:1], {}, 0
    for message in lockstep.messages():
        if reader.judge.steps < steps:
            reader.take(message.raw)
            other.accept(message)
    return other


def conflict(one, other):
    return compare(BytesIO(one.transcript), BytesIO(other.transcript), {"spicy": one.rules})


def test_a_leave_cannot_be_moved_to_an_earlier_step():
    real = short_game("spicy", 2).play(until=at("sign"))
    with pytest.raises(Malformed):
        rewound(real, real.judge.steps - 1).remove(real.leaving(1))


def test_a_leave_still_counts_at_a_later_step():
    lockstep = short_game("spicy").play(until=at("shuffle"))
    out = lockstep.leaving(2)
    lockstep.step()
    assert lockstep.remove(out).play().verify().verdict is Verdict.VALID


@pytest.mark.parametrize(("version", "cheats"), [(1, ()), (2, (1, 2))])
def test_a_game_cut_short_by_a_backdated_ballot_conflicts_with_the_real_one(version, cheats):
    real = short_game("spicy", version=version).play()
    forged = rewound(real, 5).remove(silent(0)).play()
    assert (real.verify().on_the_word_of, forged.verify().on_the_word_of) == ((), (1, 2))
    assert conflict(real, forged) == conflict(forged, real) == Conflict(cheats)


def test_a_version_1_leave_can_be_backdated_and_the_files_then_conflict():
    real = short_game("spicy", 2, version=1).play(until=at("sign"))
    forged = rewound(real, 4).remove(real.leaving(1)).play()
    assert conflict(real.play(), forged) == Conflict(())


def test_a_file_that_is_only_shorter_or_of_another_table_is_no_conflict():
    real = short_game("spicy").play()
    assert (
        conflict(real, rewound(real, 9)) is conflict(real, real) is conflict(real, short_game("spicy").play()) is None
    )


def test_the_last_step_of_a_seat_that_was_voted_out_is_no_conflict():
    cut_off = short_game("spicy").play(until=at("move"))
    others = rewound(cut_off, cut_off.judge.steps)
    cut_off.step()
    assert conflict(cut_off, others.remove(silent(1)).play()) is None


HERE = StepPosition(0, 5, bytes(32))
AGAINST_3 = Kind.VOTE, pack(Ballot((0, 1, 2), (silent(3),)))
CONVICTING_3 = Kind.VOTE, pack(Ballot((0, 1, 2), (Out(3, Reason.CONVICTED),)))


@pytest.mark.parametrize(
    ("first", "slot", "second", "convicts"),
    [
        (AGAINST_3, (0, 5), (Kind.VOTE, pack(Ballot((0, 1, 3), (silent(2),)))), True),
        (AGAINST_3, (0, 5), (Kind.HALT, pack(Ballot((0, 1, 3), (silent(2),))), b""), True),
        (AGAINST_3, (0, 6), AGAINST_3, True),
        (AGAINST_3, (0, 5), CONVICTING_3, True),
        (AGAINST_3, (0, 4), (Kind.HALT, AGAINST_3[1], b""), False),
        (AGAINST_3, (1, 9), (Kind.VOTE, pack(Ballot((0, 1), (silent(2),)))), False),
        (AGAINST_3, (0, 6), (Kind.MOVE, b"pass"), True),
        (AGAINST_3, (0, 5), (Kind.MOVE, b"pass"), False),
        (AGAINST_3, (1, 0), (Kind.MIX, b""), False),
        (AGAINST_3, (0, 6), (Kind.ACK,), False),
        ((Kind.VOTE, pack(Ballot((0, 1), (silent(2), silent(3))))), (1, 0), (Kind.MIX, b""), True),
        (CONVICTING_3, (0, 6), (Kind.MIX, b""), False),
        (CONVICTING_3, (0, 6), (Kind.SHARES, b""), True),
        ((Kind.ABANDON,), (0, 6), (Kind.END, b"", b""), True),
        ((Kind.ABANDON,), (0, 6), (Kind.MIX, b""), False),
        ((Kind.LEAVE,), (0, 6), (Kind.MIX, b""), True),
        ((Kind.LEAVE,), (1, 0), AGAINST_3, True),
        ((Kind.LEAVE,), (0, 5), AGAINST_3, False),
        ((Kind.LEAVE,), (0, 6), (Kind.LEAVE,), False),
    ],
)
def test_two_signatures_convict_only_if_no_honest_seat_gives_both(first, slot, second, convicts):
    for version in (1, 2):
        lockstep = short_game("spicy", 4, version=version)
        later = StepPosition(*slot, bytes(32))
        conviction = lockstep.judge.find_conviction(
            pair(lockstep.sign(0, *first, position=HERE), lockstep.sign(0, *second, position=later))
        )
        assert (conviction and conviction.offence) == (Offence.CONFLICTING_VOTES if convicts and version == 2 else None)


def signed_twice(lockstep, seat, position=None):
    return pair(*(lockstep.sign(seat, Kind.MOVE, body, position=position) for body in (b"a", b"b")))


@pytest.mark.parametrize("version", [1, 2])
def test_a_seat_convicted_by_evidence_alone_is_no_winner(version):
    lockstep = short_game("spicy", 2, version=version).play()
    winner = lockstep.verify().winners[0]
    lockstep.convicted(*signed_twice(lockstep, winner))
    assert lockstep.verify().winners == (1 - winner,)


def test_a_conviction_for_a_step_that_never_comes_is_reported_at_the_last():
    lockstep = short_game("spicy").play(until=at("deal"))
    lockstep.convicted(*signed_twice(lockstep, 0, StepPosition(0, 99, bytes(32))))
    assert [each.step for each in lockstep.verify().convictions] == [4]


def test_a_ballot_that_convicts_is_invalid_without_its_evidence():
    lockstep = short_game("spicy").play(until=at("move"))
    lockstep.remove(lockstep.convicted(*signed_twice(lockstep, 0)))
    assert lockstep.verify(transcript_of(r for r in lockstep.records if r[0] != 0x92)).verdict is Verdict.INVALID


def test_only_an_unconvicted_seat_may_abandon_a_game_and_only_while_a_cheat_is_in_it():
    lockstep = short_game("spicy").play(until=at("race"))

    def report(*messages):
        return lockstep.verify(transcript_of([*lockstep.records, *(message.raw for message in messages)]))

    abandon = lockstep.sign(0, Kind.ABANDON)
    assert report(abandon).verdict is Verdict.INVALID
    lockstep.convicted(*signed_twice(lockstep, 1))
    assert (report(abandon).abandoned, report(abandon).winners, report().winners) == (True, (0, 2), ())
    assert report(abandon).on_the_word_of == (0,)
    elsewhere = lockstep.sign(0, Kind.ABANDON, position=HERE)
    for messages in ([lockstep.sign(1, Kind.ABANDON)], [elsewhere], [abandon, lockstep.honest(0)]):
        assert report(*messages).verdict is Verdict.INVALID
