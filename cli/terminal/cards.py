"""Playing cards in the terminal. A suit has both a sign and a colour."""

import re

from cli.terminal.kit.canvas import Area
from cli.terminal.kit.styled_text import Line
from engine.contract import Card
from engine.playing_cards import HEIGHT, suit_of

SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
INKS = {"S": "fg:#000000", "H": "fg:#d70000", "D": "fg:#af5f00", "C": "fg:#005f87"}
IVORY = "bg:#ffffd7"
_INKS_ON_DARK = {"S": "fg:#ffffff", "H": "fg:#ff5f5f", "D": "fg:#ffaf5f", "C": "fg:#5fd7ff"}
_DULL = "bg:#8a8a8a"


def with_sign(card: Card) -> str:
    """Such as "10♥"."""
    return card[:-1] + SIGNS[suit_of(card)]


def draw_card(area: Area, card: Card, name: str, *, is_chosen: bool = False, is_dull: bool = False) -> None:
    """The top left corner says it all, since the next card may cover the rest. Any other card shows its `name`."""
    ink = INKS[suit_of(card)] if card in HEIGHT else "fg:#000000"
    painted = area.fill(f"{ink} {_DULL if is_dull else IVORY}")
    inside = painted.frame("fg:#5f00af bold" if is_chosen else "fg:#585858", heavy=is_chosen)
    if card not in HEIGHT:
        inside.paragraph(0, name, "bold")
        return
    inside.write(0, 0, with_sign(card), "" if is_dull else "bold")
    inside.centre(inside.height // 2, SIGNS[suit_of(card)])
    if is_dull:  # for a terminal with no colours
        inside.write(0, inside.height - 1, "·")


def draw_back(area: Area, text: str = "") -> None:
    inside = area.fill("bg:#3a3a3a").frame("fg:#bcbcbc").fill("fg:#8a8a8a", "░")
    inside.centre(inside.height // 2, text and f" {text} ", "fg:#ffffff bold")


def decorate(sentence: str) -> Line:
    """A sentence, with the playing cards that it names in their signs and colours."""
    pieces = re.split(r"\b((?:10|[2-9AJQK])[SHDC])\b", sentence)
    return [
        (f"{_INKS_ON_DARK[suit_of(piece)]} bold", with_sign(piece)) if place % 2 else ("", piece)
        for place, piece in enumerate(pieces)
    ]
