"""Going on without a computer, when nobody cheats."""

import pytest

from p2p.judge.message import Kind
from p2p.judge.verify import Verdict
from p2p.storage.journal import journal_entry
from tests.p2p.simulator.scenes import (
    LEFT,
    PERSON,
    SILENT,
    ballot,
    drop,
    halt,
    hand_to_bots,
    lose,
    lose_nothing,
    outs,
    play,
    restore_backup,
    sent,
    step_away,
    under_way,
)
from tests.p2p.simulator.signatures import request_in
from tests.p2p.simulator.world import Weather, small_world

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("stand_ins")]


def asking(world):
    """The parties whose latest request is against anyone."""
    latest = {party.party: sent(world, Kind.REQUEST, party.party)[-1:] for party in world.parties}
    return [party for party, requests in latest.items() if any(any(request_in(each)) for each in requests)]


def test_the_others_finish_after_a_seat_leaves_and_keep_their_hands():
    world = under_way([PERSON] * 3)
    hand = world.seats[0].asked.view.hand
    world.nodes[1].leave()
    world.wait(0.1)
    assert (outs(world.nodes[2]), world.seats[0].asked.view.hand) == ([(1, LEFT)], hand)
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


@pytest.mark.parametrize(("players", "away"), [(2, [1]), (3, [1, 2]), (5, [1, 2, 3])])
def test_stand_ins_wait_for_a_slow_player(players, away):
    world = under_way([PERSON] * players)
    step_away(world, *away)
    world.wait(60)
    assert (outs(world.nodes[1]), world.seats[1].waiting.drop_requests) == ([], {})


@pytest.mark.parametrize("asker", ["a person", "a person who is away", "an automatic seat"])
def test_a_stand_in_joins_a_vote_that_another_seat_starts(asker):
    world = under_way([PERSON, PERSON, "normal" if asker == "an automatic seat" else PERSON])
    step_away(world, 1)
    if asker == "a person who is away":
        step_away(world, 2)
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
    waiting = world.seats[2].waiting
    assert (waiting.overdue, list(waiting.unreachable), waiting.drop_requests) == ((0,), [3], {3: (1,)})


def test_stand_ins_let_go_of_a_request_that_is_withdrawn():
    world = under_way([PERSON] * 6)
    step_away(world, 1, 2)
    drop(world, [3], 0)
    world.wait(13)
    assert world.seats[4].waiting.drop_requests == {0: (3,)}
    assert asking(world) == [1, 2, 3]
    drop(world, [3], 0, wanted=False)
    world.wait(60)
    assert (outs(world.nodes[4]), world.seats[4].waiting.drop_requests, asking(world)) == ([], {}, [])


def test_no_patience_is_so_short_that_a_slow_link_gets_a_seat_voted_out():
    world = small_world("spicy", ["normal"] * 4, {"patience": "0.1"}, bots=[1])
    world.weather.delay = 0.8
    assert world.run()
    assert not outs(world.nodes[0])


def test_people_must_all_ask_to_drop_a_silent_seat_and_can_take_that_back():
    world = under_way([PERSON] * 3)
    world.nodes[2].crash()
    drop(world, [0], 2)
    world.wait(6)
    assert world.seats[1].waiting.drop_requests == {2: (0,)}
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
    assert (outs(world.nodes[1]), world.seats[1].waiting.drop_requests) == ([], {})
    world.wait(3)
    assert outs(world.nodes[1]) == [(0, SILENT)]


def test_a_seat_heard_only_by_relay_is_not_silent():
    world = under_way([PERSON] * 3, {"patience": "600"})
    world.blocked += [(1, 2), (2, 1)]
    drop(world, [0, 1], 2)
    world.wait(30)
    assert (world.seats[1].waiting.unreachable, world.seats[1].waiting.drop_requests) == ({}, {})


@pytest.mark.parametrize("leavers", [[], [1]], ids=["one of two", "two of four, counting a leaver"])
def test_a_vote_that_cannot_pass_is_not_offered_and_the_missing_seat_is_named(leavers):
    world = under_way([PERSON] * (2 + 2 * len(leavers)), {"patience": "60"})
    last = len(world.nodes) - 1
    world.nodes[last].crash()
    for seat in leavers:
        world.nodes[seat].leave()
    drop(world, [seat for seat in range(last) if seat not in leavers], last)
    world.wait(30)
    waiting = world.seats[0].waiting
    assert (outs(world.nodes[0]), waiting.removable, waiting.needed) == ([], (), (last,))
    world.nodes[last].boot()
    world.wait(5)
    assert (outs(world.nodes[0]), world.seats[0].waiting.needed) == ([(seat, LEFT) for seat in leavers], ())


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
    play(world.seats[0])
    world.nodes[3].leave()
    world.wait(0.5)
    assert not world.seats[1].asked
    lose_nothing(world)
    world.wait(4)
    assert [node.judge.protocol.game.state.stack for node in world.nodes[:3]] == [1, 1, 1]
    assert outs(world.nodes[2]) == [(3, LEFT)]


@pytest.mark.parametrize("seats", [3, 4])
@pytest.mark.parametrize("control", ["normal", PERSON])
def test_nobody_is_voted_out_when_the_whole_network_comes_back_one_link_at_a_time(seats, control):
    world = under_way([control] * seats, {"patience": "5"})
    for seat in range(seats):
        world.split([seat], seconds=12 + 0.7 * seat)
        drop(world, [seat], *(set(range(seats)) - {seat}))
    world.wait(17)
    assert not any(sent(world, Kind.HALT, seat) for seat in range(seats))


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
        waiting.boot(imported=finished.parties[0].records())
    else:
        world.blocked.clear()
    assert world.run(5)
    assert waiting.transcript() == finished.transcript()


