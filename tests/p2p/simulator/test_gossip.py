"""Delivery, chat, and what a peer can make a node keep."""

import tracemalloc

import pytest

from engine.text import Problem
from p2p.config import Control
from p2p.judge.ballot import Ballot, Out
from p2p.judge.events import Reason
from p2p.judge.message import Kind, StepPosition, sign
from p2p.judge.verify import Verdict
from p2p.notices import CheckWords, Said, Waiting
from p2p.wire import limits
from p2p.wire.encoding import pack
from tests.p2p.simulator.storm import small_world
from tests.p2p.simulator.world import Weather


def chat(node):
    return [notice for notice in node.notices if isinstance(notice, Said)]


def test_a_table_connected_only_as_a_chain_plays_without_waiting_for_heartbeats():
    world = small_world("spicy", ["normal"] * 4)
    world.blocked = [(a, b) for a in range(4) for b in range(4) if abs(a - b) > 1]
    assert world.run(8)
    assert {each.report().verdict for each in world.nodes} == {Verdict.VALID}


def test_the_check_words_are_the_same_on_every_node_and_need_every_toss():
    world = small_world("spicy", [Control.PERSON] * 3)
    world.split([2], seconds=1)

    def words():
        return [each.words for node in world.nodes for each in node.notices if type(each) is CheckWords]

    world.wait(0.5)
    assert words() == []
    world.wait(3)
    assert words() == [words()[0]] * 3


def test_heartbeats_repair_whatever_is_lost():
    world = small_world("spicy", ["normal"] * 3, weather=Weather(loss=0.5))
    assert world.run()
    assert len({each.transcript() for each in world.nodes}) == 1


def test_a_seat_is_unreachable_from_its_last_heartbeat_even_if_someone_repeats_it():
    world = small_world("spicy", [Control.PERSON] * 3)
    last = {}
    world.tamper = lambda sender, receiver, packet: last.update({sender: packet}) or packet
    world.wait(5.5)
    world.nodes[2].crash()
    for _ in range(10):
        world.deliver(1, 0, last[2])
        world.wait(1)
    waiting = [notice for notice in world.nodes[0].notices if isinstance(notice, Waiting)][-1]
    assert waiting.unreachable == {2: pytest.approx(5, abs=0.1)}


def test_chat_arrives_once_as_text_and_stays_out_of_the_transcript():
    world = small_world("spicy", [Control.PERSON] * 3, weather=Weather(loss=0.3, duplicates=0.5))
    world.blocked = [(0, 2), (2, 0)]
    world.wait(1)
    world.nodes[0].machine.chat("cześć \x1b[2J<b>", world.now)
    world.wait(20)
    assert [chat(each) for each in world.nodes] == [[Said(0, "cześć ^[[2J<b>")]] * 3
    assert b"<b>" not in world.nodes[0].transcript() + world.nodes[0].disk


def test_chat_is_limited_in_length_and_in_rate():
    world = small_world("spicy", [Control.PERSON] * 2)
    world.wait(1)
    machine = world.nodes[0].machine
    with pytest.raises(Problem, match="at most 200"):
        machine.chat("a" * 201, world.now)
    for _ in range(3):
        machine.chat("a" * 200, world.now)
    with pytest.raises(Problem, match="too much"):
        machine.chat("a", world.now)


@pytest.mark.parametrize("kind", [Kind.MIX, Kind.VOTE])
def test_a_seat_that_signs_a_flood_is_kept_within_bounds(kind):
    world = small_world("spicy", [Control.PERSON] * 3)
    world.wait(1)
    machine, filler = world.nodes[0].machine, bytes(limits.MESSAGE_BYTES - 1000)
    tracemalloc.start()
    for number in range(400):
        body = pack(Ballot((1, 2), (Out(0, Reason.LEFT, filler),))) if kind is Kind.VOTE else filler
        position = StepPosition(0, 1000 + number, bytes(32))
        machine.receive(
            1, sign(world.keys[1].signing, world.header.id, position, 1, kind, body).raw, world.now + number
        )
        machine.outbox.clear()
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 3 * limits.EARLY_BYTES
