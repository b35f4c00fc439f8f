from dataclasses import replace

import pytest

from crypto.cards import commit_to_card
from crypto.group import G
from crypto.keys import CardKey
from engine.contract import Priority
from p2p.judge.events import Reason
from p2p.judge.evidence import Cheating, Offence
from p2p.judge.judge import BatchFailed, Checking, Judge
from p2p.judge.keys import SeatKeys, new_seed
from p2p.judge.message import Kind
from p2p.judge.rounds import Task
from p2p.judge.verify import Verdict
from tests.p2p import cheats
from tests.p2p.judge.lockstep import transcript_of
from tests.p2p.judge.short import at, short_game

CHEAT = 1


def play_until_it_cheats(lockstep, cheat):
    judge = lockstep.judge
    if cheat.offence is Offence.OUT_OF_TURN:
        lockstep.play(until=lambda judge: judge.round.ask and CHEAT not in judge.round.speakers)
        return lockstep.sign(CHEAT, *cheat.speak(judge.round, lockstep.speaker(CHEAT), judge))
    while True:
        seat = judge.awaited[0]
        if seat == CHEAT and (content := cheat.speak(judge.round, lockstep.speaker(seat), judge)):
            return lockstep.sign(seat, *content)
        lockstep.accept(lockstep.honest(seat))


def found(report):
    return report.verdict, [(each.seat, each.offence, each.step) for each in report.convictions]


@pytest.mark.parametrize("cheat", cheats.CHEATS, ids=lambda cheat: cheat.name)
def test_a_cheat_is_convicted_at_that_message_and_the_game_goes_on(cheat):
    lockstep = short_game(cheat.game, options={"open-hands": "yes" if cheat.needs == "open-hands" else "no"})
    judge = lockstep.judge
    if cheat.needs == "rebuild":
        lockstep.play(until=at("race")).remove(lockstep.leaving(2))
    evidence = [message := play_until_it_cheats(lockstep, cheat)]
    if cheat.offence is Offence.DOUBLE_SIGNATURE:
        evidence = sorted((message, lockstep.honest(CHEAT)), key=lambda each: each.raw)
    elif cheat.offence is not Offence.OUT_OF_TURN:
        with pytest.raises(Cheating) as caught:
            judge.accept(message)
        assert caught.value.offence is cheat.offence
    expected = Verdict.CHEAT, [(CHEAT, cheat.offence, judge.steps)]

    if len(evidence) == 1:
        in_its_place = [*lockstep.records, *(each.raw for each in judge.heard.values()), message.raw]
        assert found(lockstep.verify(transcript_of(in_its_place))) == expected
    lockstep.remove(lockstep.convicted(*evidence))
    report = lockstep.play().verify()
    assert found(report) == expected
    assert (report.finished, report.outs[-1].seat, report.outs[-1].reason) == (True, CHEAT, Reason.CONVICTED)
    assert report.winners
    assert CHEAT not in report.winners


def test_every_offence_has_a_cheat():
    assert {cheat.offence for cheat in cheats.CHEATS} == set(Offence) - {Offence.CONFLICTING_VOTES}  # see test_votes


def refused(lockstep, message):
    with pytest.raises(Cheating) as caught:
        lockstep.judge.accept(message)
    return caught.value.offence


def test_a_committed_key_still_needs_its_proof(monkeypatch):
    """Whoever learnt the others' keys early could commit to one that cancels them, but could not prove it."""
    keys = [SeatKeys(new_seed()) for _ in range(2)]
    keys[1].card = CardKey(5)
    keys[1].card.public = 5 * G - keys[0].card.public
    monkeypatch.setattr("tests.p2p.judge.lockstep.SeatKeys", lambda seed: keys.pop(0))
    lockstep = short_game("spicy", 2)
    assert refused(lockstep, lockstep.honest(1)) is Offence.FALSE_KEY


def test_a_commitment_to_another_card_is_caught_when_it_is_opened():
    lockstep = short_game("spicy").play(until=at("move", 4))
    me = lockstep.speaker(CHEAT)
    *content, _ = lockstep.judge.round.write(me)
    lockstep.accept(lockstep.sign(CHEAT, *content, commit_to_card(me.context, 99, me.keys.salt(me.context, 0))))
    lockstep.play(until=at("show"))
    assert refused(lockstep, lockstep.honest(CHEAT)) is Offence.FALSE_OPENING


def test_a_salt_has_32_bytes():
    lockstep = short_game("spicy").play(until=at("move", 4))
    me = lockstep.speaker(CHEAT)
    *content, commitment = lockstep.judge.round.write(me)
    index = next(n for n in range(100) if commit_to_card(me.context, n, me.keys.salt(me.context, 0)) == commitment)
    lockstep.accept(lockstep.sign(CHEAT, *content, commit_to_card(me.context, index, b"short")))
    _, shares = lockstep.play(until=at("show")).honest(CHEAT).body
    assert refused(lockstep, lockstep.sign(CHEAT, Kind.OPEN, b"short", shares)) is Offence.FALSE_OPENING


def test_a_claim_that_is_quoted_but_taken_back_moves_nothing():
    lockstep = short_game("spicy").play(until=at("race"))
    judge, state = lockstep.judge, lockstep.judge.protocol.game.state
    claim, wait = lockstep.sign(0, Kind.CLAIM, bytes([Priority.CHALLENGE])), lockstep.sign(0, Kind.WAIT)
    lockstep.accept(wait)
    lockstep.accept(lockstep.sign(2, Kind.YIELD, claim.raw))
    assert (judge.protocol.game.state, judge.awaited) == (state, (0, 2))
    assert judge.find_conviction(sorted((claim, wait), key=lambda each: each.raw)).offence is Offence.DOUBLE_SIGNATURE


