import pytest

from crypto.cards import card_point
from p2p.judge.events import Rebuilt
from p2p.judge.judge import Checking
from p2p.judge.rounds import Task
from p2p.judge.verify import Verdict
from tests.p2p.judge.lockstep import silent
from tests.p2p.judge.short import at, short_game

STEPS = [
    *(("spicy", kind, 1) for kind in ("key", "deal", "show", "sign")),
    *(("spicy", kind, 2) for kind in ("shuffle", "deal", "race", "move")),
    ("spicy", "move", 5),  # the challenge itself
    *(("ginny-o", kind, 1) for kind in ("put-back", "show")),
    ("ginny-o", "move", 2),  # after a draw
    ("ginny-o", "shuffle", 5),  # of the box, with a returned tile
    ("ginny-o", "deal", 4),  # after an exchange
]
REBUILD_STEPS = [("rebuild mix", 2), ("rebuild share", 1), ("rebuild mix", 5), ("blinding", 2), ("rebuild share", 2)]


def every_card(lockstep):
    """Opened with the keys of the seats that remain, and no others."""
    dealer, secrets = lockstep.judge.protocol.dealer, [keys.card.secret for keys in lockstep.keys]
    joint = sum(secrets[seat] for seat in lockstep.judge.seats)
    return [
        *(card.peek(joint) for card in dealer.pile),
        *(card.peek(secrets[seat]) for card, seat in dealer.hidden()),
        *map(card_point, dealer.face_up),
    ]


def assert_every_card_exists_once(lockstep):
    deck = map(card_point, range(len(lockstep.judge.protocol.game.deck)))
    assert sorted(map(bytes, every_card(lockstep))) == sorted(map(bytes, deck))


def remove_in_mid_step(lockstep, out):
    for seat in lockstep.judge.awaited[:-1]:
        lockstep.accept(lockstep.honest(seat))
    lockstep.remove(out)


def finish(lockstep, gone):
    judge, dealer = lockstep.judge, lockstep.judge.protocol.dealer
    if judge.round.task is Task.REBUILD:
        hands, hidden = dict(dealer.known), dealer.hidden()
        lockstep.play(until=lambda judge: judge.round.task is not Task.REBUILD)
        assert_every_card_exists_once(lockstep)
        assert (dealer.known, dealer.hidden()) == (hands, hidden)
    signing = judge.round.task is Task.SIGN
    lockstep.play()
    report = lockstep.verify()
    assert (report.verdict, [out.seat for out in report.outs]) == (Verdict.VALID, gone)
    if not signing:
        assert_every_card_exists_once(lockstep)
        assert not set(report.winners) & set(gone)


@pytest.mark.parametrize("seat", range(3))
@pytest.mark.parametrize(("game", "kind", "nth"), STEPS)
def test_any_seat_can_go_out_at_any_step(game, kind, nth, seat):
    lockstep = short_game(game, checking=Checking.BY_SHUFFLE).play(until=at(kind, nth))
    remove_in_mid_step(lockstep, silent(seat))
    finish(lockstep, [seat])


@pytest.mark.parametrize("seat", range(3))
@pytest.mark.parametrize(("kind", "nth"), REBUILD_STEPS)
def test_any_seat_can_go_out_in_a_rebuild(kind, nth, seat):
    lockstep = short_game("spicy", 4, checking=Checking.BY_SHUFFLE).play(until=at("race", 2))
    lockstep.remove(lockstep.leaving(3))
    remove_in_mid_step(lockstep.play(until=at(kind, nth)), silent(seat))
    finish(lockstep, [3, seat])


@pytest.mark.parametrize("seat", range(3))
def test_a_seat_can_go_out_in_the_draw_for_first(seat):
    lockstep = short_game("ginny-o", options={"first": ""}, checking=Checking.BY_SHUFFLE).play(until=at("show"))
    remove_in_mid_step(lockstep, lockstep.leaving(seat))
    finish(lockstep, [seat])


def test_two_seats_can_go_out_on_one_ballot():
    lockstep = short_game("spicy", 5, checking=Checking.BY_SHUFFLE).play(until=at("race", 2))
    lockstep.remove(lockstep.leaving(0), silent(2))
    finish(lockstep, [0, 2])


def test_face_up_cards_stay_out_of_the_new_pile():
    lockstep = short_game("spicy", options={"worlds-end": "4"}).play(until=at("show")).play(until=at("move"))
    lockstep.remove(silent(0))
    assert lockstep.judge.protocol.dealer.face_up
    finish(lockstep, [0])


def test_the_new_pile_gains_the_leavers_cards():
    lockstep = short_game("ginny-o").play(until=at("move"))
    before = len(lockstep.judge.protocol.dealer.pile)
    lockstep.remove(silent(1))
    moments = lockstep.play(until=at("move")).judge.protocol.moments
    assert moments[-1].event == Rebuilt(before + 7)


@pytest.mark.parametrize("kind", ["key", "shuffle", "deal", "move"])
def test_the_last_seat_left_wins(kind):
    lockstep = short_game("spicy", 2).play(until=at(kind))
    lockstep.remove(lockstep.leaving(1))
    report = lockstep.play().verify()
    assert (report.verdict, report.winners) == (Verdict.VALID, (0,))
