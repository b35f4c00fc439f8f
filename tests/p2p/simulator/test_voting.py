"""Going on without a seat, when nobody cheats."""

from io import BytesIO

import pytest

from p2p.judge.events import Reason
from p2p.judge.message import Kind
from p2p.judge.records import read_records
from p2p.judge.rounds import Task
from p2p.judge.verify import Verdict
from tests.p2p.simulator.scenes import PERSON, drop, hand_to_bots, lose, lose_nothing, outs, play, sent, under_way
from tests.p2p.simulator.storm import small_world

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stand_ins")]
SILENT, LEFT = Reason.SILENT, Reason.LEFT


def test_the_others_finish_after_a_seat_leaves_and_keep_their_hands():
    world = under_way([PERSON] * 3)
    hand = world.nodes[0].asked.view.hand
    world.nodes[1].leave()
    world.wait(0.1)
    assert (outs(world.nodes[2]), world.nodes[0].asked.view.hand) == ([(1, LEFT)], hand)
    hand_to_bots(world)
    assert world.run()
    report = world.nodes[0].report()
    assert (report.verdict, report.on_the_word_of) == (Verdict.VALID, ())


def test_the_last_seat_left_wins_when_the_others_leave():
    world = under_way([PERSON] * 4)
    for node in world.nodes[1:]:
        node.leave()
    assert world.run(5)
    assert world.nodes[0].report().winners == (0,)


def test_an_automatic_seat_votes_a_silent_one_out_only_after_its_patience():
    world = under_way([PERSON, "normal", "normal"])
    world.nodes[0].crash()
    world.wait(9)
    assert not outs(world.nodes[1])
    assert world.run(5)
    assert (outs(world.nodes[1]), world.nodes[1].report().on_the_word_of) == ([(0, SILENT)], (1, 2))


def step_away(world, *seats):
    for seat in seats:
        world.nodes[seat].machine.hand_to("normal", stepped_away=True)


@pytest.mark.parametrize(("players", "away"), [(2, [1]), (3, [1, 2]), (5, [1, 2, 3])])
def test_stand_ins_wait_for_a_slow_player(players, away):
    world = under_way([PERSON] * players)
    step_away(world, *away)
    world.wait(60)
    assert (outs(world.nodes[1]), world.nodes[1].waiting.drop_requests) == ([], {})


@pytest.mark.parametrize("asker", ["a person", "a person who is away", "an automatic seat"])
def test_a_stand_in_joins_a_vote_that_another_seat_starts(asker):
    world = under_way([PERSON, PERSON, "normal" if asker == "an automatic seat" else PERSON])
    step_away(world, 1, *[2] * (asker == "a person who is away"))
    if asker != "an automatic seat":
        drop(world, [2], 0)
    world.wait(14)
    assert outs(world.nodes[1]) == [(0, SILENT)]


def test_a_stand_in_adds_nobody_to_its_players_request():
    world = under_way([PERSON] * 4)
    step_away(world, 1)
    world.nodes[3].crash()
    drop(world, [1], 3)
    world.wait(20)
    waiting = world.nodes[2].waiting
    assert (waiting.overdue, list(waiting.unreachable), waiting.drop_requests) == ((0,), [3], {3: (1,)})


def test_stand_ins_and_bots_let_go_of_a_request_that_is_withdrawn():
    world = under_way([*[PERSON] * 5, "normal"], bots=[5])
    step_away(world, 1, 2)
    drop(world, [3], 0)
    world.wait(13)
    assert world.nodes[4].waiting.drop_requests == {0: (1, 2, 3)}
    drop(world, [3], 0, wanted=False)
    world.wait(60)
    assert (outs(world.nodes[4]), world.nodes[4].waiting.drop_requests) == ([], {})


def test_no_patience_is_so_short_that_a_slow_link_gets_a_seat_voted_out():
    world = small_world("spicy", ["normal"] * 3, {"patience": "0.1"}, bots=[1])
    world.weather.delay = 0.8
    assert world.run()
    assert not outs(world.nodes[0])


