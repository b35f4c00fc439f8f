"""Forks at which the cheats choose who learns what, and when."""

from dataclasses import replace

import pytest

from engine.spicy.events import Played
from p2p.judge.message import Kind
from p2p.judge.rounds import Speaker, Task
from p2p.party.status import read_status, write_status
from tests.p2p.simulator.node import message_in
from tests.p2p.simulator.scenes import (
    CONVICTED,
    LEFT,
    PERSON,
    SILENT,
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
from tests.p2p.simulator.stand_ins import proved
from tests.p2p.simulator.tiny_game import TINY, Tiny
from tests.p2p.simulator.world import World, small_world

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


def elsewhere(position):
    """The same slot on a branch that nobody has."""
    return position._replace(history=bytes(32))


def mix(node, party):
    """A sound mix for the node's position. No two are alike."""
    world, judge = node.world, node.judge
    me = Speaker(party, world.keys[party], judge.position.context(world.header.id, party))
    return say(world, party, judge.position, *judge.round.write(me))


def before_the_first_mix(computers):
    """Party 0 is to mix, and is switched off."""
    world = small_world("spicy", [PERSON] * computers, {"patience": "10"})
    lose(world, Kind.MIX, [0])
    world.wait(0.1)
    world.nodes[0].crash()
    lose_nothing(world)
    return world


def halted_at_a_made_up_fork(computers):
    """Parties 0 and 1 cheat, and 1 has led the others back to 0's card. Returns the world and the end of the chain."""
    world = under_way([PERSON] * computers)
    one, other = two_moves(world, 0)
    world.nodes[1].crash()
    for node in world.nodes[2:]:
        hand(node, one)
    end = world.nodes[2].judge.position
    for node in world.nodes[2:]:
        hand(node, halt(world, 1, elsewhere(end), ballot([1], 0)), other)
        assert [each.position for each in sent(world, Kind.HALT, node.computer)] == [one.position]
    return world, end


def test_the_last_party_that_is_not_convicted_does_not_stay_at_a_fork():
    world, end = halted_at_a_made_up_fork(3)
    hand(world.nodes[2], say(world, 1, end, Kind.MOVE, b"junk"))
    world.wait(5)
    assert outs(world.nodes[2]) == [(0, CONVICTED), (1, CONVICTED)]


def test_two_of_four_do_not_follow_a_halt_to_a_fork_that_would_undo_a_leave():
    world, end = halted_at_a_made_up_fork(4)
    for node in world.nodes[2:]:
        hand(node, leave(world, 1, end))
    world.wait(5)
    assert [outs(node) for node in world.nodes[2:]] == [[(0, CONVICTED), (1, LEFT)]] * 2


def test_three_of_five_follow_a_halt_to_a_fork_although_that_undoes_a_leave():
    world = before_the_first_mix(5)
    world.nodes[4].crash()
    honest = ahead, *behind = world.nodes[1:4]
    one, other = mix(ahead, 0), mix(ahead, 0)
    hand(ahead, other)  # it adds its own mix, so its branch is the longer
    for node in behind:
        hand(node, one)
        hand(node, leave(world, 4, node.judge.position))
    hand_to_bots(world)
    assert world.run(60, until=lambda: all(outs(node) for node in honest))
    assert [outs(node) for node in honest] == [[(0, CONVICTED), (4, SILENT)]] * 3


def test_a_party_does_not_mix_ahead_while_a_convict_is_in():
    world = before_the_first_mix(4)
    world.nodes[2].crash(), world.nodes[3].crash()
    honest, start = world.nodes[1], world.nodes[1].judge.position
    hand(honest, twice(world, 0, start._replace(step=999)))
    hand(honest, decline(world, 2, start, ballot([1, 2, 3], 0, reason=CONVICTED)), mix(honest, 0))
    assert (honest.judge.awaited, sent(world, Kind.MIX, 1)) == ((1,), [])


def test_a_voter_shows_no_later_step_while_another_may_have_carried_its_ballot():
    world, fork, _, ack = voted_at_a_fork(halted_further_first=False)
    honest = world.nodes[2:]
    hand(honest[0], decline(world, 1, fork, AGAINST), ack)
    assert not seen(honest[0], Played)
    hand(honest[1], votes(world, fork, AGAINST)[0])
    assert world.run(30, until=lambda: all(len(outs(node)) == 2 for node in honest))
    assert not any(seen(node, Played) for node in honest)


def keys_that_lack_one_acknowledgement():
    """Parties 0 and 1 cheat, and party 1 withholds its acknowledgement."""
    world = small_world("spicy", [PERSON] * 5, {"patience": "10"})
    lose(world, Kind.ACK, [1])
    world.wait(0.1)
    world.nodes[0].crash(), world.nodes[1].crash()
    lose_nothing(world)
    return world


def test_a_voter_that_holds_every_acknowledgement_of_a_later_step_passes_them_on():
    world = keys_that_lack_one_acknowledgement()
    honest, (fork, end) = world.nodes[2:], world.nodes[2].chain.positions
    first_mix = mix(honest[0], 0)  # once they are past `end`, their statuses ask for no acknowledgement of it
    for node in honest:
        hand(node, twice(world, 0, fork), halt(world, 1, fork, AGAINST), first_mix)
    world.wait(0.1)
    hand(honest[0], decline(world, 1, fork, AGAINST), *sent(world, Kind.ACK, 1))
    assert world.run(30, until=lambda: all(outs(node) for node in honest))
    for node in honest:
        first, second = sent(world, Kind.VOTE, node.computer)
        assert first.position == fork < end <= second.position


def test_voters_at_a_fork_join_a_party_that_has_not_voted_and_has_shown_the_step():
    world, fork, _, ack = a_card_that_lacks_one_acknowledgement()
    honest = witness, *voters = world.nodes[2:]
    lose(world, Kind.HALT, [1], [2])
    for node in voters:
        hand(node, twice(world, 0, fork), halt(world, 1, fork, AGAINST))
    hand(witness, twice(world, 0, fork), *sent(world, Kind.HALT, 3))
    world.wait(0.1)
    assert [len(sent(world, Kind.VOTE, node.computer)) for node in honest] == [0, 1, 1]
    hand(witness, decline(world, 1, fork, AGAINST), ack)
    [shown] = seen(witness, Played)
    lose_nothing(world)
    assert world.run(30, until=lambda: all(seen(node, Played) for node in honest))
    assert [seen(node, Played) for node in honest] == [[shown]] * 3


def test_a_step_that_was_acknowledged_only_in_a_race_is_still_shown_after_a_power_cut():
    world = under_way([PERSON] * 3)
    honest, party = world.nodes[0], world.parties[0]
    world.tamper = lambda sender, receiver, packet: None if receiver == 0 else packet
    play(world.seats[0])
    world.wait(0.1)
    world.seats[2].answer("wait")
    play(world.seats[1])
    assert world.run(10, until=lambda: sent(world, Kind.CLAIM, 1))
    assert not seen(honest, Played)
    hand(honest, *sent(world, Kind.WAIT, 2), *sent(world, Kind.CLAIM, 1))
    [shown] = seen(honest, Played)
    party.disk = party.disk[: party.synced]
    honest.crash()
    honest.boot()
    assert seen(honest, Played) == [shown]


def the_honest_three_finish(world):
    hand_to_bots(world)
    assert world.run(60, until=lambda: world.is_over([2, 3, 4]))
    assert [set(node.judge.parties) for node in world.nodes[2:]] == [{2, 3, 4}] * 3


def test_an_acknowledgement_counts_although_its_signer_has_voted_against_it():
    world, fork, _, ack = a_card_that_lacks_one_acknowledgement()
    witness, *others = world.nodes[2:]
    hand(witness, ack)
    [shown] = seen(witness, Played)
    for node in others:
        hand(node, *votes(world, fork, ballot([0], 1, 2, 3, 4)), twice(world, 0, fork), halt(world, 1, fork, AGAINST))
    the_honest_three_finish(world)
    assert [seen(node, Played)[0] for node in others] == [shown] * 2


class TwoDeals(Tiny):
    def flow(self):
        yield from super().flow()
        yield from super().flow()


def shown_hands_that_lack_one_acknowledgement(rules, next_task):
    """Parties 0 and 1 cheat, and 0 sends nothing after its hand. Returns the world and the positions around that."""
    world = World(rules, ["normal"] * 5, {"patience": "10"})
    cheat = world.nodes[0]

    def is_there():
        return bool(cheat.shown) and cheat.judge.round.task is next_task

    def withhold(sender, receiver, packet):
        return None if sender == 0 and is_there() and message_in(packet).position == cheat.judge.position else packet

    world.tamper = withhold
    assert world.run(until=is_there)
    world.wait(0.1)
    world.nodes[0].crash(), world.nodes[1].crash()
    lose_nothing(world)
    return world, *world.nodes[2].chain.positions[-2:]


@pytest.mark.parametrize("power_cut", [False, True])
def test_a_false_mix_is_no_acknowledgement(power_cut):
    world, fork, end = shown_hands_that_lack_one_acknowledgement(replace(TINY, start=TwoDeals), Task.SHUFFLE)
    witness = world.nodes[2]
    order = bytes(range(len(witness.judge.protocol.game.deck)))
    hand(witness, say(world, 0, end, Kind.MIX, proved(b"another context", order)))
    shown = witness.shown
    if power_cut:
        witness.crash(down_for=0.5)
    for node in world.nodes[3:]:
        hand(node, twice(world, 0, fork), halt(world, 1, fork, AGAINST))
    the_honest_three_finish(world)
    assert witness.shown[: len(shown)] == shown


def test_a_last_signature_that_waits_for_evidence_does_not_keep_out_a_sound_one():
    world, fork, end = shown_hands_that_lack_one_acknowledgement(TINY, Task.SIGN)
    witness, *others = world.nodes[2:]
    kind, result, nobody, hints = witness.judge.round.write(Speaker(0, world.keys[0], end.context(world.header.id, 0)))
    accusing = say(world, 0, end, kind, result, bytes([2]), hints)
    for node in others:
        hand(node, accusing, twice(world, 0, fork), halt(world, 1, fork, AGAINST))
    hand(witness, say(world, 0, end, kind, result, nobody, hints))
    shown = witness.shown
    the_honest_three_finish(world)
    assert witness.shown[: len(shown)] == shown


def test_a_message_that_came_early_and_convicted_its_signer_is_taken_when_it_comes_again():
    world = keys_that_lack_one_acknowledgement()
    witness, *others = world.nodes[2:]
    fork = witness.chain.positions[0]
    hand(witness, first := mix(witness, 0))
    hand(witness, second := mix(witness, 1))
    back = halt(world, 0, fork, ballot([0, 2, 3, 4], 1, reason=CONVICTED))
    for node in others:
        hand(node, *votes(world, fork, ballot([1], 0, 2, 3, 4)), second, first, back)
        hand(node, second)
        assert [second] in node.chain.blocks
    hand(witness, twice(world, 1, fork))
    the_honest_three_finish(world)
