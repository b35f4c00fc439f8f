"""What happens in a game of Ginny-O."""

from dataclasses import dataclass
from enum import StrEnum

from engine.contract import Card, Event, HandEvent, Seat
from engine.ginny_o.moves import Place
from engine.ginny_o.scoring import ScoredMeld


class Ending(StrEnum):
    NO_PLAY = "no-play"
    ALL_PASSED = "all-passed"
    STALLED = "stalled"


@dataclass(frozen=True)
class Showed(Event):
    """In the draw for first player."""

    seat: Seat
    tile: Card


@dataclass(frozen=True)
class Tied(Event):
    """These seats draw again for first player."""

    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Began(Event):
    """`seat` goes first."""

    seat: Seat


@dataclass(frozen=True)
class Placed(Event):
    """The play scores `points`, which brings the seat to `total`."""

    seat: Seat
    move: Place
    melds: tuple[ScoredMeld, ...]
    points: int
    total: int


@dataclass(frozen=True)
class Discarded(HandEvent):
    pass


@dataclass(frozen=True)
class Exchanged(HandEvent):
    count: int


@dataclass(frozen=True)
class Passed(Event):
    seat: Seat


@dataclass(frozen=True)
class ShowedRack(Event):
    """At the end the seat loses `penalty` for its tiles, which leaves it `total`."""

    seat: Seat
    tiles: tuple[Card, ...]
    penalty: int
    total: int


@dataclass(frozen=True)
class Ended(Event):
    reason: Ending
