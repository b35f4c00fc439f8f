"""Ginny-O's tiles, and what each is worth."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from engine.contract import HIDDEN, Card

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
JOKER: Card = "joker"
RACK = 7

FACES: tuple[Card, ...] = tuple(rank + suit for rank in RANKS for suit in SUITS)
RANK: dict[Card, int] = {face: RANKS.index(face[:-1]) + 1 for face in FACES}  # the ace is 1
SUIT: dict[Card, str] = {face: face[-1] for face in FACES}
_ORDER = {card: place for place, card in enumerate((*FACES, JOKER, HIDDEN))}


class MeldKind(StrEnum):
    SET = "set"
    RUN = "run"


VALUES: dict[MeldKind, dict[Card, int]] = {
    MeldKind.SET: {JOKER: 0} | {face: 15 if RANK[face] == 1 else min(RANK[face], 10) for face in FACES},
    MeldKind.RUN: {JOKER: 0} | {face: min(RANK[face], 10) for face in FACES},
}


@dataclass(frozen=True)
class Tile:
    """A tile on the board. A joker has the face that its player named."""

    face: Card
    joker: bool = False

    @property
    def card(self) -> Card:
        """What it was on the rack."""
        return JOKER if self.joker else self.face

    def __str__(self) -> str:
        return f"{JOKER}={self.face}" if self.joker else self.face


def full_box(players: int, jokers: int) -> tuple[Card, ...]:
    return (*FACES, *[JOKER] * jokers) * (1 if players == 2 else 2)


def penalty(rack: Iterable[Card]) -> int:
    """What these tiles cost if they are left on the rack."""
    return sum(VALUES[MeldKind.SET][card] for card in rack)


def without(rack: Iterable[Card], cards: Iterable[Card]) -> tuple[Card, ...]:
    return tuple((Counter(rack) - Counter(cards)).elements())


def height(card: Card) -> int:
    """In the draw for first player, where the ace is highest and a joker lowest."""
    return 0 if card == JOKER else 14 if RANK[card] == 1 else RANK[card]


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    """By rank and suit, with jokers last."""
    return tuple(sorted(cards, key=_ORDER.__getitem__))
