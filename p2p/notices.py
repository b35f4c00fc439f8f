"""What a node tells its player's interface, in order. Times are readings of the node's clock, `time.monotonic`.

    Listening    Seating …    Started    CheckWords, Moment, Asked, AskOver, Waiting, Said …    Finished    Stopped

`Stopped` is always the last, and may come at any point.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from engine.contract import Priority, Rules, Seat, State, View
from engine.options import Options
from engine.text import Problem
from p2p.judge.events import Moment
from p2p.judge.header import Header
from p2p.judge.rounds import Task
from p2p.judge.verify import Report
from p2p.net.addresses import Address


@dataclass(frozen=True)
class Listening:
    """A host's addresses are those that others type, the likeliest first."""

    addresses: tuple[Address, ...]
    code: str | None = None


@dataclass(frozen=True)
class LobbyChanged:
    """The lobby as it stands. Seat 0 is the host."""

    rules: Rules
    options: Options
    names: tuple[str, ...]
    run_by: tuple[Seat, ...]  # for each seat itself, or for a bot the seat whose computer runs it
    seat: Seat
    wanted: int | None  # the game starts by itself with this many players
    wrong_guesses: int = 0  # of the code; only the host is told


@dataclass(frozen=True)
class Started:
    """The seats are fixed. The first `past` moments happened before a resume, and need no ceremony."""

    header: Header
    seat: Seat
    transcript: Path
    past: int = 0


@dataclass(frozen=True)
class CheckWords:
    """They exist once every seat has shown its key. Players who see the same ones are at the same table."""

    words: str


@dataclass(frozen=True)
class Rewound:
    """Only the first `kept` moments still stand: after a double signature, the table went back a little."""

    kept: int


@dataclass(frozen=True)
class Asked:
    """The seat has a choice, until `AskOver`. Asks with one `subject` are about the same card."""

    number: int
    view: View[State]
    priorities: tuple[Priority, ...]
    subject: int
    window_ends: float | None = None  # after this, another player's move goes ahead
    time_ends: float | None = None  # then the node makes the harmless move


@dataclass(frozen=True)
class AskOver:
    """It was answered, or time ran out, or another move went ahead."""

    number: int


@dataclass(frozen=True)
class Waiting:
    """Who is awaited and for what, whenever any of this changes."""

    task: Task
    awaited: tuple[Seat, ...]
    seats: tuple[Seat, ...]  # still at the table; in a shuffle they mix in this order
    unreachable: Mapping[Seat, float] = field(default_factory=dict)  # and since when
    wishes: Mapping[Seat, tuple[Seat, ...]] = field(default_factory=dict)  # who wants to go on without each seat
    overdue: tuple[Seat, ...] = ()  # awaited for longer than the table's patience
    removable: tuple[Seat, ...] = ()  # unreachable or overdue, and a vote to go on without them could pass
    needed: tuple[Seat, ...] = ()  # the table is stalled and no vote can pass, until some of these return


@dataclass(frozen=True)
class Said:
    """A line of chat, our own too, already made safe to show."""

    seat: Seat
    text: str


@dataclass(frozen=True)
class Refused:
    """A command to the node could not be carried out. Nothing has changed."""

    problem: Problem


@dataclass(frozen=True)
class Finished:
    """The game is over for this seat, which may have gone out before the end. The node lingers for its peers."""

    report: Report
    transcript: Path


@dataclass(frozen=True)
class Stopped:
    problem: Problem | None = None


Notice = (
    Listening
    | LobbyChanged
    | Started
    | CheckWords
    | Moment
    | Rewound
    | Asked
    | AskOver
    | Waiting
    | Said
    | Refused
    | Finished
    | Stopped
)
