"""Cheats among the voters, who try to save a request up, to hold a vote up, or to part the honest parties."""

from io import BytesIO

import pytest

from p2p.judge.ballot import Out
from p2p.judge.compare import compare
from p2p.judge.evidence import Offence, is_evidence
from p2p.judge.message import Kind
from p2p.judge.verify import TranscriptReader, Verdict
from p2p.wire.encoding import Malformed
from tests.p2p.simulator import tricks
from tests.p2p.simulator.scenes import (
    CONVICTED,
    LEFT,
    PERSON,
    SILENT,
    ballot,
    convicted,
    decline,
    drop,
    halt,
    hand,
    hand_to_bots,
    leave,
    lose,
    lose_nothing,
    outs,
    play,
    request,
    say,
    sent,
    twice,
    two_moves,
    under_way,
    votes,
)

pytestmark = pytest.mark.usefixtures("stand_ins")
CONFLICTING = Offence.CONFLICTING_VOTES


def answers(world, party):
    return [kind for kind in (Kind.HALT, Kind.DECLINE, Kind.VOTE) for _ in sent(world, kind, party)]


@pytest.mark.parametrize("withdrawn", [True, False], ids=["by its player", "since the party came back"])
def test_a_withdrawn_request_cannot_put_out_a_party_that_came_back_and_challenged(withdrawn):
    world = under_way([PERSON] * 3, {"patience": "60"})
    cheat, asker, _ = world.nodes
    play(world.seats[0])
    world.wait(0.1)
    world.split([2], seconds=5)
    drop(world, [1], 2)
    world.wait(4.5)
    [kept] = sent(world, Kind.REQUEST, 1)
    drop(world, [1], 2, wanted=not withdrawn)
    world.wait(20)
    lose(world, Kind.ACK, [0])  # the cheat looks at what comes before it acknowledges
    world.seats[2].answer("challenge spice")
    world.wait(0.5)
    cheat.crash()
    lose_nothing(world)
    against = ballot([0, 1], 2)
    for position in (asker.judge.position, kept.position):
        hand(asker, kept, request(world, 0, position, parties=[2]), halt(world, 0, position, against))
    hand(asker, votes(world, asker.judge.position, against)[0])
    world.wait(2.1)
    assert answers(world, 1) == [Kind.DECLINE] * 2


@pytest.mark.parametrize(("asking", "answer"), [([0], Kind.DECLINE), ([2], Kind.DECLINE), ([0, 2], Kind.HALT)])
def test_a_halt_is_followed_only_if_we_ask_for_it_and_no_voter_refuses(asking, answer):
    world = under_way([PERSON] * 4, cheats=[1])
    world.nodes[1].machine.unsigned = {Kind.DECLINE}
    lose(world, Kind.HALT, [1], receivers=[2])
    world.nodes[3].crash()
    drop(world, asking, 3)
    world.wait(8)
    hand(world.nodes[0], halt(world, 1, world.nodes[0].judge.position, ballot([0, 1, 2], 3)))
    world.wait(2.1)
    assert answers(world, 0)[:1] == [answer]


def test_a_ballot_that_calls_a_leaver_silent_is_declined():
    world = under_way([PERSON] * 3)
    honest, position = world.nodes[0], world.nodes[0].judge.position
    world.nodes[1].crash(), world.nodes[2].crash()
    hand(honest, leave(world, 2, position), false := halt(world, 1, position, ballot([0, 1], 2)))
    world.wait(2.1)
    assert [each.body for each in sent(world, Kind.DECLINE, 0)] == [false.body]
    assert not sent(world, Kind.VOTE, 0)


def halted_with_a_cheat(computers, **more):
    """The last party is cut off, and all the others have halted, except the cheat, party 0.

    Returns the world, the position and the ballot.
    """
    world, last = under_way([PERSON] * computers, cheats=[0], **more), computers - 1
    world.nodes[0].machine.unsigned = {Kind.HALT, Kind.DECLINE, Kind.VOTE}
    world.split([last], seconds=5.5)
    drop(world, range(last), last)
    world.wait(5)
    assert all(sent(world, Kind.HALT, party) for party in range(1, last))
    return world, world.nodes[1].judge.position, ballot(range(last), last)


