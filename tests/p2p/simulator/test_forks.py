"""Forks at which the cheats choose who learns what, and when."""

from dataclasses import replace

import pytest

from engine.spicy.events import Played
from p2p.judge.message import Kind
from p2p.party.status import read_status, write_status
from tests.p2p.simulator.scenes import (
    CONVICTED,
    PERSON,
    ballot,
    decline,
    halt,
    hand,
    hand_to_bots,
    leave,
    lose,
    lose_nothing,
    outs,
    play,
    say,
    seen,
    sent,
    twice,
    two_moves,
    under_way,
    votes,
)

pytestmark = pytest.mark.usefixtures("stand_ins")
AGAINST = ballot([1, 2, 3, 4], 0, reason=CONVICTED)


def a_card_that_lacks_one_acknowledgement():
    """Parties 0 and 1 cheat. Returns the world, the positions around 0's card, and its withheld acknowledgement."""
    world = under_way([PERSON] * 5)
    fork = world.nodes[0].judge.position
    lose(world, Kind.ACK, [0])
    play(world.seats[0])
    world.wait(0.1)
    world.nodes[0].crash(), world.nodes[1].crash()
    lose_nothing(world)
    return world, fork, world.nodes[2].judge.position, sent(world, Kind.ACK, 0)[-1]


def voted_at_a_fork(*, halted_further_first):
    world, fork, end, ack = a_card_that_lacks_one_acknowledgement()
    honest = world.nodes[2:]
    if halted_further_first:
        for node in honest:
            hand(node, twice(world, 0, fork))
        world.wait(0.1)
        for node in honest:
            hand(node, decline(world, 1, end, AGAINST))
    for node in honest:
        hand(node, twice(world, 0, fork), halt(world, 1, fork, AGAINST))
    world.wait(0.1)
    assert all(sent(world, Kind.VOTE, node.computer) for node in honest)
    return world, fork, end, ack


@pytest.mark.parametrize("by", ["an honest voter, earlier", "a cheat"])
@pytest.mark.parametrize("carriers", [[3, 4], [4], []], ids=["two carry", "one carries", "none carries"])
def test_a_halt_further_along_does_not_part_a_voter_from_those_who_carried_its_ballot(by, carriers):
    world, fork, end, ack = voted_at_a_fork(halted_further_first=by != "a cheat")
    honest = world.nodes[2:]
    if by == "a cheat":
        hand(honest[0], halt(world, 1, end, AGAINST), leave(world, 1, end._replace(step=999)), ack)
    else:
        hand(honest[0], decline(world, 1, fork, AGAINST), ack)
    for party in carriers:
        hand(world.nodes[party], votes(world, fork, AGAINST)[0])
    hand_to_bots(world)
    assert world.run(300, until=lambda: world.is_over([2, 3, 4]))
    assert [set(node.judge.parties) for node in honest] == [{2, 3, 4}] * 3
    assert all(node.chain.blocks == honest[0].chain.blocks for node in honest)


def test_a_step_that_was_shown_just_before_a_power_cut_stays():
    world, fork, _, ack = a_card_that_lacks_one_acknowledgement()
    honest, party = world.nodes[2:], world.parties[2]
    hand(honest[0], ack)
    [shown] = seen(honest[0], Played)
    party.disk = party.disk[: party.synced]
    honest[0].crash(down_for=0.5)
    world.wait(2)
    for node in honest:
        hand(node, twice(world, 0, fork), halt(world, 1, fork, AGAINST))
    world.wait(2)
    for node in honest:
        hand(node, votes(world, fork, AGAINST)[0])
    hand_to_bots(world)
    assert world.run(300, until=lambda: world.is_over([2, 3, 4]))
    assert seen(honest[0], Played)[0] == shown


def test_a_party_that_cannot_halt_for_a_leave_on_the_other_branch_is_not_overdue():
    world = under_way([PERSON] * 5, cheats=[0, 1])
    one, other = two_moves(world, 0)
    world.nodes[0].boot()
    for node in world.nodes[:2]:
        node.machine.unsigned |= set(Kind)
    honest, overdue = world.nodes[2:], set()
    hand(honest[0], one), hand(honest[1], one), hand(honest[2], other)
    end = honest[0].judge.position
    for node in honest:
        hand(node, *(say(world, cheat, node.judge.position, Kind.ACK) for cheat in (0, 1)), leave(world, 1, end))
    cheat, since = world.nodes[1].machine, world.now

    def feign_a_restart(message, receiver):
        if (message.kind, message.party, receiver) != (Kind.STATUS, 1, 4) or world.now < since + 15:
            return message
        status = replace(read_status(world.header, message), asks=(4,))
        return cheat.signed(message.position, Kind.STATUS, *write_status(status))

    cheat.edits.append(feign_a_restart)

    def is_over():
        overdue.update(*(node.machine.silence.overdue for node in honest if node.machine))
        return world.is_over([2, 3, 4])

    hand_to_bots(world)
    assert world.run(300, until=is_over)
    assert [seat for seat, _ in outs(honest[0])] == [0, 1]
    assert overdue <= {0, 1}