def test_people_must_all_ask_to_drop_a_silent_seat_and_can_take_that_back():
    world = under_way([PERSON] * 3)
    world.nodes[2].crash()
    drop(world, [0], 2)
    world.wait(6)
    assert world.nodes[1].waiting.drop_requests == {2: (0,)}
    drop(world, [0], 2, wanted=False)
    world.wait(0.1)
    drop(world, [1], 2)
    world.wait(30)
    assert not outs(world.nodes[0])
    drop(world, [0], 2)
    world.wait(0.1)
    assert outs(world.nodes[0]) == outs(world.nodes[1]) == [(2, SILENT)]


def test_nobody_votes_against_a_seat_that_is_there_and_not_overdue():
    world = under_way([PERSON] * 3)
    drop(world, [1, 2], 0)
    drop(world, [0, 1], 2)
    world.wait(9)
    assert (outs(world.nodes[1]), world.nodes[1].waiting.drop_requests) == ([], {})
    world.wait(3)
    assert outs(world.nodes[1]) == [(0, SILENT)]


def test_a_seat_heard_only_by_relay_is_not_silent():
    world = under_way([PERSON] * 3, {"patience": "600"})
    world.blocked += [(1, 2), (2, 1)]
    drop(world, [0, 1], 2)
    world.wait(30)
    assert (world.nodes[1].waiting.unreachable, world.nodes[1].waiting.drop_requests) == ({}, {})


@pytest.mark.parametrize(("bots", "guests"), [([1], [2]), ([1, 2], [3, 4])], ids=["1 bot, 1 guest", "2 bots, 2 guests"])
def test_a_host_and_its_bots_cannot_put_out_guests_who_are_there(bots, guests):
    world = under_way([PERSON, *["normal"] * len(bots), *[PERSON] * len(guests)], bots=bots)
    drop(world, [0], *guests)
    world.wait(60)
    assert not outs(world.nodes[0])


def test_three_people_go_on_when_the_hosts_laptop_dies_with_its_bot():
    world = under_way([PERSON, "normal", PERSON, PERSON], bots=[1])
    for node in world.nodes[:2]:
        node.crash()
    world.wait(5)
    assert world.nodes[2].waiting.removable == (0, 1)
    drop(world, [2, 3], 0)
    world.wait(1)
    assert outs(world.nodes[3]) == [(0, SILENT), (1, SILENT)]


def test_a_hosts_bots_never_vote_of_their_own_accord():
    world = under_way([PERSON, "normal", "normal", PERSON], bots=[1, 2])
    world.nodes[3].crash()
    world.wait(60)
    assert (outs(world.nodes[0]), world.nodes[0].waiting.drop_requests) == ([], {})
    drop(world, [0], 3)
    world.wait(0.1)
    assert outs(world.nodes[0]) == [(3, SILENT)]


@pytest.mark.parametrize(("guests", "out"), [([2], []), ([2, 3], [(0, SILENT)])])
def test_a_hosts_bot_neither_helps_nor_hinders_guests_who_drop_the_host(guests, out):
    world = under_way([PERSON, "normal", *[PERSON] * len(guests)], bots=[1])
    drop(world, guests, 0)
    world.wait(13)
    assert outs(world.nodes[2]) == out


@pytest.mark.parametrize("leavers", [[], [1]], ids=["one of two", "two of four, counting a leaver"])
def test_a_vote_that_cannot_pass_is_not_offered_and_the_missing_seat_is_named(leavers):
    world = under_way([PERSON] * (2 + 2 * len(leavers)))
    last = len(world.nodes) - 1
    world.nodes[last].crash()
    for seat in leavers:
        world.nodes[seat].leave()
    drop(world, [seat for seat in range(last) if seat not in leavers], last)
    world.wait(60)
    waiting = world.nodes[0].waiting
    assert (outs(world.nodes[0]), waiting.removable, waiting.needed) == ([], (), (last,))
    world.nodes[last].boot()
    world.wait(5)
    assert (outs(world.nodes[0]), world.nodes[0].waiting.needed) == ([(seat, LEFT) for seat in leavers], ())


