"""What a terminal with only ASCII shows for each sign."""

import locale
import sys
import unicodedata
from functools import cache

_STAND_INS = {
    sign: plain
    for signs, plain in {
        "╭╮╰╯": "+",
        "┏┓┗┛┃█▮■": "#",
        "─–—−": "-",
        "━": "=",
        "│▌": "|",
        "·…": ".",
        "░": ":",
        "←‹«": "<",
        "→›»▶": ">",
        "↑▲": "^",
        "↓▼": "v",
        "★✓•": "*",
        "●": "o",
        "×✗": "x",
        "≠": "#",
        "“”„": '"',
        "‘’": "'",
        "♠": "S",
        "♥": "H",
        "♦": "D",
        "♣": "C",
        "ł": "l",
        "Ł": "L",
    }.items()
    for sign in signs
}


def only_ascii() -> bool:
    # In the C locale Python writes UTF-8 regardless, so the locale is asked too. A Windows console ignores it.
    encodings = [sys.stdout.encoding] if sys.platform == "win32" else [sys.stdout.encoding, locale.getencoding()]
    return not all(encoding.lower().startswith("utf") for encoding in encodings)


@cache
def in_ascii(letter: str) -> str:
    plain = _STAND_INS.get(letter) or unicodedata.normalize("NFD", letter)[0]
    return plain if plain.isascii() else "?"
