"""Cheats that aim at a node's bookkeeping: the order of packets, its journal, and ballots that come late."""

import pytest

from p2p.config import Control
from p2p.judge.ballot import Out, ballot_id
from p2p.judge.events import Reason
from p2p.judge.message import Kind, StepPosition, sign
from p2p.judge.rounds import Speaker
from p2p.judge.verify import Verdict
from p2p.notices import Said
from p2p.seat.status import Line, Status
from p2p.wire import limits
from p2p.wire.encoding import pack
from tests.p2p.simulator.test_voting import drop, outs, under_way, vote

PERSON = Control.PERSON


def say(world, seat, position, *speech):
    return sign(world.keys[seat].signing, world.header.id, position, seat, *speech)


def first_move_twice(world):
    """Seat 0 stops, having signed its first move in two ways. The bytewise lesser comes first."""
    cheat = world.computers[0]
    judge, move = cheat.judge, cheat.asked.view.moves()[0]
    me = Speaker(0, world.keys[0], judge.position.context(world.header.id, 0), move)
    cheat.crash()
    return sorted((say(world, 0, judge.position, *judge.round.write(me)) for _ in range(2)), key=lambda each: each.raw)


def all_at_once(computer, *messages):
    """A real node reads several packets before it does any work."""
    for message in messages:
        computer.machine.receive(min(computer.machine.peers), message.raw, computer.world.now)
    computer.run()


def assert_resumes_where_it_was(computer):
    transcript = computer.transcript()
    computer.synced = len(computer.disk)
    computer.crash()
    computer.boot()
    assert computer.transcript() == transcript


def silent(seat):
    return Out(seat, Reason.SILENT, b"")


def test_a_resumed_node_takes_the_same_one_of_two_messages_as_before():
    world = under_way([PERSON] * 3)
    lesser, greater = first_move_twice(world)
    all_at_once(world.computers[1], greater)
    all_at_once(world.computers[2], greater, lesser)
    world.wait(3)
    assert outs(world.computers[2]) == [(0, Reason.CONVICTED)]
    assert_resumes_where_it_was(world.computers[2])


def test_a_resumed_node_does_not_take_a_quoted_claim_for_the_message_that_it_had():
    world = under_way([PERSON] * 3)
    honest = world.computers[0]
    honest.answer(str(honest.asked.view.moves()[0]))
    world.wait(0.1)
    position = honest.judge.position
    for computer in world.computers[1:]:
        computer.crash()
    claim = say(world, 2, position, Kind.CLAIM, b"\3")
    all_at_once(honest, say(world, 2, position, Kind.WAIT), say(world, 1, position, Kind.YIELD, claim.raw))
    assert honest.judge.position != position
    assert_resumes_where_it_was(honest)


def test_a_message_on_a_made_up_history_does_not_keep_the_real_one_out():
    world = under_way([PERSON] * 3)
    real, _ = first_move_twice(world)
    all_at_once(world.computers[2], say(world, 0, real.position._replace(history=bytes(32)), Kind.MOVE))
    all_at_once(world.computers[1], real)
    world.wait(10)
    assert [outs(each) for each in world.computers[1:]] == [[(0, Reason.CONVICTED)]] * 2


def test_a_convicted_seat_cannot_fill_the_journal_or_the_memory_while_its_ballot_waits():
    world = under_way([PERSON] * 3)
    honest, position = world.computers[2], world.computers[2].judge.position
    for computer in world.computers[:2]:
        computer.crash()
    size = len(honest.disk)
    for number in range(20):
        all_at_once(honest, say(world, 0, position, Kind.MOVE, bytes([number]) * 10_000))
        far = StepPosition(number, 10_000, bytes(32))
        evidence = pack([say(world, 0, far, Kind.MOVE, body).raw for body in (b"a", b"b")])
        world.deliver(0, 2, evidence)
    assert len(honest.disk) - size < 60_000
    assert honest.machine.history.forks == {position.slot}


def test_a_cheat_that_goes_out_for_another_reason_is_still_in_the_transcript():
    world = under_way([PERSON] * 3)
    honest, twice = world.computers[1], first_move_twice(world)
    world.deliver(0, 1, say(world, 0, honest.judge.epoch_starts[0], Kind.LEAVE).raw)
    world.deliver(0, 1, pack([each.raw for each in twice]))
    world.wait(3)
    assert outs(honest) == [(0, Reason.LEFT)]
    assert (honest.report().verdict, [each.seat for each in honest.report().convictions]) == (Verdict.CHEAT, [0])
    assert honest.report().convictions == honest.machine.history.on_record
    assert_resumes_where_it_was(honest)


