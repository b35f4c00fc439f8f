from dataclasses import replace

import pytest

from crypto.cards import commit_to_card
from crypto.group import G
from crypto.keys import CardKey
from engine.contract import Priority
from p2p.judge.blame import Cheating, Offence
from p2p.judge.events import Reason
from p2p.judge.keys import SeatKeys, new_seed
from p2p.judge.message import Kind
from p2p.judge.rounds import Task
from p2p.judge.table import Checking, Spoilt, Table
from p2p.judge.verify import Verdict
from tests.p2p import cheats
from tests.p2p.judge.short import at, short_game
from tests.p2p.judge.sitting import transcript_of

CHEAT = 1


def play_until_it_cheats(sitting, cheat):
    table = sitting.table
    if cheat.offence is Offence.OUT_OF_TURN:
        sitting.play(until=lambda table: table.round.ask and CHEAT not in table.round.speakers)
        return sitting.sign(CHEAT, *cheat.speak(table.round, sitting.speaker(CHEAT), table))
    while True:
        seat = table.awaited[0]
        if seat == CHEAT and (speech := cheat.speak(table.round, sitting.speaker(seat), table)):
            return sitting.sign(seat, *speech)
        sitting.accept(sitting.honest(seat))


def found(report):
    return report.verdict, [(each.seat, each.offence, each.step) for each in report.convictions]


@pytest.mark.parametrize("cheat", cheats.CHEATS, ids=lambda cheat: cheat.name)
def test_a_cheat_is_convicted_at_that_message_and_the_game_goes_on(cheat):
    sitting = short_game(cheat.game, options={"open-hands": "yes" if cheat.needs == "open-hands" else "no"})
    table = sitting.table
    if cheat.needs == "rebuild":
        sitting.play(until=at("race")).remove(sitting.leaving(2))
    evidence = [message := play_until_it_cheats(sitting, cheat)]
    if cheat.offence is Offence.DOUBLE_SIGNATURE:
        evidence = sorted((message, sitting.honest(CHEAT)), key=lambda each: each.raw)
    elif cheat.offence is not Offence.OUT_OF_TURN:
        with pytest.raises(Cheating) as caught:
            table.accept(message)
        assert caught.value.offence is cheat.offence
    expected = Verdict.CHEAT, [(CHEAT, cheat.offence, table.steps)]

    if len(evidence) == 1:
        in_its_place = [*sitting.records, *(each.raw for each in table.heard.values()), message.raw]
        assert found(sitting.verify(transcript_of(in_its_place))) == expected
    sitting.remove(sitting.convicted(*evidence))
    report = sitting.play().verify()
    assert found(report) == expected
    assert (report.finished, report.outs[-1].seat, report.outs[-1].reason) == (True, CHEAT, Reason.CONVICTED)
    assert report.winners
    assert CHEAT not in report.winners


def test_every_offence_has_a_cheat():
    assert {cheat.offence for cheat in cheats.CHEATS} == set(Offence)


def refused(sitting, message):
    with pytest.raises(Cheating) as caught:
        sitting.table.accept(message)
    return caught.value.offence


def test_a_committed_key_still_needs_its_proof(monkeypatch):
    """Whoever learnt the others' keys early could commit to one that cancels them, but could not prove it."""
    keys = [SeatKeys(new_seed()) for _ in range(2)]
    keys[1].card = CardKey(5)
    keys[1].card.public = 5 * G - keys[0].card.public
    monkeypatch.setattr("tests.p2p.judge.sitting.SeatKeys", lambda seed: keys.pop(0))
    sitting = short_game("spicy", 2)
    assert refused(sitting, sitting.honest(1)) is Offence.FALSE_KEY


def test_a_commitment_to_another_card_is_caught_when_it_is_opened():
    sitting = short_game("spicy").play(until=at("move", 4))
    me = sitting.speaker(CHEAT)
    *speech, _ = sitting.table.round.write(me)
    sitting.accept(sitting.sign(CHEAT, *speech, commit_to_card(me.context, 99, me.keys.salt(me.context, 0))))
    sitting.play(until=at("show"))
    assert refused(sitting, sitting.honest(CHEAT)) is Offence.FALSE_OPENING


def test_a_salt_has_32_bytes():
    sitting = short_game("spicy").play(until=at("move", 4))
    me = sitting.speaker(CHEAT)
    *speech, commitment = sitting.table.round.write(me)
    index = next(n for n in range(100) if commit_to_card(me.context, n, me.keys.salt(me.context, 0)) == commitment)
    sitting.accept(sitting.sign(CHEAT, *speech, commit_to_card(me.context, index, b"short")))
    _, shares = sitting.play(until=at("show")).honest(CHEAT).body
    assert refused(sitting, sitting.sign(CHEAT, Kind.OPEN, b"short", shares)) is Offence.FALSE_OPENING


def test_a_claim_that_is_quoted_but_taken_back_moves_nothing():
    sitting = short_game("spicy").play(until=at("race"))
    table, state = sitting.table, sitting.table.protocol.game.state
    claim, wait = sitting.sign(0, Kind.CLAIM, bytes([Priority.CHALLENGE])), sitting.sign(0, Kind.WAIT)
    sitting.accept(wait)
    sitting.accept(sitting.sign(2, Kind.YIELD, claim.raw))
    assert (table.protocol.game.state, table.awaited) == (state, (0, 2))
    assert table.convict(sorted((claim, wait), key=lambda each: each.raw)).offence is Offence.DOUBLE_SIGNATURE


