from random import Random

import pytest

from engine.ginny_o.notation import parse
from engine.ginny_o.tiles import FACES, JOKER
from engine.text import BadNotation

SPELLINGS = {
    "draw": ["DRAW", "  draw\t", "d", "dr", "Draw.", "dobierz", "ciągnij", "ciągnę", "biorę"],
    "pass": ["Pass", "p", "pas", "pasuję"],
    "discard 7H": [
        "DISCARD 7h",
        "d 7h",
        "disc 7♥",
        "discard 7 ♥️",
        "discard 7-hearts",
        "odrzuć 7 kier",
        "d 7 of hearts",
    ],
    "discard 10D": ["d td", "d 10♦", "wyrzuć 10 karo"],
    "discard AS": ["d as", "discard ace spades", "odrzuć as pik", "odrzuć asa pik", "d A♠"],
    "discard QC": ["odrzuc dama trefl", "odrzuć damę trefl", "d q♣"],
    "discard joker": ["d JOKER", "d jo", "d *", "d ★", "odrzucam joker", "odrzuć dżoker", "odrzuć dżokera"],
    "discard ?": [],
    "exchange ? ?": [],
    "exchange 7H KS": ["exchange KS 7H", "e 7h,ks", "x 7h, ks", "swap 7♥ K♠", "wymieniam 7 kier i król pik", "x 7h-ks"],
    "exchange 7H 8H 9H": ["x 7h-8h-9h", "x 7-h 8-h 9-h", "wymień 7h, 8h oraz 9h"],
    "place G8 across 7H joker=8H 9H": [
        "PLACE g8 ACROSS 7h Joker=8h 9h",
        "  place   G8  across 7H  joker = 8H  9H ",
        "p g8 a 7h j=8h 9h",
        "place G8 across 7H 8H? 9H",
        "place G8 → 7♥ ★8♥ 9♥",
        "place at G8 across 7H *8H 9H",
        "place G8 horizontally 7H joker(8H) 9H",
        "kładę na g8 w prawo 7h ★=8h 9h",
        "play g8 right 7♥ *=8♥ 9♥",
        "połóż g8 poziomo 7 kier dżoker jako 8 kier 9 kier",
        "'place G8 across 7H, joker:8H, 9H'",
    ],
    "place H6 down 7S 7D": [
        "p h6 d 7s 7d",
        "połóż h6 w dół 7s 7d",
        "p h6 ↓ 7s 7d",
        "wyłóż H6 pionowo 7pik 7karo",
        "place\u00a0H06 down 7S 7D",
    ],
    "place J8 across 10H": ["place J8 down 10H", "p j8 10h"],
    "place J8 across AC": ["p j8 ac", "p j8 a ac"],
    "place J8 across JH": ["p j8 w kier"],
    "place J8 across joker=10S": ["p j8 ★T♠"],
    "place J8 across QH": ["p j8 dama kier"],
}


@pytest.mark.parametrize(
    ("typed", "written"), [(typed, written) for written, forms in SPELLINGS.items() for typed in (written, *forms)]
)
def test_move_is_read_as_people_type_it_and_written_one_way(typed, written):
    assert str(parse(typed)) == written


@pytest.mark.parametrize("tile", [*FACES, JOKER])
def test_every_tile_is_read_back(tile):
    assert parse(f"discard {tile}").cards == (tile,)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("", "is not a move"),
        ("dance", "is not a move"),
        ("draw 7H", "is not a move"),
        ("wy 7H", "is not a move"),
        ("discard", "one tile"),
        ("discard 7H 8H", "one tile"),
        ("discard 11H", "'11h' is not a tile"),
        ("discard 7k", "not a tile"),
        ("exchange", "Name the tiles"),
        ("exchange 7h-9h", "'7H-9H' could mean two"),
        ("exchange 2s 7 kier – 10 kier", "'7H-10H' could mean two"),
        ("exchange 7-9h", "not a tile"),
        ("exchange 7h..9h", "not a tile"),
        ("exchange ★8♥", "not a tile"),
        ("place H8 across QH-AH", "could mean two"),
        ("place", "Name a square"),
        ("place H8 across", "Name a square"),
        ("place H0 across 7H", "Name a square"),
        ("place H8 7H 8H 9H", "'across' or 'down'"),
        ("place H8 AC 2C 3C", "'across' or 'down'"),
        ("place H8 across 7H joker 9H", "what the joker stands for"),
        ("place H8 across joker=", "what the joker stands for"),
        ("place H8 across joker=joker", "not a tile"),
        ("place H8 across ? ? ?", "not a tile"),
        ("exchange " + "7H " * 100, "too long"),
    ],
)
def test_misspelt_move_gets_advice(typed, advice):
    with pytest.raises(BadNotation, match=advice):
        parse(typed)


def test_any_jumble_is_a_move_that_reads_back_or_is_refused():
    random, read = Random(0), 0
    pieces = ["h8", "a", "d", "7", "h", "7h", "as", "joker", "j", "=", "-", "?", "♥", "of", "{", "\x00", "z99", "²"]
    for _ in range(5000):
        line = random.choice("pdx") + " " + random.choice([" ", ""]).join(random.choices(pieces, k=random.randrange(6)))
        try:
            move = parse(line)
        except BadNotation as refused:
            assert str(refused)
        else:
            read += 1
            assert parse(str(move)) == move
    assert read > 100
