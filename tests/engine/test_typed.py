import pytest

from engine.text import BadNotation
from engine.typed import LONGEST_MOVE, fold, meaning, words

VERBS = {"pas": "pass", "pass": "pass", "pasture": "graze", "play": "play", "playing": "play"}


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("  PaSS\r\n", "pass"),
        ("ZAŻÓŁĆ GĘŚLĄ JAŹŃ", "zazolc gesla jazn"),
        ("7–wasabi 7—wasabi 7‑wasabi", "7-wasabi 7-wasabi 7-wasabi"),
        ("\ufeffpa\u200bss\u00a0", "pass"),
        ("７Ｈ", "7h"),
    ],
)
def test_folding_drops_case_accents_odd_dashes_and_invisible_marks(typed, folded):
    assert fold(typed) == folded


def test_words_are_split_at_spaces_commas_and_quotes():
    assert words("„Play”  7w,5c;\t'now'!") == ["play", "7w", "5c", "now"]
    assert words(" . ") == []


def test_a_move_has_a_longest_length():
    assert words("x" * LONGEST_MOVE) == ["x" * LONGEST_MOVE]
    with pytest.raises(BadNotation, match="at most 200 characters"):
        words("x" * (LONGEST_MOVE + 1))


def test_a_whole_word_wins_over_the_longer_words_that_it_begins():
    assert meaning("pas", VERBS) == "pass"


def test_a_beginning_is_enough_when_all_its_words_mean_the_same():
    assert meaning("pl", VERBS) == "play"


@pytest.mark.parametrize("word", ["pa", "", "plays", "x"])
def test_an_ambiguous_or_unknown_word_means_nothing(word):
    assert meaning(word, VERBS) is None
