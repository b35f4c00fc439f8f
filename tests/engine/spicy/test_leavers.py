"""Going on without a seat."""

from random import Random

from engine.contract import Deal, NewDeck, TurnOver
from engine.spicy.events import Began, Raided, Revealed
from tests.engine.spicy.chaos import LosingDealer
from tests.engine.spicy.table import Table, cards, new_game


class LosingTable(Table, LosingDealer):
    def lose(self, seat, during):
        self.leaver_at = lambda step: seat if isinstance(step, during) and seat in self.state.playing else None
        return self


def test_the_turn_skips_a_seat_that_is_out():
    table = Table(None, None, None, None).declare("1-chili")
    table.remove(1)
    assert [table.state.turn, *(table.say(table.state.turn, "pass").state.turn for _ in range(3))] == [2, 3, 0, 2]


def test_a_seat_that_is_out_has_no_moves():
    table = Table(None, None, None).declare("1-chili")
    table.remove(2)
    assert (table.view(2).moves(), list(table.ask.choices)) == ([], [1])


def test_a_leavers_top_card_still_sets_the_declaration_but_cannot_be_challenged():
    table = Table(None, None, None).declare("3-chili")
    table.remove(0)
    assert table.refusal(1, "challenge number") == "There is no card to challenge now."
    assert (table.declarable(), table.state.until_end) == (cards(range(4, 11), "chili"), 41)


def test_a_leavers_last_card_wins_no_trophy_and_play_goes_on():
    table = Table("1-chili", None, None).declare("1-chili")
    table.remove(0)
    assert table.say(1, "pass").state.trophies == (0, 0, 0)


def test_the_others_still_decide_on_a_last_card_when_one_of_them_leaves():
    table = Table("1-chili", None, None).declare("1-chili")
    table.remove(1)
    assert (table.say(2, "wait").state.trophies, table.state.turn) == ((1, 0, 0), 2)


def test_a_leaver_does_not_raid():
    table = Table(None, None, None, variants="spice-raider").declare("1-chili", "4-chili")
    table.remove(1)
    assert (table.declare("5-chili").saw(Raided), table.state.stack) == ([], 3)


def test_a_seat_that_is_out_cannot_win():
    table = Table(None, None, None).put(won=(50, 1, 0))
    table.remove(0)
    assert table.state.winners() == (1,)


def test_the_next_seat_starts_if_the_first_leaves_in_the_shuffle():
    dealer = LosingDealer(new_game(3), Random(1))
    dealer.leaver_at = lambda step: 0 if isinstance(step, NewDeck) else None
    dealer.start()
    assert (dealer.events[-1], dealer.game.state.hands) == (Began(1, ()), (0, 6, 6))


def test_a_challenge_comes_to_nothing_if_the_cards_player_leaves_before_showing_it():
    table = LosingTable(None, None, None).lose(0, TurnOver).declare("1-chili").say(2, "challenge number")
    assert (table.saw(Revealed), table.state.stack, table.state.hands, table.state.turn) == ([], 1, (0, 6, 6), 1)


def test_a_challenge_stands_if_the_challenger_leaves():
    table = LosingTable("1-chili 2-chili", None, None).lose(1, TurnOver).declare("1-chili").say(1, "challenge number")
    assert (table.state.won, table.state.turn, table.state.until_end) == ((1, 0, 0), 2, 41)


def test_a_draw_that_a_leaver_never_got_does_not_bring_worlds_end_nearer():
    table = LosingTable(None, None, None).lose(0, Deal).say(0, "pass")
    assert (table.state.hands, table.state.until_end) == ((0, 6, 6), 41)
