"""One honest voter among scripted seats: what it signs, takes and remembers."""

from unittest.mock import patch

import pytest

from p2p.judge.ballot import Out, ballot_id
from p2p.judge.events import Reason
from p2p.judge.message import Kind
from p2p.net.addresses import Address
from p2p.seat.status import Status
from p2p.wire.encoding import pack
from tests.p2p.simulator.test_tricks import PERSON, all_at_once, say, silent
from tests.p2p.simulator.test_voting import drop, kinds_sent, outs, under_way, vote


def alone(world, seat):
    for computer in world.computers:
        if computer.seat != seat:
            computer.crash()
    return world.computers[seat]


def answer_to(honest, proposal):
    sent = kinds_sent(honest.world)
    all_at_once(honest, proposal)
    [answer] = {kind for seat, kind in sent if seat == honest.seat and kind in (Kind.VOTE, Kind.REFUSAL)}
    return answer


def convicted(world, seat, position, *bodies):
    evidence = sorted(say(world, seat, position, Kind.MOVE, body).raw for body in bodies)
    return Out(seat, Reason.CONVICTED, pack(evidence))


def voting_out_three(seat):
    world = under_way([PERSON] * 4)
    honest = alone(world, seat)
    drop(world, [seat], 3)
    proposal = vote(world, 2, honest.judge.position, silent(3))
    assert answer_to(honest, proposal) is Kind.VOTE
    return world, honest, proposal


def test_a_ballot_must_prove_every_conviction_that_the_voter_knows():
    world = under_way([PERSON] * 3)
    honest = alone(world, 2)
    all_at_once(honest, say(world, 0, honest.judge.position, Kind.MOVE, b"nonsense"))
    assert answer_to(honest, vote(world, 1, honest.judge.position, silent(0))) is Kind.REFUSAL


@pytest.mark.parametrize(("twice", "answer"), [(True, Kind.VOTE), (False, Kind.REFUSAL)])
def test_only_a_double_signature_lets_a_ballot_go_back(twice, answer):
    world = under_way([PERSON] * 3)
    honest = alone(world, 2)
    drop(world, [2], 0)
    back = honest.machine.history.steps[-1][0].position
    out = convicted(world, 0, back, b"a", b"b") if twice else silent(0)
    assert answer_to(honest, vote(world, 1, back, out)) is answer


def test_a_ballot_cannot_go_back_to_where_its_evidence_proves_nothing():
    world = under_way([PERSON] * 4)
    honest = alone(world, 3)
    back = honest.machine.history.steps[-1][0].position
    false, twice = convicted(world, 0, honest.judge.position, b"a"), convicted(world, 1, back, b"a", b"b")
    assert answer_to(honest, vote(world, 2, back, false, twice)) is Kind.REFUSAL


def test_a_ballot_cannot_go_back_past_the_signed_result():
    world = under_way(["normal"] * 3, {"open-hands": "yes"})
    world.tamper = lambda sender, receiver, packet: None if b"card-key" in packet else packet
    history = world.computers[2].machine.history
    assert world.run(until=lambda: history.steps[-1][0].kind is Kind.END)
    back = history.steps[-2][0].position
    assert answer_to(alone(world, 2), vote(world, 1, back, convicted(world, 0, back, b"a", b"b"))) is Kind.REFUSAL


def test_a_ballot_cannot_go_back_past_a_removal():
    world = under_way([PERSON] * 4)
    honest, back = world.computers[2], world.computers[2].judge.position
    world.computers[3].leave()
    assert world.run(until=lambda: outs(honest))
    assert answer_to(alone(world, 2), vote(world, 1, back, convicted(world, 0, back, b"a", b"b"))) is Kind.REFUSAL


def test_a_node_with_an_open_vote_neither_speaks_nor_moves_on():
    world, honest, _ = voting_out_three(0)
    sent = kinds_sent(world)
    honest.answer(str(honest.asked.view.moves()[0]))
    assert (0, Kind.MOVE) not in sent

    world, honest, proposal = voting_out_three(1)
    all_at_once(honest, say(world, 0, proposal.position, Kind.MOVE, b"pass"))
    assert honest.judge.position == proposal.position
    all_at_once(honest, say(world, 0, proposal.position, Kind.REFUSAL, ballot_id(proposal)))
    assert honest.judge.position != proposal.position


def test_the_seat_that_a_ballot_puts_out_cannot_refuse_it():
    world, honest, proposal = voting_out_three(1)
    all_at_once(honest, say(world, 3, proposal.position, Kind.REFUSAL, ballot_id(proposal)))
    assert honest.machine._voting.open_votes


def test_a_refusal_is_remembered_through_a_crash_and_repeated_to_a_voter_that_missed_it():
    world, honest, proposal = voting_out_three(1)
    all_at_once(honest, say(world, 0, proposal.position, Kind.REFUSAL, ballot_id(proposal)))
    honest.synced = len(honest.disk)
    honest.crash()
    honest.boot()
    sent = kinds_sent(world)
    all_at_once(honest, proposal)
    assert (0, Kind.REFUSAL) in sent


def test_a_flood_of_ballots_gets_few_answers_and_one_replay():
    world = under_way([PERSON] * 3)
    honest = alone(world, 0)
    history, sent = honest.machine.history, kinds_sent(world)
    with patch.object(history, "_replay", wraps=history._replay) as replay:
        for attempt in range(5):
            all_at_once(honest, vote(world, 1, history.steps[-1][0].position, silent(0), silent(2), attempt=attempt))
    assert replay.call_count == 1
    for attempt in range(100):
        all_at_once(honest, vote(world, 2, honest.judge.position, silent(1), attempt=attempt))
    assert sent.count((0, Kind.REFUSAL)) < 100


@pytest.mark.parametrize(("seat", "host"), [(0, "127.0.0.1"), (1, "example.invalid")], ids=["our own", "a host name"])
def test_a_status_that_is_our_own_or_would_have_us_look_up_a_name_is_dropped(seat, host):
    world = under_way([PERSON] * 2)
    honest = alone(world, 0)
    status = Status(bytes(32), 1, (), (), (), (Address(host, 1),), True, False, ())
    all_at_once(honest, say(world, seat, honest.judge.position, Kind.STATUS, pack(status)))
    assert honest.machine.peers[1].status != status