def test_a_halt_that_was_declined_cannot_be_saved_up_for_when_the_table_has_moved_on():
    world, position, against = halted_with_a_cheat(3)
    world.wait(2)
    hand(world.nodes[1], decline(world, 0, position, against))
    hand(world.nodes[0], decline(world, 0, position, against))
    play(world.seats[0])
    world.wait(0.1)
    hand(world.nodes[1], halt(world, 0, position, against), votes(world, position, against)[0])
    hand_to_bots(world)
    assert world.run(until=lambda: world.is_over([1, 2]))
    assert (convicted(world.nodes[1]), outs(world.nodes[1])) == ({0: CONFLICTING}, [(0, CONVICTED)])


@pytest.mark.parametrize(("version", "reason"), [(3, CONVICTED), (2, SILENT)])
def test_a_voter_that_halts_for_one_party_and_declines_for_the_others_goes_out_and_they_stay_together(version, reason):
    world, position, against = halted_with_a_cheat(5, version=version)
    hand(world.nodes[1], halt(world, 0, position, against))
    for node in world.nodes[2:4]:
        hand(node, decline(world, 0, position, against))
    assert [len(sent(world, Kind.VOTE, party)) for party in (1, 2, 3)] == [1, 0, 0]
    world.wait(10)
    assert [outs(node) for node in world.nodes[1:4]] == [[(0, reason), (4, SILENT)]] * 3


def test_a_second_cheats_vote_does_not_revive_a_declined_attempt_once_the_table_has_moved_on():
    world, position, against = halted_with_a_cheat(5)
    world.wait(2)
    for node in world.nodes[:4]:
        hand(node, decline(world, 0, position, against))
    play(world.seats[0])
    world.wait(0.1)
    world.nodes[0].crash()
    hand(world.nodes[2], halt(world, 0, position, against))
    world.deliver_quietly(1, 2, votes(world, position, against)[1].raw)
    assert 4 in world.nodes[2].machine.attempts.staying


def test_a_party_that_is_reminded_of_its_vote_never_plays_on_with_one_that_it_voted_out():
    world = under_way([PERSON] * 3)
    honest, position, against = world.nodes[0], world.nodes[0].judge.position, ballot([0, 1], 2)
    forgotten = halt(world, 0, position, against), votes(world, position, against)[0]
    hand(honest, *forgotten, decline(world, 1, position, against))
    assert not world.seats[0].asked


def test_an_attempt_is_void_when_a_voter_is_convicted_later_in_the_chain():
    world = under_way([PERSON] * 3)
    honest, [move, _] = world.nodes[1], two_moves(world, 0)
    world.nodes[2].leave()
    world.wait(0.1)
    hand(honest, move)
    hand(honest, say(world, 0, honest.judge.position, Kind.WAIT))
    assert world.run(10, until=lambda: world.is_over([1]))
    assert outs(honest) == [(0, CONVICTED), (2, LEFT)]


def test_a_voter_that_is_convicted_only_on_the_branch_that_a_ballot_cuts_off_can_still_vote_for_it():
    world = under_way([PERSON] * 5)
    before, [move, _] = world.nodes[0].judge.position, two_moves(world, 0)
    world.nodes[1].crash()
    against = ballot([1, 2, 3, 4], 0, reason=CONVICTED)
    false = say(world, 1, before.after_step([move]), Kind.MOVE, b"nonsense")
    for node in world.nodes[2:]:
        hand(node, move)
        hand(node, twice(world, 0, before), halt(world, 1, before, against))
        hand(node, false)
    world.wait(0.1)
    hand(world.nodes[2], votes(world, before, against)[0])
    assert outs(world.nodes[2]) == [(0, CONVICTED)]


def test_a_request_that_has_just_changed_does_not_make_an_honest_voter_decline():
    world = under_way([PERSON] * 4)
    position = world.nodes[0].judge.position
    world.nodes[3].crash()
    world.nodes[1].machine.voting.next_message = lambda now: None
    drop(world, [0, 2], 3)
    world.wait(8)
    hand(world.nodes[2], request(world, 1, position, number=101))
    hand(world.nodes[0], request(world, 1, position, parties=[3]))
    world.wait(0.1)
    assert answers(world, 2) == [Kind.HALT]


def test_a_party_whose_leave_fits_no_chain_is_overdue_when_it_keeps_a_ballot_from_passing():
    world = under_way(["normal"] * 5, {"patience": "5"})
    nowhere = world.nodes[0].judge.position._replace(step=999)
    for node in world.nodes[:3]:
        hand(node, leave(world, 3, nowhere))
    world.nodes[4].leave()
    assert world.run(25, until=lambda: outs(world.nodes[0]))
    assert outs(world.nodes[0]) == [(3, SILENT), (4, LEFT)]