def test_a_seat_of_version_1_that_moved_unheard_is_told_that_it_is_out():
    world = under_way([PERSON, "normal", "normal"], version=1)
    cut_off = world.nodes[0]
    world.split([0])
    play(world.seats[0])
    assert world.run(until=lambda: world.is_over([1, 2]))
    own = cut_off.parties[0].records()  # the first release wrote every step at once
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
    silence = world.nodes[1].machine.silence
    world.wait(25)
    assert 4 in silence.overdue
    drop(world, [3], 0, wanted=False)
    world.wait(2)
    assert 4 not in silence.overdue
    world.wait(8)
    drop(world, [3], 0)
    world.wait(20)
    assert 4 not in silence.overdue


def test_a_holdout_that_comes_back_from_being_cut_off_has_its_whole_time_again():
    world = held_up_by_a_holdout()
    world.wait(10)
    world.split([4], seconds=4.5)
    world.wait(4.5 + 20)
    assert 4 not in world.nodes[1].machine.silence.overdue


def test_a_party_that_has_halted_gives_its_vote_before_it_leaves():
    world = under_way([PERSON] * 3)
    world.weather.delay = 0.1
    world.nodes[2].crash()
    drop(world, [0], 2)
    world.wait(5)
    drop(world, [1], 2)
    world.nodes[1].leave()
    assert world.run(5, until=lambda: world.is_over([0]))
    assert outs(world.nodes[0]) == [(2, SILENT), (1, LEFT)]


def halted_against_one_who_is_back():
    """Party 0 halts to drop party 2, on a request that party 1 has just withdrawn. Then party 2 returns."""
    world = under_way([PERSON] * 3)
    world.split([2], seconds=5.5)
    drop(world, [1], 2)
    world.wait(5)
    drop(world, [1], 2, wanted=False)
    drop(world, [0], 2)
    assert sent(world, Kind.HALT, 0)
    return world


def test_a_halt_that_a_voter_declines_binds_nobody_and_the_game_goes_on_with_everyone():
    world = halted_against_one_who_is_back()
    assert not world.seats[0].asked
    world.wait(3)
    assert (len(sent(world, Kind.DECLINE, 1)), sent(world, Kind.VOTE, 0)) == (1, [])
    hand_to_bots(world)
    assert world.run()
    assert not outs(world.nodes[0])


def test_a_halt_and_its_decline_get_through_by_way_of_the_party_that_was_to_go():
    world = halted_against_one_who_is_back()
    world.nodes[1].crash(down_for=3)  # so that the halt is no longer news to party 2
    world.blocked += [(0, 1), (1, 0)]
    assert world.run(15, until=lambda: world.seats[0].asked)


def test_four_honest_computers_finish_once_the_network_is_back_after_two_failed_votes():
    world = under_way([PERSON] * 4, {"patience": "60"}, weather=Weather(delay=0.02))
    world.split([3], seconds=7)
    world.wait(4.5)
    drop(world, [0, 1], 3)
    world.wait(1)
    world.split([2])  # it agrees just after its own Wi-Fi has gone
    drop(world, [2], 3)
    world.wait(2.5)
    drop(world, [0, 1], 3, wanted=False)
    world.wait(15)
    drop(world, [0, 1], 2)
    world.wait(1)
    world.split([3])  # and the same happens to this one
    drop(world, [3], 2)
    world.wait(5)
    assert [len(sent(world, Kind.HALT, party)) for party in range(4)] == [0, 0, 1, 1]
    world.blocked.clear()
    world.split([0, 2], seconds=2)
    drop(world, [0, 1], 2, wanted=False)
    hand_to_bots(world)
    assert world.run(100)
    assert (len({node.transcript() for node in world.nodes}), outs(world.nodes[0])) == (1, [])


def test_a_party_that_has_halted_waits_for_a_fellow_voter_who_may_rely_on_it_and_names_who_is_needed():
    world = halted_against_one_who_is_back()
    world.nodes[1].crash()
    drop(world, [0, 2], 1)
    world.wait(40)
    assert (outs(world.nodes[0]), world.seats[0].waiting.needed) == ([], (1,))
    world.nodes[1].boot()
    assert world.run(10, until=lambda: world.seats[0].asked)


def test_a_party_that_was_late_is_no_longer_overdue_once_it_has_spoken():
    world = small_world("spicy", [PERSON] * 3, {"patience": "5"})
    lose(world, Kind.SHARES, [1, 2])
    world.wait(7)
    assert world.seats[0].waiting.removable == (1, 2)
    lose(world, Kind.SHARES, [2])
    world.wait(2)
    assert world.seats[0].waiting.removable == (2,)


def test_a_party_that_halted_again_for_want_of_a_vote_learns_from_a_file_that_the_others_went_on_without_it():
    world = under_way([PERSON, *["normal"] * 4], {"patience": "5"})
    unlucky = world.nodes[4]
    lose(world, Kind.VOTE, [1], receivers=[4])
    world.nodes[0].crash()
    assert world.run(until=lambda: outs(world.nodes[1]))
    world.split([4])
    assert world.run(until=lambda: world.is_over([1, 2, 3]))
    # What it would have signed if the others had asked to drop the late voter just before they got its vote.
    again = halt(world, 4, unlucky.judge.position, ballot([2, 3, 4], 0, 1))
    restore_backup(unlucky, world.parties[4].disk + journal_entry(again.raw))
    unlucky.boot(imported=world.parties[1].records())
    assert outs(unlucky) == [(0, SILENT), (4, SILENT)]
