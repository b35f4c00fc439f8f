import pytest

from crypto.cards import card_point
from p2p.judge.events import Rebuilt
from p2p.judge.rounds import Task
from p2p.judge.table import Checking
from p2p.judge.verify import Verdict
from tests.p2p.judge.short import at, short_game
from tests.p2p.judge.sitting import silent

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


def every_card(sitting):
    """Opened with the keys of the seats that remain, and no others."""
    dealer, secrets = sitting.table.protocol.dealer, [keys.card.secret for keys in sitting.keys]
    joint = sum(secrets[seat] for seat in sitting.table.seats)
    return [
        *(card.peek(joint) for card in dealer.pile),
        *(card.peek(secrets[seat]) for card, seat in dealer.hidden()),
        *map(card_point, dealer.face_up),
    ]


def assert_every_card_exists_once(sitting):
    deck = map(card_point, range(len(sitting.table.protocol.game.deck)))
    assert sorted(map(bytes, every_card(sitting))) == sorted(map(bytes, deck))


def remove_in_mid_step(sitting, out):
    for seat in sitting.table.awaited[:-1]:
        sitting.accept(sitting.honest(seat))
    sitting.remove(out)


def finish(sitting, gone):
    table, dealer = sitting.table, sitting.table.protocol.dealer
    if table.round.task is Task.REBUILD:
        hands, hidden = dict(dealer.known), dealer.hidden()
        sitting.play(until=lambda table: table.round.task is not Task.REBUILD)
        assert_every_card_exists_once(sitting)
        assert (dealer.known, dealer.hidden()) == (hands, hidden)
    signing = table.round.task is Task.SIGN
    sitting.play()
    report = sitting.verify()
    assert (report.verdict, [out.seat for out in report.outs]) == (Verdict.VALID, gone)
    if not signing:
        assert_every_card_exists_once(sitting)
        assert not set(report.winners) & set(gone)


@pytest.mark.parametrize("seat", range(3))
@pytest.mark.parametrize(("game", "kind", "nth"), STEPS)
def test_any_seat_can_go_out_at_any_step(game, kind, nth, seat):
    sitting = short_game(game, checking=Checking.BY_SHUFFLE).play(until=at(kind, nth))
    remove_in_mid_step(sitting, silent(seat))
    finish(sitting, [seat])


@pytest.mark.parametrize("seat", range(3))
@pytest.mark.parametrize(("kind", "nth"), REBUILD_STEPS)
def test_any_seat_can_go_out_in_a_rebuild(kind, nth, seat):
    sitting = short_game("spicy", 4, checking=Checking.BY_SHUFFLE).play(until=at("race", 2))
    sitting.remove(sitting.leaving(3))
    remove_in_mid_step(sitting.play(until=at(kind, nth)), silent(seat))
    finish(sitting, [3, seat])


@pytest.mark.parametrize("seat", range(3))
def test_a_seat_can_go_out_in_the_draw_for_first(seat):
    sitting = short_game("ginny-o", options={"first": ""}, checking=Checking.BY_SHUFFLE).play(until=at("show"))
    remove_in_mid_step(sitting, sitting.leaving(seat))
    finish(sitting, [seat])


def test_two_seats_can_go_out_on_one_ballot():
    sitting = short_game("spicy", 4, checking=Checking.BY_SHUFFLE).play(until=at("race", 2))
    sitting.remove(sitting.leaving(0), silent(2))
    finish(sitting, [0, 2])


def test_face_up_cards_stay_out_of_the_new_pile():
    sitting = short_game("spicy", options={"worlds-end": "4"}).play(until=at("show")).play(until=at("move"))
    sitting.remove(silent(0))
    assert sitting.table.protocol.dealer.face_up
    finish(sitting, [0])


def test_the_new_pile_gains_the_leavers_cards():
    sitting = short_game("ginny-o").play(until=at("move"))
    before = len(sitting.table.protocol.dealer.pile)
    sitting.remove(silent(1))
    moments = sitting.play(until=at("move")).table.protocol.moments
    assert moments[-1].event == Rebuilt(before + 7)


@pytest.mark.parametrize("kind", ["key", "shuffle", "deal", "move"])
def test_the_last_seat_left_wins(kind):
    sitting = short_game("spicy", 2).play(until=at(kind))
    sitting.remove(sitting.leaving(1))
    report = sitting.play().verify()
    assert (report.verdict, report.winners) == (Verdict.VALID, (0,))
