"""Cheats who try to take a game back, to part the honest parties, or to get one of them voted out."""

from io import BytesIO

import pytest

from engine.ginny_o.events import ShowedRack
from engine.spicy.events import Played, Revealed
from p2p.judge.ballot import Out
from p2p.judge.events import Reason
from p2p.judge.evidence import Offence, is_evidence
from p2p.judge.message import STEP_KINDS, Kind
from p2p.judge.records import read_records
from p2p.judge.verify import Verdict, verify
from p2p.wire.encoding import pack
from tests.p2p.judge.lockstep import transcript_of
from tests.p2p.simulator.scenes import (
    PERSON,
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
    say,
    seen,
    sent,
    twice,
    two_moves,
    under_way,
    votes,
)
from tests.p2p.simulator.stand_ins import proved
from tests.p2p.simulator.tricks import withhold
from tests.p2p.simulator.world import small_world

pytestmark = pytest.mark.usefixtures("stand_ins")
DOUBLE, CONFLICTING = Offence.DOUBLE_SIGNATURE, Offence.CONFLICTING_VOTES


def challenged(world, challenger):
    """Seat 0 lays a card, which is challenged and opened. Returns the position of the race."""
    play(world.seats[0])
    world.wait(0.1)
    race = world.nodes[0].judge.position
    world.seats[challenger].answer("challenge spice")
    assert world.run(5, until=lambda: all(seen(node, Revealed) for node in world.nodes))
    return race


def test_nothing_is_shown_or_said_at_a_step_until_every_seat_has_acknowledged_it():
    world = under_way([PERSON] * 3)
    lose(world, Kind.ACK, [2])
    play(world.seats[0])
    world.wait(3)
    assert (seen(world.nodes[1], Played), world.seats[1].asked, world.seats[1].waiting.awaited) == ([], None, (2,))
    lose_nothing(world)
    world.wait(1.1)
    assert seen(world.nodes[1], Played)
    assert world.seats[1].asked


def test_a_cheat_cannot_frame_the_speaker_by_withholding_its_acknowledgement_from_it():
    world = under_way([PERSON, "normal", "normal"], {"patience": "5"}, cheats=[0])
    world.nodes[0].machine.script = dict.fromkeys(range(999), ((withhold, [1]),))
    hand_to_bots(world)
    assert world.run()
    assert not outs(world.nodes[2])


def test_a_cheat_that_will_not_join_the_majoritys_request_goes_out_too():
    world = under_way([PERSON, PERSON, *["normal"] * 3])
    world.nodes[0].crash()
    assert world.run(until=lambda: world.is_over([2, 3, 4]))
    assert outs(world.nodes[2]) == [(0, Reason.SILENT), (1, Reason.SILENT)]


@pytest.mark.parametrize("back", [1, 5])
def test_a_winner_that_leaves_at_the_last_signature_is_not_taken_back_to_a_loss(back):
    world = small_world("spicy", ["normal"] * 2)
    lose(world, Kind.END, [1])
    assert world.run(until=lambda: sent(world, Kind.END, 0))
    winner, result = world.nodes[0], world.nodes[0].judge.protocol.result
    world.nodes[1].crash()
    winner.leave()
    left = Out(0, Reason.LEFT, sent(world, Kind.LEAVE, 0)[0].raw)
    hand(winner, *votes(world, winner.chain.positions[-1 - back], ballot([1], left)))
    assert (winner.judge.protocol.result, outs(winner)) == (result, [])


def test_a_backdated_ballot_convicts_its_voters_and_undoes_nothing():
    world = under_way([PERSON] * 3)
    race = challenged(world, 1)
    for node in world.nodes[1:]:
        node.crash()
    hand(world.nodes[0], *votes(world, race, ballot([1, 2], 0)))
    world.wait(0.1)
    report = world.nodes[0].report()
    assert convicted(world.nodes[0]) == {1: CONFLICTING, 2: CONFLICTING}
    assert (report.finished, report.winners, report.steps > race.step + 2) == (True, (0,), True)


@pytest.mark.parametrize("kind", sorted(set(Kind) - STEP_KINDS))
def test_a_message_outside_the_steps_wrapped_as_evidence_hides_no_double_signature(kind):
    world = under_way([PERSON, "normal", "normal"])
    for node, move in zip(world.nodes[1:], two_moves(world, 0), strict=True):
        hand(node, pack([say(world, 0, move.position, kind, b"").raw]), move)
    assert world.run()
    assert [(convicted(node), outs(node)) for node in world.nodes[1:]] == [({0: DOUBLE}, [(0, Reason.CONVICTED)])] * 2
    assert not seen(world.nodes[1], Played) or seen(world.nodes[1], Played)[0].seat != 0