@pytest.mark.parametrize(
    ("trick", "victims"),
    [
        (tricks.withhold_every_request, [2, 3, 4]),
        (tricks.withhold_every_halt, [2, 3, 4]),
        (tricks.withhold_every_vote, [2, 3, 4]),
        (tricks.decline_everything, [2]),
        (tricks.flip_its_request, [2]),
        (tricks.flood_attempts, [2, 3, 4]),
        (tricks.leave_nowhere_and_play_on, [2, 3, 4]),
    ],
)
def test_a_voter_that_holds_a_vote_up_stops_no_honest_majority_and_costs_it_no_member(trick, victims):
    world = under_way([PERSON, *["normal"] * 4], {"patience": "5"}, cheats=[1])
    cheat = world.nodes[1].machine
    trick(cheat, say(world, 1, cheat.judge.position, Kind.ACK), victims)
    world.nodes[0].crash()
    assert world.run(60, until=lambda: world.is_over([2, 3, 4]))
    assert {2, 3, 4} <= set(world.nodes[2].judge.parties)
    assert len({node.transcript() for node in world.nodes[2:]}) == 1


def test_a_request_for_an_earlier_position_does_not_stall_the_majority():
    world = under_way([PERSON, *["normal"] * 4], cheats=[1])
    world.nodes[1].machine.unsigned = {Kind.REQUEST}
    world.nodes[0].crash()
    for node in world.nodes[2:]:
        hand(node, request(world, 1, node.chain.positions[0], parties=[0]))
    assert world.run(100, until=lambda: world.is_over([2, 3, 4]))
    assert outs(world.nodes[2]) == [(0, SILENT), (1, SILENT)]


@pytest.mark.parametrize(("size", "most"), [(0, 18), (60_000, 2)])
def test_a_flood_of_attempts_is_answered_at_a_bounded_rate(size, most):
    world = under_way([PERSON] * 3)
    honest, position = world.nodes[1], world.nodes[1].judge.position
    against = ballot([1, 2], Out(0, LEFT, bytes(size)))
    for second in range(10):
        hand(honest, *(halt(world, 2, position, against, 20 * second + each) for each in range(20)))
        world.wait(1)
    assert most // 2 <= len(sent(world, Kind.DECLINE, 1)) <= most


def test_a_voter_that_comes_back_declines_several_open_attempts_at_once():
    world = under_way([PERSON] * 4, cheats=[3])
    world.nodes[3].machine.unsigned |= {Kind.HALT, Kind.DECLINE}
    halted, position = world.nodes[2], world.nodes[2].judge.position
    world.nodes[0].crash()
    world.wait(5)
    drop(world, [1, 2], 0)
    world.wait(0.1)
    world.split([1], seconds=3)
    hand(halted, *(halt(world, 3, position, ballot([1, 2, 3], 0), number) for number in range(8)))
    drop(world, [1], 0, wanted=False)
    world.wait(3)
    assert len(sent(world, Kind.HALT, 2)) == 8
    assert world.run(4, until=lambda: not halted.machine.voting.has_stopped)


def test_a_party_that_was_dropped_together_with_the_cheat_whose_branch_it_is_on_abandons_the_game():
    world = under_way([PERSON] * 5)
    one, other = two_moves(world, 0)
    world.split([4], seconds=10)
    for node in world.nodes[1:4]:
        hand(node, one)
    hand(world.nodes[4], other)
    drop(world, [1, 2, 3], 0, 4)
    assert world.run(30, until=lambda: world.is_over([4]))
    assert (world.nodes[4].report().abandoned, convicted(world.nodes[4])) == (True, {0: Offence.DOUBLE_SIGNATURE})
    assert world.nodes[1].machine.is_playing


def test_a_ballot_with_no_majority_makes_nobody_abandon_the_game():
    world = under_way([PERSON] * 4, cheats=[0, 1])
    position = world.nodes[2].judge.position
    for node in world.nodes[:2]:
        node.machine.unsigned = {Kind.HALT, Kind.DECLINE, Kind.VOTE}
    hand(world.nodes[2], *votes(world, position._replace(epoch=99), ballot([0, 1])), twice(world, 0, position))
    world.wait(10)
    assert not sent(world, Kind.ABANDON, 2)


