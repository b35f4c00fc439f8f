"""What happens at a table, whatever the game."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from engine.contract import Card, Event, Seat, State
from p2p.judge.evidence import Offence


class Reason(StrEnum):
    LEFT = "left"
    SILENT = "silent"
    CONVICTED = "convicted"


@dataclass(frozen=True)
class WentOut(Event):
    seat: Seat
    reason: Reason
    step: int
    voters: tuple[Seat, ...]
    offence: Offence | None = None


@dataclass(frozen=True)
class Rebuilt(Event):
    cards: int


@dataclass(frozen=True)
class Moment:
    """An event, with the state after it and the hands whose keys are known here."""

    event: Event
    state: State
    hands: Mapping[Seat, tuple[Card, ...]]
