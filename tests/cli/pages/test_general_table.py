"""Picking cards, and then a move that uses them, in a game that has no skin."""

from random import Random

import pytest

from cli.pages.general_table import make_offer
from engine.contract import places_of
from engine.games import GAMES, NAMES
from tests.cli.dealt import Dealt, needs_hearts


def labels(offer):
    return [label for _move, label in offer.moves]


@pytest.mark.parametrize("game", NAMES)
def test_any_move_is_offered_once_its_cards_are_picked_and_only_legal_ones_are(game):
    dealt, random, asked = Dealt(game, players=GAMES[game].players[0]), Random(0), 0
    while dealt.dealer.ask and asked < 8:
        if choice := dealt.table.open_choice:
            move = random.choice(choice.view.moves())
            offer = make_offer(dealt.table, places_of(move.cards, make_offer(dealt.table).layout.hand))
            offered = [each for each, _label in offer.moves]
            assert move in offered and set(offered) <= set(choice.view.moves())
            dealt.move(0, str(move))
            asked += 1
        else:
            dealt.move_at_random(random)
    assert asked == 8


@pytest.mark.parametrize("game", NAMES)
def test_any_numbers_will_do_as_picks_and_a_watcher_is_offered_nothing(game):
    table = Dealt(game).table
    assert make_offer(table, [-1, 99, 99]).picked == ()
    watching = make_offer(table.public(), [0])
    assert (list(watching.layout.hand), watching.moves, watching.prompt) == ([], [], "")


@needs_hearts
def test_three_of_seventeen_cards_are_given_and_a_fourth_takes_the_place_of_the_first():
    table = Dealt("hearts").table
    hand = make_offer(table).layout.hand
    assert (len(hand), make_offer(table).prompt) == (17, "Pick three cards to give to Jan.")
    assert make_offer(table, [0, 16]).moves == []
    offer = make_offer(table, [0, 16, 5, 9])
    [(move, _label)] = offer.moves
    assert (offer.picked, set(move.cards)) == ((16, 5, 9), {hand[16], hand[5], hand[9]})


@needs_hearts
def test_only_cards_that_follow_suit_can_be_picked_and_another_says_why():
    dealt = Dealt("hearts").until(lambda table: table.state.trick and table.open_choice)
    hand = make_offer(dealt.table).layout.hand
    clubs = [place for place, card in enumerate(hand) if card.endswith("C")]
    assert clubs and make_offer(dealt.table).usable == set(clubs)
    assert labels(make_offer(dealt.table, clubs[:1])) == [f"Play {hand[clubs[0]]}"]
    refused = make_offer(dealt.table, [hand.index(next(card for card in hand if card.endswith("D")))])
    assert (refused.picked, refused.moves) == ((), [])
    assert "follow" in refused.prompt and refused.prompt != make_offer(dealt.table).prompt
