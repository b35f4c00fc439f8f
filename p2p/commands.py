"""What an interface asks of its node, with `Node.send`. A command that cannot be carried out gets a `Refused`."""

from dataclasses import dataclass

from engine.contract import Move, Rules, Seat
from engine.options import Options
from p2p.notices import Asked

# For the host.


@dataclass(frozen=True)
class AddBot:
    level: str


@dataclass(frozen=True)
class Remove:
    """Takes a member out of the room, and keeps their key out. It has no effect on a game in progress."""

    who: Seat | str  # a seat of the next game, or any member's name


@dataclass(frozen=True)
class SetFirst:
    name: str | None


@dataclass(frozen=True)
class SetGame:
    """Chooses the next game and all its options, which `all_options(rules)` lists."""

    rules: Rules
    options: Options


@dataclass(frozen=True)
class AllowWatching:
    allowed: bool


@dataclass(frozen=True)
class Start:
    pass


@dataclass(frozen=True)
class Shelve:
    """Puts a stalled game aside so that another can start. It counts as unfinished, and can be resumed."""


@dataclass(frozen=True)
class CloseRoom:
    """Ends the evening for everyone, between games. A host that only leaves is replaced by another member."""


# For any member of a room.


@dataclass(frozen=True)
class Chat:
    text: str


@dataclass(frozen=True)
class SetReady:
    """Tells the others that we want the next game. The host may start without it, and each start clears it."""

    ready: bool


@dataclass(frozen=True)
class SitOut:
    """Watches the next games, or with False takes a seat again."""

    out: bool


@dataclass(frozen=True)
class SetAsleep:
    """Tells the others that nobody is looking at this seat, as when a phone's page has gone. It changes no game."""

    asleep: bool


@dataclass(frozen=True)
class Nudge:
    name: str


@dataclass(frozen=True)
class Leave:
    """Leaves the room, and forfeits a game in progress."""


@dataclass(frozen=True)
class Stop:
    """Stops the node. Its seat and its place in the room can be resumed."""


# For a seat in a game.


@dataclass(frozen=True)
class Answer:
    asked: Asked
    move: Move


@dataclass(frozen=True)
class Drop:
    seat: Seat
    wanted: bool


@dataclass(frozen=True)
class HandToBot:
    """A bot plays for us until the node stops, as when the player's input has ended."""

    level: str


@dataclass(frozen=True)
class StepAway:
    """A bot plays our seat until `ComeBack`, also after a resume, and the room is told."""

    level: str


@dataclass(frozen=True)
class ComeBack:
    pass


@dataclass(frozen=True)
class GiveUpSeat:
    """Forfeits the game in progress, but stays in the room and watches the rest."""


@dataclass(frozen=True)
class StayForPhones:
    """Gives up any seat, and wants no other. The node stays in the room until `Leave`, even if it came for one game."""


HostCommand = AddBot | Remove | SetFirst | SetGame | AllowWatching | Start | Shelve | CloseRoom
MemberCommand = Chat | SetReady | SitOut | SetAsleep | Nudge | StayForPhones | Leave | Stop
SeatCommand = Answer | Drop | HandToBot | StepAway | ComeBack | GiveUpSeat
Command = HostCommand | MemberCommand | SeatCommand
