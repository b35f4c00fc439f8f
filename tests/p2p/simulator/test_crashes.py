import pytest

from p2p.config import Control
from p2p.judge.departures import read_request
from p2p.judge.message import Kind
from p2p.judge.verify import Verdict
from p2p.storage.journal import journal_entry
from tests.p2p.judge.cards import seal
from tests.p2p.judge.short import kind_of_step
from tests.p2p.simulator.scenes import (
    LEFT,
    PERSON,
    SILENT,
    drop,
    hand_to_bots,
    lose,
    lose_nothing,
    outs,
    play,
    restore_backup,
    sent,
    under_way,
)
from tests.p2p.simulator.world import small_world

pytestmark = pytest.mark.slow


def assert_one_valid_ending(world, computers):
    assert world.run(until=lambda: all(world.nodes[each].machine for each in computers) and world.is_over(computers))
    assert all(len(messages) == 1 for messages in world.signed.values())
    assert len({world.nodes[each].transcript() for each in computers}) == 1
    assert world.nodes[computers[0]].report().verdict is Verdict.VALID


STEPS = [
    *(("spicy", kind) for kind in ("key", "shuffle", "deal", "move", "race", "show", "sign")),
    *(("spicy", kind) for kind in ("rebuild mix", "rebuild share", "blinding")),
    ("ginny-o", "put-back"),
]


@pytest.mark.parametrize("after", [0, 3], ids=["in the journal write", "after the first send"])
@pytest.mark.parametrize(("game", "kind"), STEPS)
def test_a_crash_while_speaking_never_leads_to_a_second_signature(stand_ins, game, kind, after):
    needs_a_leaver = kind.startswith(("rebuild", "blind"))
    world = small_world(game, ["scripted"] * (4 if needs_a_leaver else 3), {"first": "P0"})
    crashed = []

    def strike(node):
        if not node.machine:
            return
        judge = node.judge
        if node.computer == 3 and judge.steps > 8 and not node.seats[0].local.leaving:
            world.later(0, node.leave)
        if not crashed and node.computer < 3 and node.machine._own_round() and kind_of_step(judge) == kind:
            crashed.append(node.computer)
            node.crash_after, node.down_for = after, 2

    world.on_work = strike
    assert world.run(until=lambda: crashed and not world.nodes[crashed[0]].machine)
    assert_one_valid_ending(world, [0, 1, 2])


def test_every_node_may_go_down_at_once():
    world = small_world("spicy", ["normal"] * 3)
    world.run(until=lambda: world.nodes[0].judge.steps > 12)
    for node in world.nodes:
        node.crash(down_for=node.computer)
    assert_one_valid_ending(world, [0, 1, 2])


def test_a_journal_from_a_backup_gets_its_own_messages_back_before_it_speaks():
    world = small_world("spicy", ["normal"] * 3)
    node = world.nodes[1]
    world.run(until=lambda: node.judge.steps > 12)
    restore_backup(node, journal_entry(node.chain.blocks[0][1].raw))
    world.later(1, node.boot)
    assert_one_valid_ending(world, [0, 1, 2])


def test_a_move_that_was_claimed_before_a_crash_is_the_move_that_is_made():
    world = small_world("spicy", [Control.PERSON] * 3, {"first": "P0"})
    first, second, _ = world.seats
    world.run(until=lambda: first.asked)
    first.answer(str(first.asked.view.moves()[0]))
    world.run(until=lambda: second.asked)
    hand, move = second.asked.view.hand, second.asked.view.moves()[7]
    second.answer(str(move))
    second.node.crash(down_for=1)
    world.wait(5)
    played = second.shown[-1]
    assert (played.seat, played.cards, played.declared) == (1, move.cards, move.declared)
    assert sorted([*second.node.judge.protocol.dealer.known[1], *move.cards]) == sorted(hand)


@pytest.mark.parametrize("lie", ["a replayed status", "a fresh status that hides the move"])
def test_a_home_from_a_backup_does_not_sign_twice_while_an_honest_peer_has_its_last_message(lie):
    world = under_way([PERSON] * 3)
    victim, old = world.nodes[0], sent(world, Kind.STATUS, 1)[-1]
    backup, cheats_backup = world.parties[0].disk, world.parties[2].disk
    play(world.seats[0])
    world.wait(2)
    restore_backup(victim, backup)
    world.seats[0].local.control = "normal"
    if "fresh" in lie:
        restore_backup(world.nodes[2], cheats_backup)
        world.nodes[2].boot()
    world.split([1] if "fresh" in lie else [0], seconds=2 if "fresh" in lie else 4)
    victim.boot()
    world.deliver(2, 0, old.raw)
    world.wait(10)
    assert all(len(messages) == 1 for messages in world.signed.values())
    assert victim.judge.position == world.nodes[1].judge.position


def test_a_cheat_that_never_answers_cannot_keep_a_restarted_computer_from_playing():
    world = under_way([PERSON] * 3)
    world.nodes[2].machine.reminders.for_peers = lambda peers, now: ()
    world.nodes[0].crash(down_for=0.1)
    world.wait(0.2)
    play(world.seats[0])
    world.wait(4.5)
    assert world.nodes[1].judge.protocol.game.state.stack == 1


