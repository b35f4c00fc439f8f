"""What happens in a game of Spicy."""

from dataclasses import dataclass
from enum import StrEnum

from engine.contract import Card, Event, HandEvent, Seat
from engine.spicy.cards import Declaration, Trait


class Ending(StrEnum):
    SECOND_TROPHY = "second-trophy"
    LAST_TROPHY = "last-trophy"
    WORLDS_END = "worlds-end"


@dataclass(frozen=True)
class Began(Event):
    """`seat` goes first."""

    seat: Seat
    variants: tuple[str, ...]


@dataclass(frozen=True)
class Played(HandEvent):
    declared: Declaration
    slipped: int = 0
    copy: bool = False


@dataclass(frozen=True)
class Passed(Event):
    seat: Seat


@dataclass(frozen=True)
class LastCard(Event):
    seat: Seat


@dataclass(frozen=True)
class Challenged(Event):
    seat: Seat
    against: Seat
    trait: Trait | None


@dataclass(frozen=True)
class Revealed(Event):
    """`seat` played the card. `winner` takes the `stack`."""

    seat: Seat
    card: Card
    declared: Declaration
    trait: Trait | None
    challenger: Seat
    winner: Seat
    stack: int


@dataclass(frozen=True)
class Raided(Event):
    seat: Seat
    count: int


@dataclass(frozen=True)
class Trophy(Event):
    seat: Seat


@dataclass(frozen=True)
class Ended(Event):
    reason: Ending
