"""Names and chat come from strangers, and must stay text."""

import unicodedata
from collections.abc import Callable, Collection, Sequence

from engine.typed import fold
from p2p.errors import BadName
from p2p.wire import limits

_MARKS_IN_A_ROW = 2


def clean(text: str) -> str:
    """One line that a terminal shows as it is, and whose width can be known.

    Control characters become visible (`^[`). What is invisible, turns the writing round or glues emoji together goes.
    """
    letters, marks = [], 0
    for letter in unicodedata.normalize("NFC", " ".join(text.split())):
        category, code = unicodedata.category(letter), ord(letter)
        marks = marks + 1 if category.startswith("M") else 0
        if code < 0x20:
            letters.append("^" + chr(code + 0x40))
        elif category in ("Cc", "Cs", "Co", "Cn"):
            letters.append("?")
        elif not (
            category == "Cf" or marks > _MARKS_IN_A_ROW or 0xFE00 <= code <= 0xFE0F or 0x1F3FB <= code <= 0x1F3FF
        ):
            letters.append(letter)
    return "".join(letters).strip()


def checked_name(typed: str) -> str:
    name = clean(typed)
    if not 0 < len(name) <= limits.NAME_LENGTH:
        raise BadName("A name has 1 to {limit} characters.", limit=limits.NAME_LENGTH)
    return name


def free_name(wanted: str, taken: Collection[str]) -> str:
    """A name that is taken gets a number."""
    folded = {name.casefold() for name in taken}
    name = stem = clean(clean(wanted)[: limits.NAME_LENGTH]) or "?"  # taking out what is invisible can join two spaces
    number = 1
    while name.casefold() in folded:
        number += 1
        name = f"{stem[: limits.NAME_LENGTH - 2]}{number}"
    return name


def find_player(names: Sequence[str], typed: str) -> int | None:
    """The seat with this name, or else the only one whose name starts so."""
    wanted = fold(clean(typed))
    tests: tuple[Callable[[str], bool], ...] = (
        lambda name: name == typed,
        lambda name: fold(name) == wanted,
        lambda name: fold(name).startswith(wanted),
    )
    for test in tests:
        seats = [seat for seat, name in enumerate(names) if test(name)]
        if wanted and len(seats) == 1:
            return seats[0]
    return None
