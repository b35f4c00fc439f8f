"""Cheats who play on the timers, to stall for ever or to have an honest party blamed for it."""

import pytest

from engine.contract import Priority
from p2p.judge.evidence import Offence
from p2p.judge.message import Kind
from tests.p2p.simulator import tricks
from tests.p2p.simulator.scenes import (
    PERSON,
    SILENT,
    ballot,
    decline,
    drop,
    halt,
    lose,
    outs,
    play,
    sent,
    under_way,
)

pytestmark = pytest.mark.usefixtures("stand_ins")
CONFLICTING = Offence.CONFLICTING_VOTES


def test_a_party_that_hears_a_cheat_is_not_overdue_for_refusing_to_drop_it():
    world = under_way([PERSON] * 5, cheats=[0, 1])
    hidden, accomplice = (node.machine for node in world.nodes[:2])
    tricks.hide(hidden, None, [2, 3])
    play(world.seats[0])
    world.wait(0.1)
    tricks.ask_against_their_seats(accomplice, None, [0])
    drop(world, [2, 3], 0)
    world.wait(40)
    assert list(world.seats[2].waiting.unreachable) == [0]
    assert 4 not in world.nodes[2].machine.silence.overdue


@pytest.mark.parametrize("cheats", [[0], [0, 1]], ids=["alone", "with an accomplice that shows it no request"])
def test_a_cheat_that_has_its_timer_reset_at_one_party_cannot_have_that_party_blamed_for_waiting(cheats):
    world = under_way([PERSON, *["normal"] * 3, PERSON], {"patience": "30", "first": "P4"}, cheats=cheats)
    tricks.stall_and_feign_a_restart(world.nodes[0].machine, None, [4])
    drop(world, [1, 2, 3], 0)
    world.wait(4)  # so that their requests stand from the first moment at which the cheat is awaited
    world.seats[4].change(control="normal")
    if 1 in cheats:
        lose(world, Kind.REQUEST, [1], receivers=[4])
    assert world.run(70, until=lambda: outs(world.nodes[2]))
    assert outs(world.nodes[2]) == [(0, SILENT)]


def two_cheats_that_sign_no_ballot(controls, options):
    world = under_way(controls, options, cheats=[0, 1])
    cheats = [node.machine for node in world.nodes[:2]]
    for cheat in cheats:
        cheat.unsigned |= {Kind.REQUEST, Kind.HALT, Kind.DECLINE, Kind.VOTE}
    return world, *cheats


def test_a_cheat_that_comes_and_goes_cannot_keep_the_vote_against_its_accomplices_seat_unsteady():
    world, staller, flapper = two_cheats_that_sign_no_ballot([PERSON] * 2 + ["normal"] * 3, {"patience": "10"})
    tricks.naming(staller, lambda peer: [0])
    tricks.come_and_go(flapper, None, [4])
    assert world.run(90, until=lambda: outs(world.nodes[2]))
    assert outs(world.nodes[2]) == [(0, SILENT), (1, SILENT)]


def test_two_cheats_that_stall_one_after_the_other_in_a_race_cannot_have_an_honest_party_blamed_for_both():
    world, first, second = two_cheats_that_sign_no_ballot([PERSON] * 5, {"patience": "60", "first": "P4"})
    tricks.naming(second, lambda peer: ())
    second.stalls = True
    play(world.seats[4])
    world.wait(0.2)
    race, honest = first.judge.position, [2, 3, 4]

    # Party 4 still hears the first cheat, and so rightly holds out. The withdrawal uses up its one reset.
    tricks.hide(first, None, [2, 3])
    world.wait(5)
    drop(world, [2, 3], 0)
    for after, against in (0, [0]), (10, []), (11.5, [0]):
        second.post(honest, second.request(race, against), after=after)
    world.wait(50)

    # Only the first cheat's claim makes the table wait for the second.
    first.edits.clear()
    tricks.hide(second, None, [2, 3])
    moves = world.seats[0].asked.view.moves()
    world.seats[0].answer(str(next(move for move in moves if move.priority is Priority.TURN)))
    drop(world, [2, 3], 0, wanted=False)
    first.post(honest, first.request(race, [1]))
    world.wait(5)
    drop(world, [2, 3], 1)
    watcher, holdout = (world.nodes[party].machine.silence for party in (2, 4))
    assert world.run(70, until=lambda: watcher.overdue - {1} or holdout.overdue)
    assert (watcher.overdue - {1}, holdout.overdue, 4 in world.seats[2].waiting.awaited) == (set(), {1}, True)


