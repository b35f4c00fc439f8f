from itertools import product

import pytest

from engine.ginny_o.board import Square
from engine.ginny_o.melds import MELDS
from engine.ginny_o.tiles import FACES, Tile
from engine.text import IllegalMove
from tests.engine.ginny_o.slow_plays import is_meld
from tests.engine.ginny_o.tables import place, position

HEARTS = "G8 across 7H 8H 9H"
TWO_STARTS = "*....../......./......./...R.../R.....R"


def melds(*plays, board=None):
    """Those of the last play."""
    lines = position(*plays[:-1], board=board).melds(place(plays[-1]))
    return [" ".join(map(str, line.values())) for line in lines]


def refusal(*plays, board=None):
    before = position(*plays[:-1], board=board)
    with pytest.raises(IllegalMove) as refused:
        before.melds(place(plays[-1]))
    return str(refused.value)


@pytest.mark.parametrize("tiles", ["7H 7S 7D", "AC AH AD AS"])
def test_set_is_three_or_four_of_a_rank(tiles):
    assert melds(f"H8 across {tiles}") == [tiles]


@pytest.mark.parametrize("tiles", ["7H 7S 7H", "7H 7S 7D 7C joker=7H"])
def test_set_has_no_suit_twice(tiles):
    assert "all of different suits" in refusal(f"H8 across {tiles}")


@pytest.mark.parametrize("tiles", ["AS 2S 3S", "QS KS AS"])
def test_ace_is_low_or_high(tiles):
    assert melds(f"H8 across {tiles}") == [tiles]


@pytest.mark.parametrize("tiles", ["KS AS 2S", "3S 2S AS KS"])
def test_no_run_goes_round_the_corner(tiles):
    assert "round the corner" in refusal(f"H8 across {tiles}")


def test_run_is_of_one_suit():
    assert refusal("H8 down 7H 8S 9H").startswith("H8-H10 would be 7H 8S 9H, which is no meld: a set is of one rank")


@pytest.mark.parametrize("tiles", ["7H 9H 8H", "7H 8H 10H", "7H 8H 7H", "KH 5H 2H"])
def test_run_is_in_rank_order(tiles):
    assert "rank order" in refusal(f"H8 across {tiles}")


@pytest.mark.parametrize(("direction", "tiles"), list(product(["across", "down"], ["7H 8H 9H", "9H 8H 7H"])))
def test_run_reads_in_either_direction(direction, tiles):
    assert melds(f"H8 {direction} {tiles}") == [tiles]


def test_run_is_at_most_thirteen_tiles_long():
    longest = "A8 across AH 2H 3H 4H 5H 6H 7H 8H 9H 10H JH QH KH"
    assert "at most 13" in refusal(longest, "N8 joker=AH")


def test_any_three_tiles_are_listed_as_a_meld_exactly_when_they_are_one():
    assert {faces for faces in product(FACES, repeat=3) if is_meld(faces)} == {m for m in MELDS if len(m) == 3}


def test_two_tiles_are_no_meld():
    assert refusal("H8 down 7H 8H") == "H8-H9 would be two tiles, which is no meld."


def test_tile_may_not_stand_alone():
    assert refusal("H8 7H") == "H8 would be a tile alone, which is no meld."
    assert "alone" in refusal(HEARTS, "C3 7S")


def test_first_play_covers_the_centre():
    assert refusal("A1 across 7H 8H 9H") == "The first play must cover the centre, H8."


def test_first_play_may_not_use_another_red_square():
    assert "centre" in refusal("C3 across 7H 8H 9H")


def test_play_adds_to_a_meld_at_either_end():
    assert melds(HEARTS, "F8 6H") == ["6H 7H 8H 9H"]
    assert melds(HEARTS, "J8 10H") == ["7H 8H 9H 10H"]


def test_play_adds_to_a_meld_at_both_ends_and_skips_its_tiles():
    assert melds(HEARTS, "F8 across 6H 10H JH") == ["6H 7H 8H 9H 10H JH"]