@pytest.mark.parametrize("part", ["table", "epoch", "step", "seat", "history"])
def test_a_proof_is_bound_to_its(part):
    lockstep = short_game("spicy", 2)
    position, own = lockstep.judge.position, {"table": lockstep.header.id, "seat": 0}
    other = {"table": bytes(32), "epoch": 1, "step": 1, "seat": 1, "history": bytes(32)}[part]
    if part in own:
        context = position.context(**own | {part: other})
    else:
        context = position._replace(**{part: other}).context(**own)
    content = lockstep.judge.round.write(replace(lockstep.speaker(0), context=context))
    assert refused(lockstep, lockstep.sign(0, *content)) is Offence.FALSE_KEY


def test_a_yield_must_quote_a_sound_claim_of_this_step():
    lockstep = short_game("spicy").play(until=at("race"))
    challenge, position = bytes([Priority.CHALLENGE]), lockstep.judge.position
    for quote in (
        lockstep.sign(2, Kind.CLAIM, challenge, position=position._replace(step=0)),
        lockstep.sign(2, Kind.CLAIM, challenge, position=position._replace(history=bytes(32))),
        lockstep.sign(2, Kind.CLAIM, bytes([Priority.CUT_IN])),
        lockstep.sign(1, Kind.CLAIM, challenge),
    ):
        assert refused(lockstep, lockstep.sign(0, Kind.YIELD, quote.raw)) is Offence.FALSE_CLAIM
    assert refused(lockstep, lockstep.sign(2, Kind.YIELD, lockstep.sign(0, Kind.WAIT).raw)) is Offence.FALSE_CLAIM
    forged = replace(lockstep.sign(2, Kind.CLAIM, challenge), signature=bytes(64))
    assert refused(lockstep, lockstep.sign(0, Kind.YIELD, forged.raw)) is Offence.MALFORMED


@pytest.mark.parametrize(
    ("game", "kind"),
    [("spicy", kind) for kind in ("key", "shuffle", "deal", "move", "race", "show", "sign")] + [("ginny-o", "move")],
)
def test_signed_junk_is_a_verdict_and_never_a_crash(game, kind):
    lockstep = short_game(game).play(until=at(kind))
    seat = lockstep.judge.awaited[-1]
    honest = lockstep.honest(seat)
    bodies = [(*honest.body, b""), honest.body[:-1]]
    for place, part in enumerate(honest.body):
        for junk in (b"", bytes(len(part)), b"\xff" * len(part), part[:-1], part + b"\0"):
            # Any hash will do for a commitment until it is opened, and an `end` may name any seat, if evidence follows.
            if (kind, place, len(junk)) != ("move", 2, 32) and (kind, place) != ("sign", 1):
                bodies.append((*honest.body[:place], junk, *honest.body[place + 1 :]))
    for body in bodies:
        assert refused(lockstep, lockstep.sign(seat, honest.kind, *body))
    lockstep.accept(honest)


def test_no_share_is_given_while_a_mix_is_on_trust():
    lockstep = short_game("spicy", checking=Checking.BY_SHUFFLE).play(until=at("shuffle"))
    judge = lockstep.judge
    lockstep.accept(lockstep.sign(0, *cheats.swap_a_card_in_a_mix(judge.round, lockstep.speaker(0), judge)))
    lockstep.step()
    with pytest.raises(BatchFailed):
        lockstep.step()
    assert judge.round.task is Task.SHUFFLE


def test_a_false_mix_convicts_its_own_seat_and_not_the_next_mixer():
    lockstep = short_game("spicy", checking=Checking.IN_BULK).play(until=at("shuffle"))
    judge = lockstep.judge
    lockstep.accept(lockstep.sign(0, *cheats.swap_a_card_in_a_mix(judge.round, lockstep.speaker(0), judge)))
    upto = len(lockstep.records)
    lockstep.step()
    assert found(lockstep.verify(transcript_of(lockstep.records[:upto]))) == (
        Verdict.CHEAT,
        [(0, Offence.FALSE_MIX, 1)],
    )
    assert found(lockstep.verify()) == (Verdict.INVALID, [])


def test_a_vote_may_follow_a_false_mix_that_stands_in_its_place():
    lockstep = short_game("spicy").play(until=at("shuffle"))
    judge = lockstep.judge
    message = lockstep.sign(0, *cheats.swap_a_card_in_a_mix(judge.round, lockstep.speaker(0), judge))
    out = lockstep.convicted(message)
    lockstep.records[-1] = message.raw
    lockstep.remove(out)
    assert found(lockstep.play().verify()) == (Verdict.CHEAT, [(0, Offence.FALSE_MIX, 1)])


def test_a_replay_with_keys_finds_a_forged_card_without_a_crash():
    lockstep = short_game("spicy").play(until=at("move"))
    judge = lockstep.judge
    message = lockstep.sign(CHEAT, *cheats.play_a_card_not_held(judge.round, lockstep.speaker(CHEAT), judge))
    replay = Judge(lockstep.header, {CHEAT: lockstep.keys[CHEAT].card.secret}, Checking.IN_BULK)
    for each in lockstep.messages():
        replay.accept(each)
    with pytest.raises(BatchFailed):
        replay.accept(message)
        replay.check_deferred()  # the forgery may be a copy of a card that is held, and then nothing trips earlier