def test_two_of_five_cannot_undo_a_challenge_once_the_card_is_shown():
    world = under_way([PERSON] * 5)
    race = challenged(world, 3)
    for node in world.nodes[3:]:
        node.crash()
    back = ballot([0, 1, 2, 3], 4, reason=Reason.CONVICTED)
    for node in world.nodes[:3]:
        hand(node, twice(world, 4, race), halt(world, 3, race, back), votes(world, race, back)[3])
    hand_to_bots(world)
    assert world.run()
    for node in world.nodes[:3]:
        assert any(block[0].kind is Kind.OPEN and block[0].epoch == 0 for block in node.chain.blocks)


def test_two_of_four_cannot_reopen_a_game_whose_result_the_honest_seats_have_signed():
    world = small_world("ginny-o", ["scripted"] * 4, {"first": "P0", "patience": "10"})
    lose(world, Kind.END, [2, 3])
    assert world.run(until=lambda: sent(world, Kind.END, 0) and sent(world, Kind.END, 1))
    scores, racks = world.nodes[0].judge.protocol.result.scores, world.nodes[0].chain.positions[-2]
    back = ballot([0, 1, 2], 3, reason=Reason.CONVICTED)
    for cheat in world.nodes[2:]:
        cheat.crash()
    lose_nothing(world)
    for node in world.nodes[:2]:
        hand(node, twice(world, 3, racks), halt(world, 2, racks, back))
    world.wait(1)
    for node in world.nodes[:2]:
        assert (node.judge.protocol.result.scores, len(seen(node, ShowedRack))) == (scores, 4)
        assert [each.position > racks for each in sent(world, Kind.HALT, node.computer)] == [True]


@pytest.mark.parametrize("offence", [DOUBLE, Offence.MALFORMED])
def test_a_cheat_that_goes_out_for_another_reason_is_in_the_transcript_and_cannot_be_cut_out(offence):
    world = under_way([PERSON, "normal", "normal"])
    honest, position = world.nodes[1], world.nodes[1].judge.position
    world.nodes[0].crash()
    hand(honest, leave(world, 0, position))
    assert world.run(until=lambda: outs(honest))
    hand(honest, twice(world, 0, position) if offence is DOUBLE else pack([say(world, 0, position, Kind.WAIT).raw]))
    assert world.run()
    assert (outs(honest), convicted(honest), convicted(world.nodes[2])) == ([(0, Reason.LEFT)], *[{0: offence}] * 2)
    cut = transcript_of(record for record in read_records(BytesIO(honest.transcript())) if not is_evidence(record))
    assert verify(BytesIO(cut), {"spicy": world.rules}).verdict is Verdict.INVALID


@pytest.mark.parametrize("back", [0, 1])
def test_a_majority_cannot_wipe_the_evidence_against_it_by_voting_the_witness_out(back):
    world = under_way([PERSON] * 3)
    witness, [move, _] = world.nodes[2], two_moves(world, 0)
    world.nodes[1].crash()
    hand(witness, move)
    hand(witness, say(world, 1, witness.judge.position, Kind.MOVE, b"nonsense"))
    hand(witness, *votes(world, witness.chain.positions[-1 - back], ballot([0, 1], 2)))
    assert 1 in convicted(witness)


def test_evidence_that_comes_after_the_end_still_takes_the_win_from_the_cheat():
    world = small_world("spicy", ["normal"] * 2, seed=1)
    assert world.run()
    [winner] = world.nodes[0].report().winners
    honest = world.nodes[1 - winner]
    hand(honest, twice(world, winner, honest.chain.positions[3]))
    assert (honest.report().verdict, honest.report().winners) == (Verdict.CHEAT, (honest.computer,))


def test_a_convicted_seat_cannot_fill_the_journal_while_its_ballot_waits():
    world = under_way([PERSON] * 3)
    honest = world.nodes[2]
    world.nodes[0].crash(), world.nodes[1].crash()
    position, sizes = honest.judge.position, []
    for number in range(50):
        junk = say(world, 0, position, Kind.MOVE, b"junk %d" % number)
        hand(honest, junk, pack([junk.raw]), halt(world, 0, position, ballot([0, 2], 1), number))
        world.wait(0.05)
        sizes.append(len(honest.parties[0].disk))
    assert sizes[3] == sizes[-1]


