"""What an interface asks of its node."""

from dataclasses import dataclass

from engine.contract import Move, Seat
from p2p.notices import Asked


@dataclass(frozen=True)
class AddBot:
    level: str


@dataclass(frozen=True)
class Remove:
    seat: Seat


@dataclass(frozen=True)
class SetFirst:
    name: str | None


@dataclass(frozen=True)
class Start:
    pass


@dataclass(frozen=True)
class Answer:
    asked: Asked
    move: Move


@dataclass(frozen=True)
class Chat:
    text: str


@dataclass(frozen=True)
class Drop:
    seat: Seat
    wanted: bool


@dataclass(frozen=True)
class HandToBot:
    level: str


@dataclass(frozen=True)
class Leave:
    pass


@dataclass(frozen=True)
class Stop:
    pass


Command = AddBot | Remove | SetFirst | Start | Answer | Chat | Drop | HandToBot | Leave | Stop
