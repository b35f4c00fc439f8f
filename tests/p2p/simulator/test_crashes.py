from io import BytesIO

import pytest

from p2p.config import Control
from p2p.judge.message import Kind
from p2p.judge.records import read_records
from p2p.judge.verify import Verdict
from p2p.storage.journal import journal_entry
from tests.p2p.judge.short import kind_of_step
from tests.p2p.simulator.scenes import PERSON, lose, play, sent, under_way
from tests.p2p.simulator.storm import small_world

pytestmark = pytest.mark.slow


def assert_one_valid_ending(world, seats):
    assert world.run(until=lambda: all(world.nodes[seat].machine for seat in seats) and world.is_over(seats))
    assert all(len(messages) == 1 for messages in world.signed.values())
    assert len({world.nodes[seat].transcript() for seat in seats}) == 1
    assert world.nodes[seats[0]].report().verdict is Verdict.VALID


STEPS = [
    *(("spicy", kind) for kind in ("key", "shuffle", "deal", "move", "race", "show", "sign")),
    *(("spicy", kind) for kind in ("rebuild mix", "rebuild share", "blinding")),
    ("ginny-o", "put-back"),
]


@pytest.mark.parametrize("after", [0, 3], ids=["in the journal write", "after the first send"])
@pytest.mark.parametrize(("game", "kind"), STEPS)
def test_a_crash_while_speaking_never_leads_to_a_second_signature(game, kind, after):
    needs_a_leaver = kind.startswith(("rebuild", "blind"))
    world = small_world(game, ["scripted"] * (4 if needs_a_leaver else 3), {"first": "P0"})
    crashed = []

    def strike(node):
        judge = node.judge
        if node.seat == 3 and judge.steps > 8 and not node.leaving:
            world.later(0, node.leave)
        if not crashed and node.seat < 3 and node.machine._own_round() and kind_of_step(judge) == kind:
            crashed.append(node.seat)
            node.crash_after, node.down_for = after, 2

    world.on_work = strike
    assert world.run(until=lambda: crashed and not world.nodes[crashed[0]].machine)
    assert_one_valid_ending(world, [0, 1, 2])


def test_every_node_may_go_down_at_once():
    world = small_world("spicy", ["normal"] * 3)
    world.run(until=lambda: world.nodes[0].judge.steps > 12)
    for node in world.nodes:
        node.crash(down_for=node.seat)
    assert_one_valid_ending(world, [0, 1, 2])


def test_a_journal_from_a_backup_gets_its_own_messages_back_before_it_speaks():
    world = small_world("spicy", ["normal"] * 3)
    node = world.nodes[1]
    world.run(until=lambda: node.judge.steps > 12)
    node.disk = journal_entry(node.machine.history.blocks[0][1].raw)
    node.synced = len(node.disk)
    node.crash(down_for=1)
    assert_one_valid_ending(world, [0, 1, 2])


def test_a_move_that_was_claimed_before_a_crash_is_the_move_that_is_made():
    world = small_world("spicy", [Control.PERSON] * 3, {"first": "P0"})
    first, second, _ = world.nodes
    world.run(until=lambda: first.asked)
    first.answer(str(first.asked.view.moves()[0]))
    world.run(until=lambda: second.asked)
    hand, move = second.asked.view.hand, second.asked.view.moves()[7]
    second.answer(str(move))
    second.crash(down_for=1)
    world.wait(5)
    played = second.shown[-1]
    assert (played.seat, played.cards, played.declared) == (1, move.cards, move.declared)
    assert sorted([*second.judge.protocol.dealer.known[1], *move.cards]) == sorted(hand)


@pytest.mark.parametrize("lie", ["a replayed status", "a fresh status that hides the move"])
def test_a_home_from_a_backup_does_not_sign_twice_while_an_honest_peer_has_its_last_message(lie):
    world = under_way([PERSON] * 3)
    victim, old = world.nodes[0], sent(world, Kind.STATUS, 1)[-1]
    backup, cheats_backup = victim.disk, world.nodes[2].disk
    play(victim)
    world.wait(2)
    victim.crash()
    victim.disk, victim.synced, victim.control = backup, len(backup), "normal"
    if "fresh" in lie:
        world.nodes[2].crash()
        world.nodes[2].disk = cheats_backup
        world.nodes[2].boot()
    world.split([1] if "fresh" in lie else [0], seconds=2 if "fresh" in lie else 4)
    victim.boot()
    world.deliver(2, 0, old.raw)
    world.wait(10)
    assert all(len(messages) == 1 for messages in world.signed.values())
    assert victim.judge.position == world.nodes[1].judge.position


def test_a_cheat_that_never_answers_cannot_keep_a_restarted_seat_from_playing():
    world = under_way([PERSON] * 3)
    world.nodes[2].machine.reminders.for_peers = lambda peers, now: ()
    world.nodes[0].crash(down_for=0.1)
    world.wait(0.2)
    play(world.nodes[0])
    world.wait(4.5)
    assert world.nodes[1].judge.protocol.game.state.stack == 1


def test_a_seat_killed_before_the_last_signature_reached_it_finishes_from_the_others_transcript():
    world = small_world("spicy", ["normal"] * 2)
    lose(world, Kind.END, [1])
    assert world.run(until=lambda: world.is_over([1]))
    whole, node = world.nodes[1].transcript(), world.nodes[0]
    world.nodes[1].crash()
    node.crash()
    node.boot(imported=list(read_records(BytesIO(whole)))[1:])
    assert node.transcript() == whole