def test_a_cheat_gains_no_time_by_first_declining_and_then_holding_out():
    world, staller, cheat = two_cheats_that_sign_no_ballot([PERSON] * 2 + ["normal"] * 3, {"patience": "30"})
    tricks.naming(staller, lambda peer: ())
    honest, position, watcher = [2, 3, 4], cheat.judge.position, world.nodes[4].machine.silence

    def decline_at_once(party, message):
        if message.kind is Kind.HALT:
            cheat.post(honest, cheat.signed(position, Kind.DECLINE, *message.body), after=0.01)

    world.on_sent = decline_at_once
    cheat.post(honest, cheat.request(position, [0]))
    assert world.run(40, until=lambda: 0 in watcher.overdue)
    world.wait(10)
    assert sent(world, Kind.DECLINE, 1) and 1 not in watcher.overdue
    cheat.post(honest, cheat.request(position, []))
    assert world.run(30 + 12 - 10 + 3, until=lambda: 1 in watcher.overdue)


def test_a_voter_that_rightly_declines_attempt_after_attempt_is_not_blamed_and_the_table_goes_on():
    world, hidden, flapper = two_cheats_that_sign_no_ballot([PERSON] * 5, {"patience": "30", "first": "P2"})
    tricks.hide(hidden, None, [2, 3])
    tricks.come_and_go(flapper, None, [4])
    world.wait(5)
    drop(world, [2, 3], 0), drop(world, [4], 1)
    watcher, position, hindered = world.nodes[2].machine, flapper.judge.position, 0
    for number in range(60):
        flapper.post([2, 3], halt(world, 1, position, ballot([1, 2, 3, 4], 0), number))
        world.wait(1)
        hindered += 4 in world.seats[2].waiting.awaited
    assert len(sent(world, Kind.DECLINE, 4)) > 10
    assert (hindered, 4 in watcher.silence.overdue, bool(world.seats[2].asked)) == (0, False, True)


@pytest.mark.parametrize("take_turns", [False, True])
def test_two_cheats_that_keep_replacing_an_attempt_become_overdue(take_turns):
    world, cheat, _ = two_cheats_that_sign_no_ballot([PERSON] * 5, {"patience": "5", "first": "P2"})
    world.nodes[4].leave()
    world.wait(0.1)
    watcher, overdue = world.nodes[2].machine, set()
    position = cheat.judge.position
    against = cheat.ballot_against([4], position)
    for number in range(1, 50):
        opener, decliner = (number % 2, number % 2) if take_turns else (0, 1)
        cheat.post([2, 3], halt(world, opener, position, against, number))
        cheat.post([2, 3], decline(world, decliner, position, against, number - 1), after=0.05)
        world.wait(1.2)
        overdue |= watcher.silence.overdue
    assert overdue == ({0, 1} if take_turns else {1})


def test_a_voter_that_hides_from_one_party_cannot_have_it_blamed_for_declining():
    world = under_way([PERSON] * 5, cheats=[1])
    tricks.hide_and_never_halt(world.nodes[1].machine, None, [4])
    world.nodes[0].crash()
    drop(world, [3, 4], 0)
    world.wait(9)
    drop(world, [2], 0)
    world.wait(25)
    assert world.seats[2].waiting.overdue == (1,)
