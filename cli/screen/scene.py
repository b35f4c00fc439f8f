"""What a game's folder in `cli` provides, in its `screen.py`, and what the frame around it gives it to draw from."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, Generic, TypeVar, cast

from cli.screen.kit import styles
from cli.screen.kit.canvas import Area
from cli.screen.kit.keys import Key
from cli.screen.kit.lines import Line
from cli.text.game_text import game_module
from cli.text.language import say
from engine.contract import Card, Event, Move, Seat, State
from engine.text import IllegalMove
from p2p.judge.events import Moment
from p2p.notices import Asked

S = TypeVar("S", bound=State)
E = TypeVar("E", bound=Event)


@dataclass
class Scene(Generic[S]):
    """A game as far as it has been shown, live or in a replay. A game's screen is drawn only once it has a moment."""

    names: Sequence[str]
    seat: Seat | None  # whose cards lie in front
    send: Callable[[Asked, Move], object] | None = None  # None for one who only watches
    moments: list[Moment] = field(default_factory=list)
    shown_at: dict[int, float] = field(default_factory=dict)  # by a moment's place, for those that were seen live
    asked: Asked | None = None  # the latest ask, though it may be over
    asking: bool = False  # it is not over
    sent: Move | None = None  # our answer, until something comes of it
    away: Collection[Seat] = ()
    note: Line = ()  # takes the prompt's place until the next key

    @property
    def state(self) -> S:
        return cast(S, self.moments[-1].state)

    @property
    def hand(self) -> tuple[Card, ...]:
        return () if self.seat is None else self.moments[-1].hands.get(self.seat, ())

    @property
    def open_ask(self) -> Asked | None:
        return self.asked if self.asking and not self.sent else None

    def latest(self, *kinds: type[E]) -> tuple[E | None, float]:
        """The last event of these kinds, and for how many seconds it has been on the screen."""
        for place in reversed(range(len(self.moments))):
            if isinstance(event := self.moments[place].event, kinds):
                return event, time.monotonic() - self.shown_at.get(place, -inf)
        return None, inf

    def name(self, seat: Seat) -> Line:
        return [(styles.of_seat(seat), self.names[seat])]

    def warn(self, text: str) -> None:
        self.note = [(styles.BAD, text)]

    def make(self, move: Move) -> None:
        """Send the move, or say why it is illegal."""
        if self.asked and self.send:
            try:
                self.asked.view.check(move)
            except IllegalMove as illegal:
                return self.warn(say(illegal.text))
            self.sent = move
            self.send(self.asked, move)
        return None


@dataclass(frozen=True)
class Dial:
    """A table option as the menu offers it. Dials of one option are joined with commas."""

    option: str
    label: str
    presets: Mapping[str, str]  # what to show for each value; the first is the default
    help: Mapping[str, str] = field(default_factory=dict)  # for the values that need their own


class GameScreen(ABC, Generic[S]):
    """The middle of the screen, and the keys that make moves. It holds only what is chosen and not yet sent."""

    def __init__(self, scene: Scene[S]) -> None:
        self.scene = scene

    def subtitle(self) -> str:
        """For the top bar, after the game's title."""
        return ""

    @abstractmethod
    def update(self) -> None:
        """The scene has changed: drop any choice that no longer stands."""

    @abstractmethod
    def draw(self, area: Area) -> Area:
        """Returns the part that is left for the log."""

    @abstractmethod
    def keys(self) -> list[Key]: ...

    @abstractmethod
    def prompt(self) -> Line:
        """What the player can do now, in two lines at most."""

    @abstractmethod
    def suggest(self, move: Move) -> str:
        """Set the move up, so that one key makes it, and say it in words."""

    @abstractmethod
    def suspense(self, event: Event) -> float:
        """For how many seconds this event keeps the next one off the screen."""


@dataclass(frozen=True)
class Display:
    """A game's `screen.py` has one of these, called DISPLAY."""

    screen: Callable[[Scene[Any]], GameScreen[Any]]
    pitch: Callable[[], str]  # the game in a sentence
    primer: Callable[[], list[str]]  # enough to start playing, in a few short paragraphs
    keys: Callable[[], dict[str, str]]  # what each does, for the help
    dials: Callable[[], list[Dial]]
    decorate: Callable[[str], Line]  # a sentence, with the cards that it names in their colours


def display_of(game: str) -> Display:
    found: Display = game_module(game, "screen").DISPLAY
    return found
