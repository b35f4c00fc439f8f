"""What a game is, to a dealer, a screen and a bot.

A game's `flow` is a generator that reads like its rulebook. It yields `Event`s, which report, and steps, which a
dealer carries out and answers. It sees only the public state, so every node can run it.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from random import Random
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, runtime_checkable

from engine.options import Option, Options
from engine.table_words import VERBS
from engine.text import IllegalMove, Text

Seat = int
Card = str  # in the game's notation, such as "7-wasabi" or "10H"; copies of a card share a name
HIDDEN: Card = "?"
LEVELS = ("easy", "normal", "hard")
MOVES_LISTED = 5000


class BrokenContract(Exception):
    """A game does what no dealer can carry out safely. The fault is its author's, and never a player's."""


class Priority(IntEnum):
    """Of moves made at the same moment, the highest stands."""

    WAIT = 0
    TURN = 1
    CUT_IN = 2
    CHALLENGE = 3


@dataclass(frozen=True)
class Move:
    """`str(move)` is its notation. `cards` leave the hand, face down unless the class says otherwise."""

    priority: ClassVar[Priority] = Priority.TURN
    face_up: ClassVar[bool] = False
    cards: tuple[Card, ...] = field(default=(), kw_only=True)

    def __init_subclass__(cls) -> None:
        if cls.face_up and cls.priority is not Priority.TURN:
            raise BrokenContract(f"{cls.__name__} is made out of turn, and so in a race, where no card may be face up")

    def public(self) -> Self:
        """The move as the other players see it."""
        return self if self.face_up or not self.cards else replace(self, cards=(HIDDEN,) * len(self.cards))


@dataclass(frozen=True)
class Wait(Move):
    """Let the moment go."""

    priority = Priority.WAIT

    def __str__(self) -> str:
        return "wait"


@dataclass(frozen=True)
class Event:
    """Something that everyone saw. Class and field names reach programs as JSON, so they never change."""

    def public(self) -> Self:
        """Without the cards that only some players may know."""
        return self


@dataclass(frozen=True)
class HandEvent(Event):
    """Reports the step just before it, which moved hidden cards to or from a hand.

    The game leaves `cards` empty. A dealer fills it in for those who may know.
    """

    seat: Seat
    cards: tuple[Card, ...] = field(default=(), kw_only=True)

    def public(self) -> Self:
        return replace(self, cards=()) if self.cards else self


@dataclass(frozen=True)
class Drew(HandEvent):
    count: int


# Steps. When a seat goes out in mid-step, the dealer calls `Game.remove`. It then answers an `Ask` with None, and
# does any other step for the seats that remain. A `RedealingGame` is told by `TableChanged` instead.


@dataclass(frozen=True)
class NewDeck:
    """Gather every card, wherever it is, into one shuffled pile. With `cards`, the rest of the deck is left out."""

    cards: tuple[Card, ...] | None = None

    def indexes_in(self, deck: Sequence[Card]) -> list[int]:
        """The places of those cards in the game's deck. Of several copies, the first are used."""
        wanted, indexes = Counter(deck if self.cards is None else self.cards), []
        for index, card in enumerate(deck):
            if wanted[card]:
                wanted[card] -= 1
                indexes.append(index)
        if wanted.total():
            raise BrokenContract("a NewDeck names cards that the game's deck lacks")
        return indexes


@dataclass(frozen=True)
class Deal:
    """Move cards from the pile to hands. The pile must hold enough."""

    counts: Mapping[Seat, int]


@dataclass(frozen=True)
class Ask:
    """Get one move, and take its cards from the hand. The answer is `(seat, public move)`.

    `choices` gives the priorities open to each seat, and its order breaks ties. If all wait, the move is `Wait`.
    `subject` numbers what the players are looking at: a person gets one challenge window for each.
    """

    choices: Mapping[Seat, tuple[Priority, ...]]
    subject: int = 0

    @property
    def is_race(self) -> bool:
        return len(self.choices) > 1 and not isinstance(self, AskAll)

    def check_secrecy(self, state: "State", seat: Seat, move: Move) -> None:
        """A move made beside other seats' is sent before the table has settled on it, so it may show nothing."""
        shows = (move.face_up and move.cards) or state.lack(seat, move.public())
        if shows and (self.is_race or isinstance(self, AskAll)):
            raise BrokenContract(f"'{move}' shows a card or a lack, and so needs an Ask of one seat alone")


