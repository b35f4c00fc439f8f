"""Spicy's 100 cards, and what can be said about one."""

from dataclasses import dataclass
from enum import StrEnum

from engine.contract import Card

SPICES = ("chili", "wasabi", "pepper")
NUMBERS = range(1, 11)
LOW_NUMBERS = (1, 2, 3)
COPIES = 3  # of each card that is not wild
WILD_NUMBER: Card = "wild-number"
WILD_SPICE: Card = "wild-spice"


class Trait(StrEnum):
    NUMBER = "number"
    SPICE = "spice"


@dataclass(frozen=True, order=True)
class Declaration:
    number: int
    spice: str

    def __str__(self) -> Card:
        """The name of the card that makes this declaration true."""
        return f"{self.number}-{self.spice}"


# What each card that is not wild shows.
FACES: dict[Card, Declaration] = {
    str(face): face for face in (Declaration(number, spice) for spice in SPICES for number in NUMBERS)
}
DECK: tuple[Card, ...] = (*(card for card in FACES for _ in range(COPIES)), *[WILD_NUMBER] * 5, *[WILD_SPICE] * 5)


def matches(card: Card, declared: Declaration, trait: Trait) -> bool:
    """A wild card matches anything in its own trait, and nothing in the other."""
    if face := FACES.get(card):
        return face.number == declared.number if trait is Trait.NUMBER else face.spice == declared.spice
    return card == (WILD_NUMBER if trait is Trait.NUMBER else WILD_SPICE)


def in_order(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    """By spice and number, with wild cards last."""
    return tuple(sorted(cards, key=DECK.index))
