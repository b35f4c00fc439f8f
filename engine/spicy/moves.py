"""Spicy's moves, in their one written form."""

from dataclasses import dataclass

from engine.contract import Card, Move, Priority
from engine.spicy.cards import Declaration, Trait


@dataclass(frozen=True)
class Play(Move):
    """The first of `cards` is the one declared, and any others are slipped under it."""

    declared: Declaration

    def __str__(self) -> str:
        return f"play {self.cards[0]} as {self.declared}{_slipped(self.cards)}"


@dataclass(frozen=True)
class Copy(Move):
    priority = Priority.CUT_IN

    def __str__(self) -> str:
        return f"copy {self.cards[0]}{_slipped(self.cards)}"


@dataclass(frozen=True)
class Challenge(Move):
    """A challenge of a copy names no trait."""

    priority = Priority.CHALLENGE
    trait: Trait | None

    def __str__(self) -> str:
        return f"challenge {self.trait}" if self.trait else "challenge"


@dataclass(frozen=True)
class Pass(Move):
    def __str__(self) -> str:
        return "pass"


def _slipped(cards: tuple[Card, ...]) -> str:
    return " with " + " ".join(cards[1:]) if cards[1:] else ""