@dataclass(frozen=True)
class AskAll(Ask):
    """Get a move from each seat, all at once. The answer maps seats, in rising order, to their public moves.

    It lacks the seats of a computer that let one of its own go instead, so ask those again.
    """

    @classmethod
    def of(cls, seats: Iterable[Seat]) -> Self:
        return cls(dict.fromkeys(seats, (Priority.TURN,)))


@dataclass(frozen=True)
class Give:
    """Move the cards of each giver's latest face-down move to its receiver's hand, unseen by anyone else."""

    receivers: Mapping[Seat, Seat]  # for each giver

    def __post_init__(self) -> None:
        pairs = self.receivers.items()
        if len(set(self.receivers.values())) < len(pairs) or any(giver == receiver for giver, receiver in pairs):
            raise BrokenContract("in a Give, each giver needs a receiver of its own, other than itself")


@dataclass(frozen=True)
class Find:
    """Find out who holds a card, and nothing more. The answer is the lowest such seat, or None."""

    card: Card


@dataclass(frozen=True)
class TurnOver:
    """Show the first card of the seat's latest face-down move. The answer is the card, or None if the seat is out."""

    seat: Seat


@dataclass(frozen=True)
class PutBack:
    """Return the cards of the seat's latest face-down move to the pile, unseen, and shuffle the pile."""

    seat: Seat


@dataclass(frozen=True)
class ShowHands:
    """Lay these hands face up, which empties them. The answer maps each seat still in the game to its cards."""

    seats: tuple[Seat, ...]


DealerStep = NewDeck | Deal | Ask | Give | Find | TurnOver | PutBack | ShowHands
T = TypeVar("T")
Flow = Generator[DealerStep | Event, Any, T]


class TableChanged(Exception):
    """Raised in the flow of a `RedealingGame` when a computer has gone out. Its next step must be `NewDeck`."""


@dataclass(frozen=True)
class Lack:
    """Cards of which a move's maker must hold none, such as the suit that they fail to follow. They prove it."""

    cards: tuple[Card, ...]
    reason: Text  # for a player who does hold one

    def holds(self, hand: Collection[Card]) -> bool:
        return not any(card in hand for card in self.cards)


class State(ABC):
    """All that is public, and the one home of legality. It never changes, so screens and bots may keep it."""

    turn: Seat
    playing: tuple[Seat, ...]  # the seats that are not out, in turn order

    @abstractmethod
    def check(self, seat: Seat, move: Move) -> None:
        """Raise `IllegalMove` unless the seat may make the move, given that it holds the cards."""

    @abstractmethod
    def moves(self, seat: Seat, hand: Sequence[Card], limit: int = MOVES_LISTED) -> list[Move]:
        """Every legal move, once; past `limit`, the best-scoring ones."""

    def lack(self, seat: Seat, move: Move) -> Lack | None:
        """What the rest of the hand must lack for this public move, which `check` has allowed, to be legal."""
        return None

    def harmless_move(self, seat: Seat, hand: Sequence[Card]) -> Move:
        """What a seat does when its time runs out."""
        return self.moves(seat, hand)[0]

    def is_at_stake(self, seat: Seat) -> bool:
        """Whether the seat's latest face-down move may yet be turned over, put back or given.

        Until not, it stays secret.
        """
        return True

    @property
    @abstractmethod
    def scores(self) -> tuple[int, ...]: ...

    def facts(self, hand: Sequence[Card]) -> dict[str, object]:
        """The `view` of a JSON-lines ask."""
        return {"turn": self.turn, "hand": list(hand), "scores": list(self.scores)}

    def points_for(self, moves: Sequence[Move]) -> list[int] | None:
        """What each of these legal moves would score, or None in a game where a move has no score of its own."""
        return None

    def winners(self) -> tuple[Seat, ...]:
        """Who wins if the game ends here."""
        scores = self.scores
        best = max(scores[seat] for seat in self.playing)
        return tuple(seat for seat in self.playing if scores[seat] == best)

    def after(self, seat: Seat) -> tuple[Seat, ...]:
        """The seats still playing, in turn order from the one after `seat`."""
        return tuple(sorted(self.playing, key=lambda other: (other <= seat, other)))


S = TypeVar("S", bound=State, covariant=True)