def test_two_halves_of_a_split_network_both_wait_and_finish_together():
    world = under_way(["normal"] * 4)
    world.split([0, 1], seconds=60)
    assert world.run()
    assert len({node.transcript() for node in world.nodes}) == 1
    assert not outs(world.nodes[0])


def test_a_seat_that_was_voted_out_learns_it_whenever_it_returns():
    world = under_way(["normal"] * 5)
    world.split([3])
    world.nodes[4].crash()
    assert world.run(until=lambda: world.is_over([0, 1, 2]))
    world.blocked.clear()
    world.nodes[4].boot()
    world.wait(5)
    assert [outs(node) for node in world.nodes] == [[(3, SILENT), (4, SILENT)]] * 5


def test_a_seat_voted_out_at_the_last_signature_has_the_same_result_as_the_others():
    world = small_world("spicy", ["normal"] * 3, {"patience": "10"})
    lose(world, Kind.END, [2])
    assert world.run()
    first, *_, last = (node.report() for node in world.nodes)
    assert (first.verdict, first.scores, first.winners) == (last.verdict, last.scores, last.winners)
    assert (outs(world.nodes[0]), first.on_the_word_of) == ([(2, SILENT)], ())


@pytest.mark.parametrize("kind", [Kind.HALT, Kind.VOTE, Kind.ACK])
def test_a_voter_that_dies_in_mid_vote_goes_out_with_the_next_ballot(kind):
    world = under_way([PERSON, *["normal"] * 4])
    lose(world, kind, [1])
    world.nodes[0].crash()
    assert world.run(until=lambda: sent(world, Kind.HALT, 2))
    world.wait(0.1)
    world.nodes[1].crash()
    lose_nothing(world)
    assert world.run()
    assert [outs(node) for node in world.nodes[2:]] == [[(0, SILENT), (1, SILENT)]] * 3


def test_a_last_vote_that_reached_one_seat_alone_does_not_part_it_from_the_others():
    world = under_way([PERSON, *["normal"] * 4])
    lose(world, Kind.VOTE, [1], receivers=[3, 4])
    world.nodes[0].crash()
    assert world.run(until=lambda: outs(world.nodes[2]))
    world.nodes[1].crash()
    assert world.run(until=lambda: len(sent(world, Kind.HALT, 3)) == 2)
    lose_nothing(world)
    assert world.run()
    assert len({node.transcript() for node in world.nodes[2:]}) == 1


def test_voters_at_different_steps_meet_at_the_furthest():
    world = under_way([PERSON] * 4)
    lose(world, Kind.MOVE, [0], receivers=[2])
    play(world.nodes[0])
    world.nodes[3].leave()
    world.wait(0.5)
    assert world.nodes[0].waiting.task is Task.VOTE
    lose_nothing(world)
    world.wait(2)
    assert [node.judge.protocol.game.state.stack for node in world.nodes[:3]] == [1, 1, 1]
    assert outs(world.nodes[2]) == [(3, LEFT)]


def test_a_seat_that_has_halted_stays_halted_through_a_crash():
    world = under_way([PERSON] * 3)
    lose(world, Kind.HALT, [1])
    world.nodes[2].leave()
    world.wait(0.1)
    world.nodes[0].crash(down_for=0.1)
    world.wait(5)
    assert (world.nodes[0].asked, len(sent(world, Kind.HALT, 0))) == (None, 1)


def test_a_version_1_game_keeps_its_own_majority():
    world = under_way([PERSON] * 4, version=1)
    world.nodes[3].crash()
    world.nodes[2].leave()
    drop(world, [0, 1], 3)
    hand_to_bots(world)
    assert world.run(until=lambda: world.is_over([0, 1]))
    report = world.nodes[0].report()
    assert (report.verdict, report.header.version, outs(world.nodes[0])) == (Verdict.VALID, 1, [(2, LEFT), (3, SILENT)])


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("control", ["normal", PERSON])
def test_nobody_is_voted_out_when_the_whole_network_comes_back_one_link_at_a_time(seats, control):
    world = under_way([control] * seats, {"patience": "5"})
    for seat in range(seats):
        world.split([seat], seconds=12 + 0.7 * seat)
        drop(world, [seat], *(set(range(seats)) - {seat}))
    world.wait(17)
    assert not any(sent(world, Kind.HALT, seat) for seat in range(seats))


