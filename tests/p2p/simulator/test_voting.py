"""Going on without a seat."""

from functools import partial

import pytest

from p2p.config import Control
from p2p.judge.ballot import Ballot, Out
from p2p.judge.blame import Conviction, Offence
from p2p.judge.events import Reason
from p2p.judge.message import Kind, Message, sign
from p2p.judge.verify import Verdict
from p2p.notices import Waiting
from p2p.wire.encoding import pack, unpack
from tests.p2p.simulator.storm import small_world

PERSON = Control.PERSON


def under_way(controls, options=(), **more):
    world = small_world("spicy", controls, {"patience": "10", "first": "P0"} | dict(options), **more)
    world.run(until=lambda: all(each.judge.steps > len(controls) + 1 for each in world.computers))
    return world


def drop(world, voters, *seats):
    for voter in voters:
        for seat in seats:
            world.computers[voter].machine.drop(seat, True, world.now)
        world.computers[voter].run()


def outs(computer):
    return [(out.seat, out.reason) for out in computer.judge.outs]


def vote(world, seat, position, *out, attempt=0):
    return sign(world.keys[seat].signing, world.header.id, position, seat, Kind.VOTE, pack(Ballot(attempt, out)))


def kinds_sent(world):
    sent = []

    def note(sender, receiver, packet):
        if packet.startswith(b"\x98"):
            sent.append((unpack(Message, packet).seat, unpack(Message, packet).kind))
        return packet

    world.tamper = note
    return sent


def test_the_others_finish_after_a_seat_leaves_and_keep_their_hands():
    world = under_way([PERSON] * 3)
    hands = [each.judge.protocol.dealer.known[each.seat] for each in world.computers[:2]]
    world.computers[2].leave()
    world.wait(1)
    assert [outs(each) for each in world.computers] == [[(2, Reason.LEFT)]] * 3
    assert world.computers[0].asked.view.hand == hands[0]
    assert world.computers[1].judge.protocol.dealer.known == {1: hands[1]}


def test_the_last_seat_left_wins_when_the_others_leave():
    world = under_way([PERSON] * 3)
    world.computers[0].leave()
    world.computers[2].leave()
    assert world.run(until=lambda: world.is_over([1]))
    report = world.computers[1].report()
    assert (report.verdict, report.winners) == (Verdict.VALID, (1,))


def test_bots_vote_a_silent_seat_out_only_after_their_patience():
    world = under_way(["normal"] * 3)
    world.computers[1].crash()
    world.wait(9)
    assert not outs(world.computers[0])
    assert world.run(10)
    assert outs(world.computers[0]) == [(1, Reason.SILENT)]
    assert world.computers[0].report().verdict is Verdict.VALID


def test_people_must_all_wish_a_silent_seat_out():
    world = under_way([PERSON] * 4)
    world.computers[3].crash()
    drop(world, [0, 1], 3)
    world.wait(100)
    waiting = [notice for notice in world.computers[2].notices if isinstance(notice, Waiting)][-1]
    assert (list(waiting.unreachable), waiting.wishes, outs(world.computers[2])) == ([3], {3: (0, 1)}, [])
    drop(world, [2], 3)
    world.wait(2)
    assert outs(world.computers[0]) == [(3, Reason.SILENT)]


def test_a_wish_can_be_taken_back():
    world = under_way([PERSON] * 3)
    drop(world, [0], 2)
    world.computers[0].machine.drop(2, False, world.now)
    drop(world, [1], 2)
    world.wait(5)
    assert not outs(world.computers[0])


def test_one_of_two_cannot_vote_the_other_out():
    world = under_way(["normal"] * 2)
    world.computers[1].crash()
    assert not world.run(60)
    assert world.computers[0].report().verdict is Verdict.UNFINISHED


def test_two_halves_of_a_split_network_both_wait_and_finish_together():
    world = under_way(["normal"] * 4)
    world.split([0, 1], seconds=40)
    assert not world.run(39)
    assert world.run()
    assert {each.transcript() for each in world.computers} == {world.computers[0].transcript()}
    assert not outs(world.computers[0])


def test_only_the_larger_side_of_a_split_goes_on_and_the_smaller_learns_of_it():
    world = under_way(["normal"] * 5)
    world.split([1, 3], seconds=40)
    assert world.run()
    assert [each.report().verdict for each in world.computers[::2]] == [Verdict.VALID] * 3
    assert outs(world.computers[1]) == outs(world.computers[0]) == [(1, Reason.SILENT), (3, Reason.SILENT)]


def test_a_seat_voted_out_at_the_last_signature_has_the_same_result_as_the_others():
    world = under_way(["normal"] * 3)

    def lose_the_end(sender, receiver, packet):
        return None if sender == 2 and world.computers[2].judge.protocol.result else packet

    world.tamper = lose_the_end
    assert world.run()
    mine, theirs = world.computers[2].report(), world.computers[0].report()
    assert (mine.outs, [out.seat for out in theirs.outs]) == ((), [2])
    assert (mine.verdict, mine.scores, mine.winners) == (theirs.verdict, theirs.scores, theirs.winners)