def test_a_wrapped_acknowledgement_does_not_make_a_seat_deaf_to_evidence_at_a_ballots_position():
    world = under_way([PERSON] * 4, cheats=[0])
    position = world.nodes[0].judge.position
    world.nodes[3].leave()
    world.wait(1)
    hand(world.nodes[1], pack([say(world, 0, position, Kind.ACK).raw]))
    hand(world.nodes[2], pack([say(world, 0, position, Kind.WAIT).raw]))
    world.wait(2)
    assert convicted(world.nodes[1]) == {0: Offence.MALFORMED}


def test_a_ballot_with_no_majority_costs_no_replay(monkeypatch):
    world = under_way([PERSON] * 3)
    honest, position = world.nodes[1], world.nodes[1].judge.position
    lose(world, Kind.ACK, [2])
    play(world.seats[0])
    world.wait(0.1)
    monkeypatch.setattr(honest.chain, "_replay", lambda height: pytest.fail("replayed"))
    hand(honest, *votes(world, position, ballot([2], 0, 1)))
    assert not outs(honest)


def test_a_claim_that_is_quoted_only_inside_a_transcript_convicts_the_seat_that_waited():
    world = under_way([PERSON] * 3)
    play(world.seats[0])
    world.wait(0.1)
    honest, race = world.nodes[0], world.nodes[0].judge.position
    quote = say(world, 2, race, Kind.CLAIM, b"\3\2")
    for message in (say(world, 2, race, Kind.WAIT), say(world, 1, race, Kind.YIELD, quote.raw)):
        honest.machine.take_packet(message.raw, None, world.now)  # as from a transcript
    honest.run()
    assert convicted(honest) == {2: DOUBLE}


def test_a_party_that_has_halted_takes_no_false_mix_on_trust():
    world = small_world("spicy", [PERSON] * 4)
    lose(world, Kind.MIX, [0])
    world.wait(0.1)
    world.nodes[0].crash()
    honest, start = world.nodes[2], world.nodes[2].judge.position
    hand(honest, left := leave(world, 1, start))
    assert sent(world, Kind.HALT, 2)
    order = bytes(range(len(honest.judge.protocol.game.deck)))
    false = say(world, 0, start, Kind.MIX, proved(b"another context", order))
    hand(honest, false, halt(world, 0, start.after_step([false]), ballot([0, 2, 3], Out(1, Reason.LEFT, left.raw))))
    assert convicted(honest)[0] is Offence.FALSE_MIX


def after_a_card_of_seat_0(computers, *, withheld=()):
    """Returns the world, and the position before that card. The `withheld` acknowledgements of it have not come."""
    world = under_way([PERSON] * computers)
    before = world.nodes[0].judge.position
    lose(world, Kind.ACK, withheld)
    play(world.seats[0])
    world.wait(0.1)
    return world, before


def test_a_made_up_fork_does_not_cut_off_a_step_that_we_know_to_be_acknowledged():
    world, before = after_a_card_of_seat_0(4)
    for cheat in world.nodes[:2]:
        cheat.crash()
    for node in world.nodes[2:]:
        hand(node, twice(world, 0, before), halt(world, 1, before, ballot([1, 2, 3], 0, reason=Reason.CONVICTED)))
    world.wait(3)
    assert [each.position for each in sent(world, Kind.DECLINE, 2) + sent(world, Kind.DECLINE, 3)][:1] == [before]
    assert (sent(world, Kind.VOTE, 2), world.seats[2].waiting.awaited) == ([], (1,))


def test_a_party_that_believed_a_made_up_fork_learns_better_from_the_acknowledgements():
    world, before = after_a_card_of_seat_0(5, withheld=[0])
    honest, withheld = world.nodes[2:], sent(world, Kind.ACK, 0)[-1]
    world.nodes[0].crash(), world.nodes[1].crash()
    lie = twice(world, 0, before), halt(world, 1, before, ballot([1, 2, 3, 4], 0, reason=Reason.CONVICTED))
    hand(honest[0], *lie)
    for node in honest[1:]:
        hand(node, withheld, *lie)
    assert [sent(world, Kind.HALT, node.computer)[0].position == before for node in honest] == [True, False, False]
    lose_nothing(world)
    hand_to_bots(world)
    assert world.run(60, until=lambda: world.is_over([2, 3, 4]))
    assert [seen(node, Played)[0].seat for node in honest] == [0, 0, 0]