def test_a_computer_killed_before_the_last_signature_reached_it_finishes_from_the_others_transcript():
    world = small_world("spicy", ["normal"] * 2)
    lose(world, Kind.END, [1])
    assert world.run(until=lambda: world.is_over([1]))
    whole, records, node = world.nodes[1].transcript(), world.parties[1].records(), world.nodes[0]
    world.nodes[1].crash()
    node.crash()
    node.boot(imported=records)
    assert node.transcript() == whole


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_computer_that_has_only_a_transcript_shows_the_game_up_to_its_own_last_move(version):
    world = small_world("ginny-o", [PERSON] * 3, {"first": "P0"}, version=version)
    node, player = world.nodes[0], world.seats[0]
    assert world.run(until=lambda: player.asked)
    player.answer("draw")
    assert world.run(until=lambda: player.asked)
    shown = node.shown
    player.answer(str(player.asked.view.moves()[-1]))
    records = node.parties[0].records()
    for each in world.nodes:
        each.crash()
    node.parties[0].disk = b""
    node.boot(imported=records)
    assert node.shown == shown


def test_a_card_that_was_never_turned_over_stays_secret_after_a_resume_from_a_backup():
    world = under_way([PERSON] * 2)
    honest, other = world.seats
    backup, deck, first = honest.party.disk, honest.party.judge.protocol.game.deck, honest.asked.view.hand[0]
    second = next(card for card in honest.asked.view.hand if card != first)
    lose(world, Kind.MOVE, [0])  # the other player keeps the message, and does not own up to it
    honest.answer(f"play {first} as 1-chili")
    restore_backup(honest.node, backup)
    world.wait(1)
    lose_nothing(world)
    honest.node.boot()
    assert world.run(10, until=lambda: honest.asked)
    honest.answer(f"play {second} as 1-chili")
    assert world.run(5, until=lambda: other.asked)
    other.answer("challenge spice")
    assert world.run(5, until=lambda: sent(world, Kind.OPEN, 0))
    salt = sent(world, Kind.OPEN, 0)[0].body[0]
    opened = [
        [card for card in dict.fromkeys(deck) if seal(move.context, card, salt) == move.body[2]]
        for move in sent(world, Kind.MOVE, 0)
    ]
    assert opened == [[], [second]]


def test_a_party_that_has_halted_stays_halted_through_a_crash(stand_ins):
    world = under_way([PERSON] * 3)
    world.nodes[2].crash()
    world.wait(4)
    drop(world, [1], 2)
    world.wait(0.1)
    world.nodes[1].crash()
    drop(world, [0], 2)
    world.nodes[0].crash(down_for=0.1)
    world.nodes[2].boot()
    world.wait(8)
    assert (world.seats[0].asked, len(sent(world, Kind.HALT, 0))) == (None, 1)


def test_a_party_that_has_voted_never_plays_on_after_a_crash(stand_ins):
    world = under_way([PERSON] * 3)
    world.nodes[2].crash()
    lose(world, Kind.VOTE, [1])
    drop(world, [0, 1], 2)
    assert world.run(5, until=lambda: outs(world.nodes[1]))
    world.nodes[0].crash(down_for=0.1)
    world.nodes[1].crash(down_for=10)
    world.nodes[2].boot()
    world.wait(9)
    assert not world.seats[0].asked
    lose_nothing(world)
    world.wait(6)
    assert [outs(node) for node in world.nodes] == [[(2, SILENT)]] * 3


def test_a_home_from_a_backup_numbers_its_requests_on_from_those_that_its_peers_hold(stand_ins):
    world = under_way([PERSON] * 3)
    backup = world.parties[0].disk
    world.split([2], seconds=5)
    drop(world, [0], 2)
    world.wait(7)
    play(world.seats[0])
    world.wait(1)
    restore_backup(world.nodes[0], backup)
    world.nodes[0].boot()
    world.wait(5)
    world.nodes[2].crash()
    drop(world, [0], 2)
    world.wait(4.6)
    assert [read_request(each).number for each in sent(world, Kind.REQUEST, 0)] == [1, 2, 3]


def test_a_party_that_has_left_says_nothing_more_after_a_crash(stand_ins):
    world = under_way([PERSON] * 3)
    world.split([0])
    world.nodes[0].leave()
    world.nodes[0].crash()
    world.seats[0].local.leaving, world.seats[0].local.control = False, "normal"
    world.blocked.clear()
    world.nodes[0].boot()
    world.wait(3)
    assert (outs(world.nodes[1]), sent(world, Kind.MOVE, 0)) == ([(0, LEFT)], [])


def test_hints_are_counted_through_a_crash_and_reach_the_other_screens_and_the_transcript(stand_ins):
    world = under_way([PERSON] * 3, phones={2: 0})
    for seat in (0, 2, 2):
        world.nodes[0].machine.count_hint(seat)
    play(world.seats[0])
    world.nodes[0].crash(down_for=0.1)
    world.wait(2)
    assert world.nodes[1].machine.hints == (1, 0, 2)
    hand_to_bots(world)
    assert world.run()
    assert [each.hints for each in world.nodes[1].report().help] == [1, 0, 2]


def test_nobody_is_asked_out_when_the_computers_come_back_from_a_power_cut_one_by_one(stand_ins):
    world = under_way([PERSON, *["normal"] * 4], {"patience": "5"})
    for node, down_for in zip(world.nodes, (0.1, 0.1, 3.4, 7.5, 7.5), strict=True):
        node.crash(down_for)
    hand_to_bots(world)
    assert world.run(10, until=lambda: sent(world, Kind.MOVE, 0))
    assert not any(sent(world, Kind.REQUEST, party) for party in range(5))


def test_a_computer_that_restarts_is_not_overdue_while_it_waits_for_a_cheats_reminder(stand_ins):
    world = under_way([PERSON, "normal", "normal"], {"patience": "5"})
    world.nodes[2].machine.reminders.for_peers = lambda peers, now: ()
    world.nodes[0].crash(down_for=3)
    world.wait(3.1)
    play(world.seats[0])
    assert world.run(5, until=lambda: sent(world, Kind.MOVE, 0))
    assert not sent(world, Kind.REQUEST, 1)
