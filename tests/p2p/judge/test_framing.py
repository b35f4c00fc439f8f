"""An honest seat cannot be convicted, or put out, by anything made of its real messages."""

from itertools import product
from random import Random

import pytest

from p2p.judge.ballot import Out
from p2p.judge.events import Reason
from p2p.judge.judge import Checking, Judge
from p2p.judge.message import STEP_KINDS, Kind, read_message
from p2p.judge.verify import Verdict
from p2p.wire.encoding import Malformed, pack
from tests.p2p.judge.lockstep import silent, transcript_of
from tests.p2p.judge.short import at, short_game


@pytest.fixture(scope="module")
def game():
    """Two epochs, so that step numbers occur twice."""
    lockstep = short_game("spicy").play(until=at("race", 2))
    lockstep.remove(lockstep.leaving(0))
    return lockstep.play()


def test_no_honest_message_or_pair_is_evidence_at_any_step(game):
    messages, judge, votes = game.messages(), Judge(game.header, {}, Checking.AT_ONCE), []
    for message in messages:
        assert not any(judge.find_conviction(pair) for pair in product(messages, repeat=2))
        assert not any(judge.find_conviction([each]) for each in messages)
        if message.kind is not Kind.VOTE:
            judge.accept(message)
        elif len(votes := [*votes, message]) == 2:
            judge.carry_ballot(votes)
    assert not judge.round
    assert not any(judge.find_conviction([each]) for each in messages)


@pytest.mark.slow
def test_rearranged_records_convict_nobody(game):
    random, (header, *records) = Random(0), game.records
    for _ in range(12):
        one, other = sorted(random.sample(range(len(records) - 1), 2))
        before, between, after = records[:one], records[one + 1 : other], records[other + 1 :]
        first, second = records[one], records[other]
        for changed in (
            [*before, second, *between, first, *after],
            [*before, *between, second, *after],
            [*before, first, *between, second, first, *after],
            [*before, pack(sorted([first, second]))],
            [*before, pack([first])],
        ):
            report = game.verify(transcript_of([header, *changed]))
            assert (report.verdict, report.convictions) == (Verdict.INVALID, ())


def test_messages_that_stand_outside_the_steps_are_no_evidence():
    lockstep = short_game("spicy").play(until=at("shuffle"))
    for kind in set(Kind) - STEP_KINDS:
        aside = lockstep.sign(1, kind)
        assert not lockstep.judge.find_conviction([aside])
        assert not lockstep.judge.find_conviction(
            sorted([aside, lockstep.sign(1, kind, b"other")], key=lambda each: each.raw)
        )


def test_a_message_on_another_history_is_no_fault():
    lockstep = short_game("spicy").play(until=at("shuffle"))
    elsewhere = lockstep.judge.position._replace(history=bytes(32))
    assert not lockstep.judge.find_conviction([lockstep.sign(0, Kind.MIX, b"", position=elsewhere)])
    assert not lockstep.judge.find_conviction([lockstep.sign(1, Kind.MIX, b"", position=elsewhere)])


def test_a_message_from_another_table_is_not_read(game, monkeypatch):
    keys = list(game.keys)
    monkeypatch.setattr("tests.p2p.judge.lockstep.SeatKeys", lambda seed: keys.pop(0))
    with pytest.raises(Malformed):
        read_message(game.header, short_game("spicy").honest(0).raw)


def test_a_seat_goes_out_only_on_a_sound_ballot_with_every_vote():
    lockstep = short_game("spicy", 4).play(until=at("shuffle"))
    honest, anothers_fault = lockstep.honest(0), lockstep.sign(1, Kind.MIX)
    sound = lockstep.votes(silent(0))
    for votes in (
        lockstep.votes(Out(0, Reason.CONVICTED, pack([honest.raw]))),
        lockstep.votes(Out(0, Reason.CONVICTED, pack([anothers_fault.raw]))),
        lockstep.votes(Out(0, Reason.LEFT, lockstep.leaving(1).proof)),
        lockstep.votes(Out(0, Reason.LEFT, honest.raw)),
        lockstep.votes(silent(0), silent(1)),
        lockstep.votes(silent(0), silent(0)),
        sound[:2],
        [sound[0], sound[1], sound[1]],
        [*sound[:2], lockstep.votes(silent(1))[-1]],
    ):
        with pytest.raises(Malformed):
            lockstep.judge.carry_ballot(votes)
    lockstep.judge.carry_ballot(sound)
    assert lockstep.judge.seats == (1, 2, 3)
