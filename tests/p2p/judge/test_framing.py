"""An honest seat cannot be convicted, or put out, by anything made of its real messages."""

from itertools import product
from random import Random

import pytest

from p2p.judge.ballot import Out
from p2p.judge.events import Reason
from p2p.judge.message import Kind, read_message
from p2p.judge.table import Checking, Table
from p2p.judge.verify import Verdict
from p2p.wire import Malformed, pack
from tests.p2p.judge.short import at, short_game
from tests.p2p.judge.sitting import silent, transcript_of


@pytest.fixture(scope="module")
def game():
    """Two epochs, so that step numbers occur twice."""
    sitting = short_game("spicy").play(until=at("race", 2))
    sitting.remove(sitting.leaving(0))
    return sitting.play()


def test_no_honest_message_or_pair_is_evidence_at_any_step(game):
    messages, table, votes = game.messages(), Table(game.charter, {}, Checking.AT_ONCE), []
    for message in messages:
        assert not any(table.convict(pair) for pair in product(messages, repeat=2))
        assert not any(table.convict([each]) for each in messages)
        if message.kind is not Kind.VOTE:
            table.accept(message)
        elif len(votes := [*votes, message]) == 2:
            table.remove(votes)
    assert not table.round
    assert not any(table.convict([each]) for each in messages)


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
    sitting = short_game("spicy").play(until=at("shuffle"))
    for kind in (Kind.STATUS, Kind.LEAVE, Kind.VOTE, Kind.REFUSAL):
        aside = sitting.sign(1, kind)
        assert not sitting.table.convict([aside])
        assert not sitting.table.convict(sorted([aside, sitting.sign(1, kind, b"other")], key=lambda each: each.raw))


def test_a_message_on_another_history_is_no_fault():
    sitting = short_game("spicy").play(until=at("shuffle"))
    elsewhere = sitting.table.position._replace(history=bytes(32))
    assert not sitting.table.convict([sitting.sign(0, Kind.MIX, b"", position=elsewhere)])
    assert not sitting.table.convict([sitting.sign(1, Kind.MIX, b"", position=elsewhere)])


def test_a_message_from_another_table_is_not_read(game, monkeypatch):
    keys = list(game.keys)
    monkeypatch.setattr("tests.p2p.judge.sitting.SeatKeys", lambda seed: keys.pop(0))
    with pytest.raises(Malformed):
        read_message(game.charter, short_game("spicy").honest(0).raw)


def test_a_seat_goes_out_only_on_a_sound_ballot_with_every_vote():
    sitting = short_game("spicy", 4).play(until=at("shuffle"))
    honest, anothers_fault = sitting.honest(0), sitting.sign(1, Kind.MIX)
    sound = sitting.votes(silent(0))
    for votes in (
        sitting.votes(Out(0, Reason.CONVICTED, pack([honest.raw]))),
        sitting.votes(Out(0, Reason.CONVICTED, pack([anothers_fault.raw]))),
        sitting.votes(Out(0, Reason.LEFT, sitting.leaving(1).proof)),
        sitting.votes(Out(0, Reason.LEFT, honest.raw)),
        sitting.votes(silent(0), silent(1)),
        sitting.votes(silent(0), silent(0)),
        sound[:2],
        [sound[0], sound[1], sound[1]],
        [*sound[:2], sitting.votes(silent(1))[-1]],
    ):
        with pytest.raises(Malformed):
            sitting.table.remove(votes)
    sitting.table.remove(sound)
    assert sitting.table.seats == (1, 2, 3)