def test_new_meld_crosses_a_tile():
    assert melds(HEARTS, "G7 down 7S 7D") == ["7S 7H 7D"]


def test_play_makes_a_meld_and_lengthens_another():
    assert melds(HEARTS, "J8 down 10H 10S 10D") == ["10H 10S 10D", "7H 8H 9H 10H"]


def test_every_line_that_a_play_touches_must_be_a_meld():
    assert refusal(HEARTS, "G9 across 7S 8S 9S") == "G8-G9 would be two tiles, which is no meld."
    assert refusal(HEARTS, "J8 down JH JS JD").startswith("G8-J8 would be 7H 8H 9H JH")


def test_play_that_touches_no_tile_covers_a_red_square():
    assert melds(HEARTS, "A3 across 2S 3S 4S") == ["2S 3S 4S"]
    assert refusal(HEARTS, "A1 across 2S 3S 4S") == "A1-C1 touches no tile, so it must cover a free red square."


def test_play_on_a_free_red_square_begins_a_group():
    groups = position(HEARTS, "A3 across 2S 3S 4S", "J8 10H").groups
    assert (groups[Square(7, 7)], groups[Square(2, 2)], groups[Square(7, 9)]) == (0, 1, 0)


def test_red_square_under_a_touching_play_begins_no_group():
    built = position("A1 across 7H 8H 9H", "A2 down 7S 7D", board="*..../R..../...../...../.....")
    assert set(built.groups.values()) == {0}


def test_groups_may_never_join():
    plays = ("A1 down 7H 8H 9H", "A5 across JH JS JD", "A4 10H")
    assert refusal(*plays, board=TWO_STARTS) == "A4 would join groups that began on different red squares."


def test_corners_of_groups_may_touch():
    built = position("A1 down 7H 8H 9H", "B4 across 2S 3S 4S", board=TWO_STARTS)
    assert set(built.groups.values()) == {0, 1}


def test_two_melds_of_one_group_may_be_joined():
    plays = (HEARTS, "G9 down 7S 7D", "I9 down 9S 9D")
    assert melds(*plays, "H9 down 8S 8D") == ["8H 8S 8D", "7S 8S 9S", "7D 8D 9D"]


def test_meld_may_hold_any_number_of_jokers():
    assert melds("H8 across joker=7H joker=8H joker=9H") == ["joker=7H joker=8H joker=9H"]


def test_joker_may_copy_a_tile_on_the_board():
    assert melds(HEARTS, "G6 down joker=9H joker=8H") == ["joker=9H joker=8H 7H"]


def test_joker_keeps_its_name():
    assert "no meld" in refusal("G8 across joker=7H joker=7S 7D", "J8 7H")
    assert "taken" in refusal("G8 across 7H joker=8H 9H", "H8 8H")


@pytest.mark.parametrize("play", ["N3 across 2S 3S 4S", "C14 down 2S 3S 4S", "Z99 2S"])
def test_play_stays_on_the_board(play):
    assert refusal(HEARTS, play) == "That goes off the board, which runs from A1 to O15."


def test_tiles_laid_by_hand_spell_a_move():
    laid = {Square(8, 6): Tile("7D"), Square(6, 6): Tile("7S", joker=True)}
    assert str(position(HEARTS).spell(laid)) == "place G7 down joker=7S 7D"


@pytest.mark.parametrize(
    ("squares", "reason"),
    [
        ([(0, 0), (1, 1)], "one row or one column"),
        ([(0, 0), (0, 2)], "B1 is empty"),
        ([(7, 7)], "H8 is taken"),
        ([(15, 0)], "off the board"),
        ([], "at least one"),
    ],
)
def test_tiles_of_a_play_lie_on_free_squares_in_one_line_with_no_gap(squares, reason):
    with pytest.raises(IllegalMove, match=reason):
        position(HEARTS).spell({Square(*square): Tile("2S") for square in squares})