def test_a_voter_that_dies_in_mid_vote_goes_out_with_the_next_ballot():
    world = under_way(["normal"] * 5)
    world.tamper = lambda sender, receiver, packet: None if sender == 3 else packet
    world.computers[4].leave()
    assert world.run(until=lambda: world.is_over([0, 1, 2]))
    assert outs(world.computers[0]) == [(3, Reason.SILENT), (4, Reason.LEFT)]
    world.tamper = lambda sender, receiver, packet: packet
    world.wait(5)  # seat 3 had every vote of the first ballot, and took it
    assert outs(world.computers[3]) == outs(world.computers[0])


def test_a_voter_that_gave_a_second_vote_does_not_take_the_first_ballot():
    world = under_way([PERSON] * 5)
    position, voter = world.computers[0].judge.position, world.computers[0]
    for computer in world.computers[1:]:
        computer.crash()
    drop(world, [0], 3, 4)
    three, four = (Out(seat, Reason.SILENT, b"") for seat in (3, 4))
    for ballot in (vote(world, 1, position, four), vote(world, 1, position, three, four)):
        world.deliver(1, 0, ballot.raw)
    for seat in (2, 3):
        world.deliver(seat, 0, vote(world, seat, position, four).raw)
    assert not outs(voter)
    world.deliver(2, 0, vote(world, 2, position, three, four).raw)
    assert outs(voter) == [(3, Reason.SILENT), (4, Reason.SILENT)]


def test_a_seat_with_an_open_vote_refuses_a_rival_ballot():
    world = under_way([PERSON] * 5)
    position, sent = world.computers[0].judge.position, kinds_sent(world)
    for computer in world.computers[1:]:
        computer.crash()
    drop(world, [0], 3, 4)
    for seat in (4, 3):
        world.deliver(1, 0, vote(world, 1, position, Out(seat, Reason.SILENT, b"")).raw)
    assert list(dict.fromkeys(kind for seat, kind in sent if kind is not Kind.STATUS)) == [Kind.VOTE, Kind.REFUSAL]


@pytest.mark.parametrize("reason", list(Reason))
def test_nobody_votes_for_a_ballot_that_it_did_not_wish_and_cannot_prove(reason):
    world = under_way([PERSON] * 3)
    sent = kinds_sent(world)
    world.deliver(0, 1, vote(world, 0, world.computers[1].judge.position, Out(2, reason, b"")).raw)
    assert (1, Kind.REFUSAL) in sent
    assert (1, Kind.VOTE) not in sent


def test_one_seat_cannot_vote_all_the_others_out():
    world = under_way([PERSON] * 3)
    victim = world.computers[1]
    steps, position = victim.judge.steps, victim.machine.history.steps[1][0].position
    world.deliver(0, 1, vote(world, 0, position, Out(1, Reason.SILENT, b""), Out(2, Reason.SILENT, b"")).raw)
    assert (victim.judge.steps, victim.judge.seats) == (steps, (0, 1, 2))


def test_an_accomplice_cannot_use_a_double_signature_to_undo_the_game():
    world = under_way(["normal"] * 3)
    honest = world.computers[2]
    world.run(until=lambda: honest.judge.steps > 16)
    for computer in world.computers[:2]:
        computer.crash()
    sent, early = kinds_sent(world), honest.machine.history.steps[1][0].position
    twice = [partial(sign, world.keys[0].signing, world.header.id, early, 0, Kind.MIX)(body) for body in (b"a", b"b")]
    proof = Conviction(Offence.DOUBLE_SIGNATURE, tuple(twice), 1).raw
    world.deliver(1, 2, vote(world, 1, early, Out(0, Reason.CONVICTED, proof)).raw)
    assert (2, Kind.REFUSAL) in sent
    assert not outs(honest)


def test_a_hosts_bots_never_vote_out_a_person_who_is_thinking():
    world = under_way([PERSON, "normal", "normal"], bots=[1, 2])
    world.wait(100)
    assert not outs(world.computers[1])


def test_a_hosts_bots_vote_as_the_host_wishes():
    world = under_way([PERSON, "normal", PERSON], bots=[1])
    world.computers[2].crash()
    drop(world, [0], 2)
    world.wait(3)
    assert outs(world.computers[0]) == [(2, Reason.SILENT)]


def test_a_hosts_bots_help_a_guest_to_drop_the_host_only_when_it_is_overdue():
    world = under_way([PERSON, "normal", PERSON], bots=[1])
    drop(world, [2], 0)
    world.wait(8)
    assert not outs(world.computers[2])
    world.wait(5)
    assert outs(world.computers[2]) == [(0, Reason.SILENT)]