def test_one_cheat_cannot_cut_off_a_step_that_it_acknowledged_only_to_a_party_that_then_leaves():
    world, before = after_a_card_of_seat_0(4, withheld=[0])
    world.nodes[0].crash()
    hand(world.nodes[3], sent(world, Kind.ACK, 0)[-1])
    assert seen(world.nodes[3], Played)
    world.nodes[3].leave()
    for node in world.nodes[1:3]:
        hand(node, twice(world, 0, before))
    world.wait(5)
    assert outs(world.nodes[1]) == [(0, Reason.CONVICTED), (3, Reason.LEFT)]
    assert [event.seat for event in seen(world.nodes[1], Played)] == [0]


def test_a_party_acknowledges_nothing_while_a_convict_is_in():
    world = under_way([PERSON] * 4)
    honest, position, [move, _] = world.nodes[1], world.nodes[1].judge.position, two_moves(world, 0)
    world.nodes[2].crash(), world.nodes[3].crash()
    hand(honest, twice(world, 0, position._replace(step=999)))
    against, acks = ballot([1, 2, 3], 0, reason=Reason.CONVICTED), sent(world, Kind.ACK, 1)
    hand(honest, decline(world, 2, position, against), move)
    assert (honest.judge.position.step, sent(world, Kind.ACK, 1)) == (position.step + 1, acks)


@pytest.mark.parametrize("parties", [4, 5])
def test_the_request_of_a_party_that_has_left_holds_nobody_at_a_fork(parties):
    world = under_way([PERSON] * parties, cheats=[1])
    leaver, honest = world.nodes[2], world.nodes[3:]
    world.nodes[1].machine.unsigned |= set(Kind)
    one, other = two_moves(world, 0)
    lose(world, Kind.MOVE, [0])
    hand(leaver, other)
    for node in honest:
        hand(node, one)
    drop(world, [2], 0)
    world.wait(5)
    assert sent(world, Kind.REQUEST, 2)

    # Party 1 is convicted only above the fork, so a ballot at the fork would need its vote.
    world.nodes[1].crash()
    for node in honest:
        hand(node, say(world, 1, node.judge.position, Kind.MOVE, b"junk"))
    leaver.leave()
    world.wait(0.01)
    leaver.die()
    lose_nothing(world)
    for node in honest:
        hand(node, other)
    assert world.run(30, until=lambda: all(outs(node) for node in honest))
    assert outs(honest[0]) == [(0, Reason.CONVICTED), (1, Reason.CONVICTED), (2, Reason.LEFT)]


def test_a_party_that_is_out_cannot_send_one_voter_back_to_a_made_up_fork():
    world = under_way([PERSON] * 6)
    world.nodes[2].leave()
    world.wait(2)
    honest = world.nodes[3:]
    one, other = two_moves(world, 0)
    world.nodes[1].crash()
    for node in honest:
        hand(node, one)
    end = honest[0].judge.position
    world.deliver(2, 3, halt(world, 2, end._replace(history=bytes(32)), ballot([2, 3], 0)).raw)
    for node in honest:
        hand(node, say(world, 1, end, Kind.ACK), say(world, 1, end, Kind.MOVE, b"junk"), other)
    assert [each.position for each in sent(world, Kind.HALT, 3) if each.epoch == end.epoch] == [end]
    assert world.run(10, until=lambda: all(len(outs(node)) == 3 for node in honest))


def test_a_voter_that_forgets_a_void_halt_at_a_fork_is_shown_it_again():
    world = under_way([PERSON] * 5, cheats=[1])
    world.nodes[1].machine.unsigned |= set(Kind) - {Kind.ACK}
    one, other = two_moves(world, 0)
    for node in world.nodes[1:]:
        hand(node, one)
    world.wait(0.5)
    end = world.nodes[3].judge.position
    hand(world.nodes[3], halt(world, 1, end._replace(history=bytes(32)), ballot([1, 2], 0)), other)
    for party in (3, 2, 4):  # the leave does not fit at the fork, so nobody can halt there again just yet
        hand(world.nodes[party], leave(world, 1, end))
    world.later(3, lambda: world.nodes[4].crash(down_for=1))
    hand_to_bots(world)
    assert world.run(60, until=lambda: all(outs(node) for node in world.nodes[2:]))
    assert [seat for seat, _ in outs(world.nodes[4])] == [0, 1]
