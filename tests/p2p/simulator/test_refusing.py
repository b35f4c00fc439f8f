"""One honest party counts a cheat's message, and the cheats try to keep the others from counting it."""

from dataclasses import replace

import pytest

from p2p.judge.message import Kind
from p2p.judge.rounds import Task
from tests.p2p.simulator.node import message_in
from tests.p2p.simulator.scenes import halt, hand, hand_to_bots, lose, lose_nothing, say, sent, twice
from tests.p2p.simulator.stand_ins import proved
from tests.p2p.simulator.test_forks import (
    AGAINST,
    TwoDeals,
    mix,
    shown_hands_that_lack_one_acknowledgement,
)
from tests.p2p.simulator.tiny_game import TINY
from tests.p2p.simulator.world import World

pytestmark = pytest.mark.usefixtures("stand_ins")


def before_the_second_deal(cheats):
    """The hands have been shown. Party 0's mix and the other cheat's acknowledgement are withheld."""
    world = World(replace(TINY, start=TwoDeals), ["normal"] * 5, {"patience": "10"})

    def withhold(sender, receiver, packet):
        message, node = message_in(packet), world.nodes[sender]
        is_there = node.shown and node.judge.round.task is Task.SHUFFLE and message.position == node.judge.position
        return None if is_there and message.party == cheats[1] else packet

    world.tamper = withhold
    assert world.run(until=lambda: all(node.shown and node.judge.round.task is Task.SHUFFLE for node in world.nodes))
    world.wait(0.1)
    for cheat in cheats:
        world.nodes[cheat].crash()
    lose_nothing(world)
    return world, *world.nodes[2].chain.positions[-2:]


def finish_together(world, parties):
    """They finish, nobody else is left in, and all that they have shown stays."""
    nodes = [world.nodes[party] for party in parties]
    shown = [node.shown for node in nodes]
    hand_to_bots(world)
    assert world.run(120, until=lambda: world.is_over(parties))
    assert [node.judge.parties for node in nodes] == [tuple(parties)] * len(nodes)
    assert [node.shown[: len(each)] for node, each in zip(nodes, shown, strict=True)] == shown


def test_acknowledgements_are_passed_to_a_party_on_a_longer_branch():
    world, fork, end = before_the_second_deal(cheats=(0, 4))
    *others, witness = world.nodes[1:4]
    one, other = mix(witness, 0), mix(witness, 0)
    for node in others:
        hand(node, other)
    hand(witness, one)
    world.wait(0.1)
    assert all(node.chain.height > witness.chain.height for node in others)
    hand(witness, say(world, 4, end, Kind.ACK))
    for node in others:
        hand(node, one, halt(world, 4, fork, AGAINST))
    finish_together(world, [1, 2, 3])


def test_a_signature_on_a_branch_that_others_lack_does_not_acknowledge_the_steps_below():
    world, fork, _ = before_the_second_deal(cheats=(0, 1))
    witness, *others = world.nodes[2:]
    one, other = mix(witness, 0), mix(witness, 0)
    hand(witness, one)
    hand(witness, say(world, 1, witness.judge.position, Kind.ACK))
    for node in others:
        hand(node, other)
        hand(node, one, halt(world, 1, fork, AGAINST))
    finish_together(world, [2, 3, 4])


def test_an_acknowledgement_that_follows_a_false_mix_does_not_count():
    world, fork, end = shown_hands_that_lack_one_acknowledgement(replace(TINY, start=TwoDeals), Task.SHUFFLE)
    witness, *others = world.nodes[2:]
    order = bytes(range(len(witness.judge.protocol.game.deck)))
    hand(witness, say(world, 0, end, Kind.MIX, proved(b"another context", order)))
    hand(witness, say(world, 0, witness.judge.position, Kind.ACK))
    for node in others:
        hand(node, twice(world, 0, fork), halt(world, 1, fork, AGAINST))
    finish_together(world, [2, 3, 4])


@pytest.mark.parametrize("kind", [Kind.MOVE, Kind.MIX], ids=["malformed", "false"])
def test_junk_ahead_of_every_repeat_does_not_keep_out_a_sound_message(kind):
    world, fork, end = shown_hands_that_lack_one_acknowledgement(replace(TINY, start=TwoDeals), Task.SHUFFLE)
    witness, *others = world.nodes[2:]
    sound, order = mix(witness, 0), bytes(range(len(witness.judge.protocol.game.deck)))

    def send_junk_first(receiver, packet):
        if packet == sound.raw:
            junk = say(world, 0, end, kind, proved(world.dice.randbytes(8), order))
            world.nodes[receiver].machine.receive(0, junk.raw, world.now)
            if kind is Kind.MIX:
                world.nodes[receiver].machine.chain.advance()

    world.on_arrival = send_junk_first
    hand(witness, sound)
    witness.chain.check_deferred()
    witness.run()
    for node in others:
        hand(node, twice(world, 0, fork), halt(world, 1, fork, AGAINST))
    finish_together(world, [2, 3, 4])


def test_a_convicts_false_mixes_do_not_each_cost_a_replay_of_the_game():
    world, fork, end = shown_hands_that_lack_one_acknowledgement(replace(TINY, start=TwoDeals), Task.SHUFFLE)
    node = world.nodes[2]
    order = bytes(range(len(node.judge.protocol.game.deck)))
    node.machine.receive(0, twice(world, 0, fork), world.now)
    node.machine.receive(0, say(world, 0, end, Kind.MOVE).raw, world.now)
    judge = node.judge
    for number in range(3):
        node.machine.receive(0, say(world, 0, end, Kind.MIX, proved(bytes([number]), order)).raw, world.now)
    assert node.judge is judge
    assert judge.position == end


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_false_last_signature_does_not_keep_out_a_sound_one_behind_a_ballot(version):
    world = World(TINY, ["normal"] * 3, {"patience": "10"}, version=version)
    cheat, witness, other = world.nodes
    lose(world, Kind.END, [0])
    assert world.run(until=lambda: all(sent(world, Kind.END, party) for party in range(3)))
    cheat.crash()
    world.wait(0.1)
    [sound] = sent(world, Kind.END, 0)
    lose(world, Kind.VOTE, [2])
    hand(other, say(world, 0, sound.position, Kind.END, b"junk"))
    assert world.run(5, until=lambda: other.judge.parties == (1, 2))
    hand(witness, sound)
    assert witness.chain.is_over
    lose_nothing(world)
    assert world.run(120)
    assert other.chain.blocks == witness.chain.blocks
