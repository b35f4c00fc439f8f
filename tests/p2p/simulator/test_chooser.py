"""Races, the challenge window and the turn time."""

import pytest

from engine.contract import Advice, Wait
from engine.spicy.cards import Trait
from engine.spicy.events import Challenged, Passed, Played
from engine.spicy.moves import Challenge
from p2p.config import Control
from p2p.judge.message import Kind
from p2p.notices import Waiting
from tests.p2p.simulator.scenes import play
from tests.p2p.simulator.storm import Scripted, small_world
from tests.p2p.simulator.world import Weather

pytestmark = pytest.mark.usefixtures("stand_ins")

PERSON, PROGRAM = Control.PERSON, Control.PROGRAM


def after_the_first_card(controls, options=(), **more):
    world = small_world("spicy", controls, {"first": "P0"} | dict(options), **more)
    first = world.nodes[0]
    world.run(until=lambda: first.asked)
    first.answer(str(first.asked.view.moves()[0]))
    world.run(until=lambda: all(each.shown and isinstance(each.shown[-1], Played) for each in world.nodes))
    return world


def seats_of(kind, node):
    return [event.seat for event in node.shown if isinstance(event, kind)]


def test_a_quick_player_cannot_rush_a_person():
    world = after_the_first_card([PERSON] * 3)
    play(world.nodes[1])
    world.wait(2.9)
    assert seats_of(Played, world.nodes[0]) == [0]
    world.wait(0.2)
    assert seats_of(Played, world.nodes[0]) == [0, 1]


def test_letting_a_card_go_ends_the_window():
    world = after_the_first_card([PERSON] * 3)
    play(world.nodes[1])
    world.nodes[2].answer("wait")
    world.wait(0.1)
    assert seats_of(Played, world.nodes[0]) == [0, 1]


def test_a_challenge_in_the_window_beats_the_next_play_which_is_never_sent():
    world = after_the_first_card([PERSON] * 3)
    play(world.nodes[1])
    world.wait(2)
    world.nodes[2].answer("challenge spice")
    world.wait(0.1)
    assert (seats_of(Played, world.nodes[0]), seats_of(Challenged, world.nodes[0])) == ([0], [2])
    sent = [message for (seat, _), each in world.signed.items() if seat == 1 for message in each]
    assert not any(part.startswith(b"play") for message in sent for part in message.body)


def test_a_person_yields_at_once_to_a_challenge():
    world = after_the_first_card([PERSON] * 3)
    world.nodes[2].answer("challenge number")
    world.wait(0.1)
    assert seats_of(Challenged, world.nodes[1]) == [2]


def test_a_program_is_waited_for_however_long_it_takes():
    world = after_the_first_card([PROGRAM] * 3)
    world.nodes[2].answer("challenge number")
    world.wait(20)
    assert not seats_of(Challenged, world.nodes[0])
    world.nodes[1].answer("challenge spice")
    world.wait(0.1)
    assert seats_of(Challenged, world.nodes[0]) == [1]  # of equals, the first in turn order


def test_only_the_seat_that_must_move_is_said_to_be_awaited():
    world = after_the_first_card([PERSON] * 3)
    assert [notice for notice in world.nodes[0].notices if isinstance(notice, Waiting)][-1].awaited == (1,)


def test_a_challenge_that_just_missed_its_ask_lands_on_the_same_card():
    world = after_the_first_card([PERSON] * 3, {"window": "0"})
    missed = world.nodes[2].asked
    world.nodes[1].answer("pass")
    world.wait(0.1)
    world.nodes[2].answer("challenge spice", missed)
    world.wait(0.1)
    assert [event.against for event in world.nodes[0].shown if isinstance(event, Challenged)] == [0]


def test_a_challenge_meant_for_one_card_never_lands_on_the_next():
    world = after_the_first_card([PERSON] * 3, {"window": "0"})
    missed = world.nodes[2].asked
    play(world.nodes[1])
    world.wait(0.1)
    world.nodes[2].answer("challenge spice", missed)
    world.wait(1)
    assert world.nodes[2].asked
    assert not seats_of(Challenged, world.nodes[0])


def test_when_time_runs_out_a_players_own_node_makes_the_harmless_move():
    world = after_the_first_card([PROGRAM] * 3, {"turn-time": "5"})
    world.wait(4.9)
    assert not seats_of(Passed, world.nodes[0])
    world.wait(0.2)
    assert seats_of(Passed, world.nodes[0]) == [1]


@pytest.mark.parametrize(("other", "pauses"), [(PERSON, True), (PROGRAM, False)])
def test_a_bot_pauses_only_when_a_person_is_playing(other, pauses):
    world = small_world("spicy", ["normal", other], {"first": "P0"})
    world.run(until=lambda: world.nodes[1].asked)
    assert (world.now > 0.5) == pauses


@pytest.mark.parametrize("seed", range(4))
def test_a_race_of_a_copy_a_challenge_and_a_turn_comes_out_the_same_everywhere(seed):
    world = after_the_first_card([PROGRAM] * 4, {"variants": "copy-cat"}, seed=seed, weather=Weather(jitter=0.3))
    _, turn, copier, challenger = world.nodes
    turn.answer("pass")
    copier.answer(f"copy {copier.asked.view.hand[0]}")
    challenger.answer("challenge number")
    world.wait(3)
    for node in world.nodes:
        assert [seats_of(kind, node) for kind in (Played, Passed, Challenged)] == [[0], [], [3]]
    assert len({node.transcript() for node in world.nodes}) == 1


def test_a_bots_illegal_move_is_our_own_fault_and_is_never_signed(monkeypatch):
    monkeypatch.setattr(Scripted, "choose", lambda self, view: Advice(Wait(), None))
    world = small_world("spicy", ["scripted"] * 2)
    with pytest.raises(RuntimeError, match="bot chose 'wait'"):
        world.run()
    assert not any(message.kind is Kind.MOVE for each in world.signed.values() for message in each)


def test_a_copy_beats_a_turn():
    world = after_the_first_card([PROGRAM] * 3, {"variants": "copy-cat"})
    world.nodes[1].answer("pass")
    world.nodes[2].answer(f"copy {world.nodes[2].asked.view.hand[0]}")
    world.wait(0.1)
    assert (seats_of(Played, world.nodes[0]), seats_of(Passed, world.nodes[0])) == ([0, 2], [])


def test_a_window_that_a_claim_closed_is_given_back_when_the_claim_comes_to_nothing():
    world = after_the_first_card([PERSON] * 4)
    claimer = world.nodes[3]
    claimer.machine.chooser._claimed_move = lambda asked: None  # it never makes the move
    claimer.answer("challenge spice")
    world.wait(4)
    claimer.leave()
    assert world.run(5, until=lambda: world.nodes[1].asked and world.nodes[2].asked)
    play(world.nodes[1])
    world.wait(2.9)
    assert seats_of(Played, world.nodes[2]) == [0]
    world.wait(0.2)
    assert seats_of(Played, world.nodes[2]) == [0, 1]


def test_a_bot_that_has_seen_a_persons_challenge_does_not_overtake_it(monkeypatch):
    monkeypatch.setattr(Scripted, "choose", lambda self, view: Advice(Challenge(Trait.NUMBER), None))
    world = after_the_first_card([PERSON, "scripted", PERSON])
    world.nodes[2].answer("challenge spice")
    world.wait(0.1)
    assert seats_of(Challenged, world.nodes[0]) == [2]
