"""What a game's folder in `cli` provides, in its `text.py`, so that the game can be played in words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

from cli.text.language import _, plural
from engine.contract import Event, Seat, View
from engine.games import folder_of
from engine.options import Options

Names = Sequence[str]  # one for each seat


@dataclass(frozen=True)
class Section:
    """A part of a rules page. Its `example` is laid out by hand, and is never wrapped."""

    title: str
    paragraphs: Sequence[str]
    example: Sequence[str] = ()


def _rebuilt_pile(cards: int) -> str:
    return plural("The pile is rebuilt, with {count} card.", "The pile is rebuilt, with {count} cards.", cards)


@dataclass(frozen=True)
class GameText:
    """Each `Any` is the game's own `State`."""

    describe: Callable[[Event, Names], str]  # any of the game's events, and `Drew`
    explain_score: Callable[[Any, Seat], str]  # the arithmetic behind a seat's score
    show_table: Callable[[View[Any], Names], list[str]]  # all that a seat can see
    show_choice: Callable[[View[Any], Names], list[str]]  # what a seat needs when it must move, and what it may type
    notation: Callable[[], Mapping[str, str]]  # an example of each move, and what it means
    rules: Callable[[], list[Section]]
    show_board: Callable[[Any], list[str]] = lambda state: []  # what is worth a last look when the game is over
    show_options: Callable[[Options], Mapping[str, str]] = lambda options: {}  # values whose spelling is no help
    describe_rebuilt: Callable[[int], str] = _rebuilt_pile  # how many cards it has
    idle_options: Sequence[str] = ()  # table options that mean nothing in this game, and are not shown


def game_module(game: str, part: str) -> ModuleType:
    return import_module(f"cli.games.{folder_of(game)}.{part}")


def game_text(game: str) -> GameText:
    found: GameText = game_module(game, "text").TEXT
    return found


def rule(text: str) -> str:
    """What the published game says."""
    return _("Rule: {text}", text=text)


def ruling(text: str) -> str:
    """What it leaves open, and nodealer has settled."""
    return _("Ruling: {text}", text=text)
