"""A round is one step of the transcript: who must speak, what an honest seat says, and how everyone checks it.

The protocol is written as generators that yield rounds, and are sent what each speaker's message was read as.
"""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, TypeVar

from crypto.batch import Equation
from crypto.cards import Locked
from crypto.group import Point, total
from crypto.shuffle import Mix, read_mix
from engine.contract import Ask, Move, Seat
from p2p.judge.evidence import Offence
from p2p.judge.keys import SeatKeys
from p2p.judge.message import Kind, Message
from p2p.judge.versions import Version

T = TypeVar("T")
Content = tuple[Kind, *tuple[bytes, ...]]  # a message before it is signed: its kind, then the parts of its body
Keys = Mapping[Seat, Point]  # the card key of each seat that is still playing, in seat order
_PREPARE_AHEAD = 2  # turns before its own at which a seat starts on its mix; sooner would slow a shared computer


class Task(StrEnum):
    """What the speakers are awaited for."""

    KEY = "key"
    SHUFFLE = "shuffle"
    DEAL = "deal"
    MOVE = "move"
    SHOW = "show"
    PUT_BACK = "put-back"
    REBUILD = "rebuild"
    SIGN = "sign"
    VOTE = "vote"
    CONFIRM = "confirm"  # to acknowledge the step that has just ended


@dataclass(frozen=True)
class Speaker:
    """Our own seat, about to speak. In a round with an `ask` it has a `move`, or else a `claim` to yield to."""

    seat: Seat
    keys: SeatKeys
    context: bytes
    move: Move | None = None
    claim: Message | None = None


@dataclass(frozen=True)
class Deferred(Generic[T]):
    """What a message was read as, provided that the equations hold. The judge checks them in batches."""

    value: T
    equations: Sequence[Equation]


@dataclass(frozen=True)
class Round:
    """One step's rules. Our own seat makes its message with `write`, and the judge checks anyone's with `read`."""

    task: Task
    speakers: Sequence[Seat]  # in seat order
    write: Callable[[Speaker], Content]
    read: Callable[[Message], Any]
    offence: Offence  # if `read` finds a false proof
    ask: Ask | None = None  # the speakers' players have a choice to make
    prepare: Callable[[Seat], object] | None = None  # work that a seat can do while it waits
    more_mixes: bool = False  # the next round uses no secret key, so this one's equations can wait for it
    needs_acks: bool = True  # live speakers first wait until every seat has acknowledged this position
    is_last: bool = False


Rounds = Generator[Round, Mapping[Seat, Any], T]


def shuffle(task: Task, keys: Keys, cards: Sequence[Locked]) -> Rounds[list[Locked]]:
    """Every seat mixes the cards in turn."""
    joint, seats, mixed = total(keys.values()), list(keys), list(cards)
    prepared: dict[Seat, Mix] = {}

    def mix(place: int, inputs: list[Locked]) -> Round:
        def prepare(seat: Seat) -> None:
            if seat in seats[place : place + 1 + _PREPARE_AHEAD] and seat not in prepared:
                prepared[seat] = Mix(joint, len(cards))

        def write(me: Speaker) -> Content:
            prepare(me.seat)
            return Kind.MIX, prepared.pop(me.seat).apply(me.context, inputs)[1]

        return Round(
            task,
            [seats[place]],
            write,
            read=lambda message: Deferred(*read_mix(message.context, joint, inputs, *message.parts(Kind.MIX, 1))),
            offence=Offence.FALSE_MIX,
            prepare=prepare,
            more_mixes=place + 1 < len(seats),
            needs_acks=place == 0,  # a mix shows nothing, so one that is made on a fork does no harm
        )

    for place, seat in enumerate(seats if cards else ()):
        mixed = (yield mix(place, mixed))[seat]
    return mixed


def share(
    task: Task, version: Version, keys: Keys, cards: Sequence[tuple[Locked, Iterable[Seat]]]
) -> Rounds[list[Point]]:
    """Each card comes with the seats that owe a share of it. Returns the sum of each card's shares."""
    owed: dict[Seat, list[int]] = {}
    for place, (_, seats) in enumerate(cards):
        for seat in seats:
            owed.setdefault(seat, []).append(place)
    if not owed:
        return []

    def due(seat: Seat) -> list[Locked]:
        return [cards[place][0] for place in owed[seat]]

    given = yield Round(
        task,
        sorted(owed),
        write=lambda me: (Kind.SHARES, version.write_shares(me.keys.card, me.context, due(me.seat))),
        read=lambda m: version.read_shares(m.context, keys[m.seat], due(m.seat), *m.parts(Kind.SHARES, 1)),
        offence=Offence.FALSE_SHARE,
    )
    shares: list[list[Point]] = [[] for _ in cards]
    for seat, places in owed.items():
        for place, point in zip(places, given[seat], strict=True):
            shares[place].append(point)
    return [total(points) for points in shares]


def lock_for_all(task: Task, version: Version, keys: Keys, held: Sequence[tuple[Locked, Seat]]) -> Rounds[list[Locked]]:
    """Each card has its owner's lock, and every other seat adds its own."""
    shares = yield from share(task, version, keys, [(card, keys.keys() - {owner}) for card, owner in held])
    return [card.lock(point) for (card, _), point in zip(held, shares, strict=True)]