def test_a_voter_that_names_two_positions_is_outvoted_and_the_honest_parties_go_on_together():
    world = under_way([PERSON] * 5)
    world.nodes[2].crash()
    world.nodes[3].leave()
    world.wait(0.1)
    [own], positions = sent(world, Kind.HALT, 0), world.nodes[0].chain.positions
    left = ballot([0, 1, 2, 4], Out(3, LEFT, sent(world, Kind.LEAVE, 3)[0].raw))
    for node, position in zip(world.nodes, (own.position, positions[-2]), strict=False):
        hand(node, halt(world, 2, position, left), votes(world, position, left)[2])
    hand_to_bots(world)
    assert world.run(until=lambda: world.is_over([0, 1, 4]))
    assert world.nodes[0].transcript() == world.nodes[1].transcript()


def two_faced_among_three(*, with_votes):
    """Parties 1 and 2 cannot hear each other, and party 0 sides with each against the other."""
    world = under_way([PERSON] * 3, cheats=[0])
    cheat = world.nodes[0].machine
    cheat.unsigned = {Kind.REQUEST, Kind.HALT, Kind.DECLINE, Kind.VOTE}
    cheat.edits.append(lambda each, receiver: each if each.party == 0 else None)
    world.blocked += [(1, 2), (2, 1)]
    drop(world, [1], 2), drop(world, [2], 1)
    world.wait(5)
    world.nodes[0].crash()
    for node, other in ((world.nodes[1], 2), (world.nodes[2], 1)):
        position, against = node.judge.position, ballot([0, node.computer], other)
        hand(node, halt(world, 0, position, against))
        if with_votes:
            hand(node, votes(world, position, against)[0])
    world.blocked.clear()
    return world


def test_a_two_faced_voter_among_three_is_convicted_by_both_and_gains_nothing():
    world = two_faced_among_three(with_votes=True)
    assert world.run(30)
    for node in world.nodes[1:]:
        report = node.report()
        assert (report.verdict, convicted(node), report.winners) == (Verdict.CHEAT, {0: CONFLICTING}, (node.computer,))


def test_a_voter_among_three_that_halts_with_each_and_never_votes_can_only_stall_the_table():
    world = two_faced_among_three(with_votes=False)
    assert not world.run(20)
    for seat in world.seats[1:]:
        assert (seat.party.report().verdict, seat.waiting.needed) == (Verdict.UNFINISHED, (0,))


def test_the_files_of_two_parties_that_never_meet_again_name_the_two_faced_voter():
    world = two_faced_among_three(with_votes=True)
    files = [BytesIO(node.transcript()) for node in world.nodes[1:]]
    assert compare(*files, {"spicy": world.rules}).cheats == (0,)


def test_a_party_that_was_away_learns_that_the_game_was_abandoned_and_nobody_wins_it():
    world, position, against = halted_with_a_cheat(3)
    world.nodes[0].crash(), world.nodes[2].crash()
    hand(world.nodes[1], halt(world, 0, position, against))
    hand(world.nodes[1], twice(world, 0, position))
    assert world.run(10)
    world.nodes[2].boot()
    assert world.run(20, until=lambda: world.is_over([2]))
    for node in world.nodes[1:]:
        report = node.report()
        assert (report.abandoned, report.winners, report.played_out) == (True, (), False)
        assert (len(report.scores), report.on_the_word_of) == (3, (node.computer,))


def test_the_leaves_of_honest_parties_that_held_evidence_make_no_valid_win_for_the_convict():
    world = under_way([PERSON] * 3)
    position = world.nodes[1].judge.position
    world.nodes[0].crash()
    for seat in world.seats[1:]:
        seat.local.leaving = True
        hand(seat.node, twice(world, 0, position))
    leaves = [Out(party, LEFT, sent(world, Kind.LEAVE, party)[0].raw) for party in (1, 2)]
    reader = TranscriptReader(world.header)
    for record in world.parties[1].records():
        if not is_evidence(record):
            reader.take(record)
    with pytest.raises(Malformed):
        reader.take(votes(world, position, ballot([0], *leaves))[0].raw)


def test_a_party_that_has_halted_with_us_is_not_overdue_once_it_is_back_although_we_halted_again_without_it():
    world = under_way([PERSON] * 5, {"first": "P1"})
    lose(world, Kind.HALT, [0])
    world.nodes[4].leave()
    assert world.run(30, until=lambda: sent(world, Kind.HALT, 1) and sent(world, Kind.HALT, 3))
    world.wait(0.5)
    world.split([1], seconds=17)
    world.wait(5)
    drop(world, [0, 2, 3], 1)
    world.wait(11)
    watcher = world.nodes[3].machine
    assert watcher.attempts.staying == {0, 2, 3}
    world.wait(20)
    assert watcher.silence.overdue - {4} == {0}