@pytest.mark.parametrize("back", [0, 1], ids=["at that step", "a step earlier"])
def test_a_majority_cannot_wipe_the_evidence_against_it_by_voting_the_witness_out(back):
    world = under_way([PERSON] * 3)
    witness = world.computers[2]
    position = witness.machine.history.steps[-1][0].position if back else witness.judge.position
    for computer in world.computers[:2]:
        computer.crash()
    all_at_once(witness, say(world, 0, witness.judge.position, Kind.MOVE, b"nonsense"))
    all_at_once(witness, *(vote(world, seat, position, silent(2)) for seat in (0, 1)))
    assert witness.report().verdict is Verdict.CHEAT
    assert witness.report().convictions == witness.machine.history.on_record


def test_a_voter_that_refused_a_ballot_cannot_undo_the_game_with_it_later():
    world = under_way(["normal"] * 3)
    proposer, position = world.computers[0], world.computers[0].judge.position
    world.computers[1].crash(down_for=1)
    drop(world, [0], 2)
    own, late = (vote(world, seat, position, silent(2)) for seat in (0, 1))
    world.split([0], seconds=0.5)
    world.deliver(1, 0, own.raw)
    world.deliver(1, 0, say(world, 1, position, Kind.REFUSAL, ballot_id(own)).raw)
    proposer.machine.drop(2, False, world.now)
    assert world.run(until=lambda: proposer.judge.steps > 18)
    for computer in world.computers[::2]:
        all_at_once(computer, own, late)
        assert not outs(computer)


def test_a_voter_follows_those_to_whom_the_refuser_gave_its_vote():
    world = under_way([PERSON] * 4)
    position = world.computers[0].judge.position
    for computer in world.computers[2:]:
        computer.crash()
    drop(world, [0, 1], 3)
    two_faced = vote(world, 2, position, silent(3))
    all_at_once(world.computers[0], two_faced)
    all_at_once(world.computers[0], say(world, 2, position, Kind.REFUSAL, ballot_id(two_faced)))
    world.computers[0].answer(str(world.computers[0].asked.view.moves()[0]))
    all_at_once(world.computers[1], two_faced)
    world.wait(5)
    assert outs(world.computers[0]) == outs(world.computers[1]) == [(3, Reason.SILENT)]


def test_an_early_vote_by_a_seat_that_then_goes_out_does_not_block_the_ballot():
    world = under_way([PERSON] * 4)
    behind = world.computers[2]
    world.blocked += [(1, 2)]
    world.tamper = lambda sender, receiver, packet: None if receiver == 2 and behind.machine._agenda.held else packet
    world.computers[3].leave()
    assert world.run(until=lambda: outs(world.computers[0]))
    world.wait(0.1)
    world.computers[1].leave()
    assert world.run(until=lambda: world.computers[0].machine._agenda.held)
    [proposal] = world.computers[0].machine._voting.open_votes
    assert not outs(behind)
    world.computers[3].crash()
    behind.machine.receive(3, say(world, 3, proposal.position, Kind.VOTE, *proposal.body).raw, world.now)
    voting = behind.machine._voting
    for message in (message for step in world.computers[0].machine.history.steps for message in step):
        behind.machine.receive(0, message.raw, world.now)
    while voting.carry() or behind.machine.history.advance():
        pass
    world.tamper = lambda sender, receiver, packet: packet
    world.deliver(0, 2, world.computers[0].machine._agenda.leaves[1].raw)
    world.wait(10)
    assert outs(behind) == outs(world.computers[0]) == [(3, Reason.LEFT), (1, Reason.LEFT)]


def test_a_seat_that_is_out_gets_no_answer_to_its_ballots():
    world = under_way([PERSON] * 3)
    honest, position = world.computers[0], world.computers[0].judge.position
    world.computers[2].leave()
    world.wait(1)
    journal = honest.disk
    all_at_once(honest, vote(world, 2, position, silent(1)))
    assert honest.disk == journal


def test_a_peer_cannot_chat_faster_than_the_limit():
    world = under_way([PERSON] * 2)
    world.computers[1].crash()
    honest, lines = world.computers[0], tuple(Line(number, "spam") for number in (1, 2, 3))
    for life in range(100):
        status = Status(bytes([life]) * 32, 1, (), (), (), (), True, False, lines)
        all_at_once(honest, say(world, 1, honest.judge.position, Kind.STATUS, pack(status)))
        world.wait(0.1)
    assert sum(isinstance(notice, Said) for notice in honest.notices) <= 15 * limits.CHATS_A_SECOND
