"""Words as people type them."""

import re
import unicodedata
from collections.abc import Mapping
from typing import NoReturn, TypeVar

from engine.text import BadNotation

LONGEST_MOVE = 200
MOST_CARDS = 13  # more than any move takes, and few enough that a move written in full is never too long
T = TypeVar("T")
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−"), "-")


def fold(text: str) -> str:
    """Lower case, with no accents, invisible marks, odd dashes or outer spaces."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).translate(_DASHES).lower().replace("ł", "l")
        text = "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
    return text.lower().strip()


def words(line: str) -> list[str]:
    """The folded words of a move."""
    if len(line) > LONGEST_MOVE:
        raise BadNotation("That is too long for a move, which has at most {limit} characters.", limit=LONGEST_MOVE)
    return re.findall(r"[^\s,;\"'“”„]+", fold(line).rstrip(".!"))


def refuse_range(first: str, last: str) -> NoReturn:
    raise BadNotation(
        "'{first}-{last}' could mean two, or all between them. Name each one, with spaces.", first=first, last=last
    )


def spellings(**typed: str) -> dict[str, str]:
    """For each meaning, the words that people type for it, with spaces between them."""
    return {word: meant for meant, forms in typed.items() for word in forms.split()}


def few_enough(cards: list[T]) -> list[T]:
    if len(cards) > MOST_CARDS:
        raise BadNotation("No move takes that many. Name fewer.")
    return cards


def meaning(word: str, meanings: Mapping[str, T]) -> T | None:
    """What a word or its beginning stands for, if that is one thing."""
    if word in meanings:
        return meanings[word]
    found = {value for name, value in meanings.items() if word and name.startswith(word)}
    return found.pop() if len(found) == 1 else None
