"""Moves as people type them."""

from random import Random

import pytest

from engine.spicy.notation import parse
from engine.text import BadNotation

SPELLINGS = {
    "play 7-wasabi as 5-chili": [
        "p 7w 5c",
        "p 7w-5c",
        "  PLAY   7-Wasabi  AS 5-Chilli ",
        "play 7 wasabi as 5 chili",
        "pl 7was, 5ch.",
        "'play 7–wasabi as 5_chili'",
        "play\t7-wasabi as 5-chili\r\n",
        "zagraj 7 wasabi jako 5 chili",
    ],
    "play 10-pepper as 10-pepper": ["play 10-pepper", "p 10p", "graj 10-pieprz", "gram 10 pieprz", "kładę 10p"],
    "play wild-number as 1-wasabi": ["p wn 1w", "p wild number 1 w", "p wildnumber 1w", "graj dzika liczba jako 1w"],
    "play wild-spice as 1-chili": ["p ws 1c", "p w-s as 1c", "p WildSpice 1c", "zagraj dzika-przyprawa jako 1-chili"],
    "play 2-pepper as 5-chili with 9-chili wild-spice": ["p 2p 5c with 9c, ws", "zagraj 2p jako 5c z 9c i ws"],
    "play ? as 5-chili with ? ?": [],
    "copy 7-wasabi": ["c 7w", "Copy 7 wasabi", "kopiuj 7w", "k 7w", "kopiuję 7w"],
    "copy wild-number": ["c wn"],
    "copy 5-chili with 1-pepper": ["c 5c with 1p"],
    "copy ?": [],
    "challenge number": ["c n", "ch num", "Challenge Number!", "sprawdzam liczbę", "sprawdź numer"],
    "challenge spice": ["c s", "chal spice", "SPRAWDŹ PRZYPRAWĘ"],
    "challenge": ["c", "C", "ch", "sprawdzam!"],
    "pass": ["p", "Pass.", "pas", "pasuj", "pasuję"],
    "wait": ["w", "cz", "czekaj", "odpuść", "czekam", "odpuszczam"],
}


@pytest.mark.parametrize("written", SPELLINGS)
def test_every_spelling_gives_the_one_written_form(written):
    spellings = [written, *SPELLINGS[written]]
    assert {typed: str(parse(typed)) for typed in spellings} == dict.fromkeys(spellings, written)


def test_the_public_form_of_a_move_hides_its_cards():
    assert str(parse("p 2p 5c with 9c ws").public()) == "play ? as 5-chili with ? ?"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("", "is not a move. Try"),
        ("dance", "'dance' is not a move"),
        ("pass 7w", "is not a move"),
        ("wait for me", "is not a move"),
        ("play", "Name a card and what you declare"),
        ("play 7w as", "Name a card and what you declare"),
        ("play as 5c", "Name a card and what you declare"),
        ("play as 5c 7w", "Name a card and what you declare"),
        ("play 5c 7w as", "Name a card and what you declare"),
        ("play 2p as 5c with 7c-9c", "'7c-9c' could mean two"),
        ("copy 5c with 7 chili - 9 chili", "could mean two"),
        ("play 1c 2c 3c", "Name a card and what you declare"),
        ("play wild-number", "Declare a number and a spice"),
        ("play 7w as wild-spice", "Declare a number and a spice"),
        ("play 11-chili", "'11 chili' is not a card"),
        ("play 0c", "is not a card"),
        ("play 7", "'7' is not a card"),
        ("play 7-salt", "'7 salt' is not a card"),
        ("play wild as 5c", "is not a card"),
        ("copy", "Name one card"),
        ("copy 1c 2c", "Name one card"),
        ("challenge colour", "Name a trait"),
        ("challenge number spice", "Name a trait"),
        ("play " + "7" * 300, "too long"),
    ],
)
def test_a_misspelt_move_is_told_what_to_type(typed, advice):
    with pytest.raises(BadNotation, match=advice):
        parse(typed)


def test_jumbled_words_give_a_move_that_reads_back_or_else_advice():
    random = Random(1)
    words = [word for written, typed in SPELLINGS.items() for word in " ".join([written, *typed]).split()]
    words += ["{", "{0}", "-", "٣", "²", "\0", "🌶"]
    moves = 0
    for _ in range(5000):
        try:
            move = parse(" ".join(random.choices(words, k=random.randint(1, 4))))
        except BadNotation as problem:
            assert str(problem).endswith(".")
        else:
            moves += 1
            assert parse(str(move)) == move
    assert moves > 100
