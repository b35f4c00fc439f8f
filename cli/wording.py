"""What a game's folder in `cli` provides, in its `wording.py`, so that the game can be played in words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine.contract import Event, Seat, View
from engine.options import Options

Names = Sequence[str]  # one for each seat


@dataclass(frozen=True)
class Wording:
    """Each `Any` is the game's own `State`."""

    describe: Callable[[Event, Names], str]  # any of the game's events, and `Drew`
    explain_score: Callable[[Any, Seat], str]  # the arithmetic behind a seat's score
    show_options: Callable[[Options], Mapping[str, str]]  # the values that need more or less than their spelling
    rules: Callable[[], list[str]]  # paragraphs of Markdown