@dataclass(frozen=True)
class View(Generic[S]):
    """What one seat knows. A hand's newest card is last."""

    state: S
    seat: Seat
    hand: tuple[Card, ...]

    def check(self, move: Move) -> None:
        self.state.check(self.seat, move)
        _check_spelling(move)
        for card in Counter(move.cards) - Counter(self.hand):
            if card in self.hand:
                raise IllegalMove("You do not have that many of {card}.", card=card)
            raise IllegalMove("You have no {card}. You hold: {hand}.", card=card, hand=" ".join(self.hand))
        lack = self.state.lack(self.seat, move.public())
        if lack and not lack.holds(Counter(self.hand) - Counter(move.cards)):
            raise IllegalMove(lack.reason.template, **lack.reason.facts)

    def moves(self, limit: int = MOVES_LISTED) -> list[Move]:
        moves = self.state.moves(self.seat, self.hand, limit)
        for move in {type(move): move for move in moves}.values():
            _check_spelling(move)
        return moves


def _check_spelling(move: Move) -> None:
    if (word := str(move).partition(" ")[0]) in VERBS:
        raise BrokenContract(f"'{move}' could never be typed, since every table has its own use for '{word}'")


@dataclass(frozen=True)
class Setup:
    players: int
    options: Options  # every option of the game, read and checked
    first: Seat | None  # who starts, if the host said so
    coin: int  # the joint coin toss: 256 bits that nobody chose
    version: int | None = None  # of the rules, if the game was begun under earlier ones than today's


class Game(Protocol):
    """One game being played."""

    deck: tuple[Card, ...]

    @property
    def state(self) -> State: ...

    def flow(self) -> Flow[None]: ...

    def remove(self, seat: Seat) -> None:
        """Go on without the seat. Its hand, and the cards that it laid face down, are in the pile again."""


@runtime_checkable
class RedealingGame(Game, Protocol):
    """A game whose deal cannot go on with a hand missing. After `remove` it deals again, and no pile is rebuilt."""

    def retire(self, seat: Seat) -> None:
        """The seat is out and cannot win, but its computer stays, whose bot plays its cards to the end of the game."""


@dataclass(frozen=True)
class Advice:
    move: Move
    reason: Text


class Bot(Protocol):
    """It is told every event, with its own cards filled in, and is asked whenever its seat has a choice."""

    def see(self, event: Event) -> None: ...

    def choose(self, view: View[Any]) -> Advice: ...


@runtime_checkable
class Reviewer(Bot, Protocol):
    """A hard bot that can also say how bad another move is, for a player's review of their game."""

    def cost_of(self, view: View[Any], move: Move) -> float:
        """About how many points the move gives up against the bot's own."""


@dataclass(frozen=True)
class Rules:
    """A game as the rest of the product finds it.

    `version` rises with any change to how a transcript plays out. Stored games keep their own version, which reaches
    the game as `Setup.version`, so it goes on playing those as it did.
    """

    name: str
    title: str
    version: int
    players: range
    options: tuple[Option, ...]
    start: Callable[[Setup], Game]  # raises BadOption if the options do not suit that many players
    parse: Callable[[str], Move]  # forgiving; reads HIDDEN too; raises BadNotation
    bots: Mapping[str, Callable[[Seat, Random], Bot]]  # one for each of LEVELS
    lowest_wins: bool = False  # as its state's `winners` must then have it
    menu_place: int = 100

    def at_version(self, version: int) -> "Rules":
        """The rules as they were at an earlier version, with the options that they had then."""
        if version == self.version:
            return self
        later = {option.name: option.read(option.default) for option in self.options if option.since > version}

        def start(setup: Setup) -> Game:
            return self.start(replace(setup, options={**later, **setup.options}, version=version))

        options = tuple(option for option in self.options if option.name not in later)
        return replace(self, version=version, options=options, start=start)


def changed(counts: tuple[int, ...], seat: Seat, by: int) -> tuple[int, ...]:
    """One count for each seat, with this seat's changed."""
    return (*counts[:seat], counts[seat] + by, *counts[seat + 1 :])


def places_of(cards: Sequence[Card], hand: Sequence[Card]) -> list[int]:
    """Where each of these cards lies in the hand. Copies get different places."""
    places: list[int] = []
    for card in cards:
        places.append(next(place for place, held in enumerate(hand) if held == card and place not in places))
    return places