def test_a_seat_that_leaves_first_gives_the_vote_that_it_asked_for():
    world = under_way([PERSON] * 3)
    world.weather.delay = 0.1
    world.nodes[2].crash()
    drop(world, [1], 2)
    world.wait(5)
    drop(world, [0], 2)
    world.nodes[1].leave()
    assert world.run(5, until=lambda: world.is_over([0]))


@pytest.mark.parametrize("from_a_file", [False, True])
def test_a_seat_that_voted_at_the_last_step_still_learns_the_ending_from_one_that_finished(from_a_file):
    world = small_world("spicy", ["normal"] * 3, {"patience": "5"})
    lose(world, Kind.END, [1])
    finished, waiting = world.nodes[1:]
    assert world.run(until=lambda: world.is_over([1]))
    world.split([1])
    lose(world, Kind.END, [0, 1])
    assert world.run(until=lambda: waiting.judge.position.epoch and sent(world, Kind.END, 2)[1:])
    world.nodes[0].die()
    lose_nothing(world)
    if from_a_file:
        waiting.crash()
        waiting.boot(imported=list(read_records(BytesIO(finished.transcript())))[1:])
    else:
        world.blocked.clear()
    assert world.run(5)
    assert waiting.transcript() == finished.transcript()


def test_a_seat_of_version_1_that_moved_unheard_is_told_that_it_is_out():
    world = under_way([PERSON, "normal", "normal"], version=1)
    cut_off = world.nodes[0]
    world.split([0])
    play(cut_off)
    assert world.run(until=lambda: world.is_over([1, 2]))
    own = list(read_records(BytesIO(cut_off.transcript())))[1:]  # the first release wrote every step at once
    cut_off.crash()
    world.blocked.clear()
    cut_off.boot(own=own)
    world.wait(3)
    assert outs(cut_off) == [(0, SILENT)]


def test_a_seat_that_was_cut_off_gets_time_to_join_the_others_request():
    world = under_way([PERSON, *["normal"] * 4], {"patience": "5"})
    world.nodes[0].crash()
    world.split([4], seconds=4.6)
    assert world.run(until=lambda: world.is_over([1, 2, 3]))
    assert outs(world.nodes[1]) == [(0, SILENT)]


def held_up_by_a_holdout():
    """Seat 0 has gone, three of five ask to drop it, and seat 4 will not. It has 10 + 7 seconds to join them."""
    world = under_way([PERSON] * 5)
    world.nodes[0].crash()
    world.wait(15)  # until it is overdue
    drop(world, [1, 2, 3], 0)
    return world


def test_a_holdouts_time_only_pauses_while_a_requester_is_briefly_unheard():
    world = held_up_by_a_holdout()
    drop(world, [1, 2, 3], 4)
    for _ in range(4):
        world.wait(8)
        world.blocked += (link := [(3, 1), (3, 2), (3, 4)])
        world.wait(4.5)
        for pair in link:
            world.blocked.remove(pair)
    assert outs(world.nodes[1]) == [(0, SILENT), (4, SILENT)]


def test_a_holdout_is_not_overdue_once_the_request_is_withdrawn_and_has_its_whole_time_for_a_later_one():
    world = held_up_by_a_holdout()
    requests = world.nodes[1].machine.drop_requests
    world.wait(20)
    assert 4 in requests.overdue
    drop(world, [3], 0, wanted=False)
    world.wait(2)
    assert 4 not in requests.overdue
    world.wait(8)
    drop(world, [3], 0)
    world.wait(15)
    assert 4 not in requests.overdue


def test_a_holdout_that_comes_back_from_being_cut_off_has_its_whole_time_again():
    world = held_up_by_a_holdout()
    world.wait(10)
    world.split([4], seconds=4.5)
    world.wait(4.5 + 15)
    assert 4 not in world.nodes[1].machine.drop_requests.overdue
