import pytest

from engine.ginny_o.scoring import Extension, score
from engine.ginny_o.tiles import penalty
from tests.engine.ginny_o.tables import place, position

HEARTS = "A1 across 7H 8H 9H"


def arithmetic(*plays, row="*", column="", extension=Extension.WHOLE_MELD):
    """Of the last play, on a plain board with this top row, and this first column below it."""
    board = "/".join(letters.ljust(7, ".") for letters in (row, *column.ljust(6, ".")))
    melds = score(position(*plays[:-1], board=board), place(plays[-1]), extension)
    assert all(meld.arithmetic.endswith(f"= {meld.points}") for meld in melds)
    return "; ".join(meld.arithmetic for meld in melds)


def test_centre_gives_no_bonus():
    assert arithmetic(HEARTS) == "7 + 8 + 9 = 24"


def test_yellow_doubles_an_ace_that_is_fifteen_in_a_set():
    assert arithmetic("A1 across AS AH joker=AD", row="Y*") == "15x2 + 15 + 0 = 45"


def test_red_doubles_a_run_whose_high_ace_is_one():
    assert arithmetic(HEARTS, "A5 across QC KC AC", column="...R") == "(10 + 10 + 1) x 2 = 42"


def test_blue_trebles_a_new_meld_with_its_crossed_tile():
    assert arithmetic(HEARTS, "A2 down 7S 7D", column=".B") == "(7 + 7 + 7) x 3 = 63"


def test_blue_trebles_only_the_new_tiles_of_a_lengthened_meld():
    assert arithmetic(HEARTS, "D1 10H", row="*..B") == "24 + 10 x 3 = 54"


def test_earlier_tiles_of_a_lengthened_meld_score_nothing_with_new_tiles():
    assert arithmetic(HEARTS, "D1 10H", row="*..B", extension=Extension.NEW_TILES) == "10 x 3 = 30"


def test_crossed_tile_still_scores_with_new_tiles():
    assert arithmetic(HEARTS, "A2 down 7S 7D", extension=Extension.NEW_TILES) == "7 + 7 + 7 = 21"


def test_low_ace_is_one():
    assert arithmetic("A1 across AS 2S 3S") == "1 + 2 + 3 = 6"


def test_court_tiles_are_ten():
    assert arithmetic("A1 across JS QS KS") == arithmetic("A1 across KS KH KD") == "10 + 10 + 10 = 30"


def test_green_trebles_a_tile():
    assert arithmetic(HEARTS, row="*G") == "7 + 8x3 + 9 = 40"


def test_joker_is_nothing_on_any_square_but_still_takes_a_meld_bonus():
    assert arithmetic("A1 across 7H joker=8H joker=9H", row="*GB") == "(7 + 0x3 + 0) x 3 = 21"


def test_yellow_and_green_apply_before_red_and_blue():
    assert arithmetic(HEARTS, row="*YR") == "(7 + 8x2 + 9) x 2 = 64"


def test_red_and_blue_squares_multiply_together():
    assert arithmetic(HEARTS, row="*RB") == "(7 + 8 + 9) x 6 = 144"


def test_coloured_square_counts_only_in_the_turn_that_covers_it():
    assert arithmetic(HEARTS, "D1 10H", row="*GB") == "24 + 10 = 34"
    assert arithmetic(HEARTS, "C2 down 9S 9D", row="*GB") == "9 + 9 + 9 = 27"


def test_square_counts_in_both_melds_of_its_tile():
    assert arithmetic(HEARTS, "D1 down 10H 10S 10D", row="*..R") == "(10 + 10 + 10) x 2 = 60; 24 + 10 x 2 = 44"


def test_meld_between_two_crossed_tiles_is_new():
    plays = (HEARTS, "A2 down 7S 7D", "C2 down 9S 9D", "B3 8D")
    assert arithmetic(*plays, extension=Extension.NEW_TILES) == "7 + 8 + 9 = 24"


def test_ace_is_valued_by_each_meld_that_holds_it():
    assert arithmetic("A1 across JH QH KH", "D1 down AH AS AD") == "15 + 15 + 15 = 45; 30 + 1 = 31"


@pytest.mark.parametrize(("tile", "cost"), [("2S", 2), ("10H", 10), ("JD", 10), ("KC", 10), ("AS", 15), ("joker", 0)])
def test_tile_left_on_the_rack_costs_its_value(tile, cost):
    assert penalty([tile]) == cost
