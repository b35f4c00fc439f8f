from itertools import islice
from random import Random

import pytest

from engine.ginny_o.generator import plays
from engine.ginny_o.scoring import Extension, score
from engine.ginny_o.slots import can_play
from engine.ginny_o.tiles import FACES, JOKER, RANK
from tests.engine.ginny_o.slow_plays import slow_plays
from tests.engine.ginny_o.tables import SMALL, position
from tests.soak import how_many

WHOLE = Extension.WHOLE_MELD


def random_board(random):
    width, height = random.randint(5, 8), random.randint(5, 8)
    letters = random.choices(".YGRB", (8, 1, 1, 2, 1), k=width * height)
    letters[random.randrange(len(letters))] = "*"
    return "/".join("".join(letters[at : at + width]) for at in range(0, len(letters), width))


def near_tiles(random):
    """Few ranks, so that a handful of tiles has many plays."""
    low = random.randrange(13)
    return [face for face in FACES if (RANK[face] - low) % 13 < 5] * 2


def random_position(random, tiles, board):
    built = position(board=board)
    for _ in range(random.randrange(14)):
        if found := list(plays(built, random.sample([*tiles, JOKER], 7), WHOLE)):
            built = built.after(random.choice(found).move)
    return built


def assert_generator_is_right(built, rack, extension):
    found = list(plays(built, rack, extension))
    laid = {
        frozenset((square, tile.face, tile.joker) for square, tile in built.laid(move).items()): points
        for points, move in found
    }
    assert laid == slow_plays(built, rack, extension)
    assert len(laid) == len(found)
    assert [play.points for play in found] == sorted(laid.values(), reverse=True)
    assert can_play(built, rack) == bool(found)
    for points, move in found:
        assert sum(meld.points for meld in score(built, move, extension)) == points


@pytest.mark.slow
@pytest.mark.parametrize(
    ("jokers", "others", "count"), [(0, 8, how_many(40, 1000)), (1, 5, how_many(8, 200)), (2, 2, how_many(3, 30))]
)
def test_generator_gives_the_plays_and_points_of_the_slow_enumerator(jokers, others, count):
    for seed in range(count):
        random = Random(f"{jokers} {seed}")
        tiles = near_tiles(random)
        built = random_position(random, tiles, random_board(random))
        assert_generator_is_right(built, random.sample(tiles, others) + [JOKER] * jokers, random.choice([*Extension]))


@pytest.mark.slow
def test_generator_is_right_on_the_default_board():
    for seed in range(how_many(6, 100)):
        random = Random(seed)
        tiles = near_tiles(random)
        assert_generator_is_right(random_position(random, tiles, None), random.sample(tiles, 8), WHOLE)


@pytest.mark.slow
def test_generator_is_right_for_three_jokers():
    built = position("A3 across 7H 8H 9H", "B1 down 8S 8D", board="...../...../..*../...../.....")
    assert_generator_is_right(built, [JOKER] * 3, WHOLE)


def test_generator_is_right_for_the_longest_runs():
    built = position("C8 across 3H 4H 5H 6H 7H 8H 9H 10H JH")
    assert_generator_is_right(built, ["AH", "AH", "2H", "QH", "KH"], WHOLE)


def test_few_tiles_can_play_exactly_when_they_have_a_play():
    answers = set()
    for seed in range(how_many(40, 1000)):
        random = Random(seed)
        tiles = near_tiles(random)
        built, rack = random_position(random, tiles, SMALL), random.sample(tiles, random.randrange(5))
        answers.add(answer := can_play(built, rack))
        assert answer == bool(slow_plays(built, rack, WHOLE))
    assert answers == {True, False}


def test_order_of_the_rack_does_not_change_the_order_of_plays():
    built, rack = position("G8 across 7H 8H 9H"), ["7S", "7D", "6H", "10H", JOKER]
    assert list(plays(built, rack, WHOLE)) == list(plays(built, rack[::-1], WHOLE))


def test_four_jokers_give_their_best_plays_first():
    built, rack = position("G8 across 7H 8H 9H"), ["10H", "JH", "QH", "KH", *[JOKER] * 4]
    points = [play.points for play in islice(plays(built, rack, WHOLE), 2000)]
    assert len(points) == 2000
    assert points == sorted(points, reverse=True)