@pytest.mark.parametrize("part", ["table", "epoch", "step", "seat", "history"])
def test_a_proof_is_bound_to_its(part):
    sitting = short_game("spicy", 2)
    position, own = sitting.table.position, {"table": sitting.charter.id, "seat": 0}
    other = {"table": bytes(32), "epoch": 1, "step": 1, "seat": 1, "history": bytes(32)}[part]
    if part in own:
        context = position.context(**own | {part: other})
    else:
        context = position._replace(**{part: other}).context(**own)
    speech = sitting.table.round.write(replace(sitting.speaker(0), context=context))
    assert refused(sitting, sitting.sign(0, *speech)) is Offence.FALSE_KEY


def test_a_yield_must_quote_a_sound_claim_of_this_step():
    sitting = short_game("spicy").play(until=at("race"))
    challenge, position = bytes([Priority.CHALLENGE]), sitting.table.position
    for quote in (
        sitting.sign(2, Kind.CLAIM, challenge, position=position._replace(step=0)),
        sitting.sign(2, Kind.CLAIM, challenge, position=position._replace(history=bytes(32))),
        sitting.sign(2, Kind.CLAIM, bytes([Priority.CUT_IN])),
        sitting.sign(1, Kind.CLAIM, challenge),
    ):
        assert refused(sitting, sitting.sign(0, Kind.YIELD, quote.raw)) is Offence.FALSE_CLAIM
    assert refused(sitting, sitting.sign(2, Kind.YIELD, sitting.sign(0, Kind.WAIT).raw)) is Offence.FALSE_CLAIM
    forged = replace(sitting.sign(2, Kind.CLAIM, challenge), signature=bytes(64))
    assert refused(sitting, sitting.sign(0, Kind.YIELD, forged.raw)) is Offence.MALFORMED


@pytest.mark.parametrize(
    ("game", "kind"),
    [("spicy", kind) for kind in ("key", "shuffle", "deal", "move", "race", "show", "sign")] + [("ginny-o", "move")],
)
def test_signed_junk_is_a_verdict_and_never_a_crash(game, kind):
    sitting = short_game(game).play(until=at(kind))
    seat = sitting.table.awaited[-1]
    honest = sitting.honest(seat)
    bodies = [(*honest.body, b""), honest.body[:-1]]
    for place, part in enumerate(honest.body):
        for junk in (b"", bytes(len(part)), b"\xff" * len(part), part[:-1], part + b"\0"):
            if (kind, place, len(junk)) != ("move", 2, 32):  # any hash will do for a commitment, until it is opened
                bodies.append((*honest.body[:place], junk, *honest.body[place + 1 :]))
    for body in bodies:
        assert refused(sitting, sitting.sign(seat, honest.kind, *body))
    sitting.accept(honest)


def test_no_share_is_given_while_a_mix_is_on_trust():
    sitting = short_game("spicy", checking=Checking.BY_SHUFFLE).play(until=at("shuffle"))
    table = sitting.table
    sitting.accept(sitting.sign(0, *cheats.swap_a_card_in_a_mix(table.round, sitting.speaker(0), table)))
    sitting.step()
    with pytest.raises(Spoilt):
        sitting.step()
    assert table.round.task is Task.SHUFFLE


def test_a_false_mix_convicts_its_own_seat_and_not_the_next_mixer():
    sitting = short_game("spicy", checking=Checking.IN_BULK).play(until=at("shuffle"))
    table = sitting.table
    sitting.accept(sitting.sign(0, *cheats.swap_a_card_in_a_mix(table.round, sitting.speaker(0), table)))
    upto = len(sitting.records)
    sitting.step()
    assert found(sitting.verify(transcript_of(sitting.records[:upto]))) == (Verdict.CHEAT, [(0, Offence.FALSE_MIX, 1)])
    assert found(sitting.verify()) == (Verdict.INVALID, [])


def test_a_vote_may_follow_a_false_mix_that_stands_in_its_place():
    sitting = short_game("spicy").play(until=at("shuffle"))
    table = sitting.table
    message = sitting.sign(0, *cheats.swap_a_card_in_a_mix(table.round, sitting.speaker(0), table))
    out = sitting.convicted(message)
    sitting.records[-1] = message.raw
    sitting.remove(out)
    assert found(sitting.play().verify()) == (Verdict.CHEAT, [(0, Offence.FALSE_MIX, 1)])


def test_a_replay_with_keys_finds_a_forged_card_without_a_crash():
    sitting = short_game("spicy").play(until=at("move"))
    table = sitting.table
    message = sitting.sign(CHEAT, *cheats.play_a_card_not_held(table.round, sitting.speaker(CHEAT), table))
    replay = Table(sitting.charter, {CHEAT: sitting.keys[CHEAT].card.secret}, Checking.IN_BULK)
    for each in sitting.messages():
        replay.accept(each)
    with pytest.raises(Spoilt):
        replay.accept(message)
        replay.settle()  # the forgery may be a copy of a card that is held, and then nothing trips earlier
