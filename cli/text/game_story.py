"""What a game's folder in `cli` provides, in its `story.py`, so that a game can be told and counted afterwards."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from cli.text.game_text import Names, game_module
from engine.contract import Event, Seat


@dataclass(frozen=True)
class Feat:
    """Something that is counted for each player. Its `name` reaches programs and stored files, so it never changes."""

    name: str
    label: str
    is_best: bool = False  # the greatest amount counts, and not the sum

    def combine(self, one: int, other: int) -> int:
        return max(one, other) if self.is_best else one + other


@dataclass(frozen=True)
class GameStory:
    """It is given events as everyone saw them, so it cannot give a secret card away."""

    feats: Callable[[], list[Feat]]
    credit: Callable[[Event], Iterable[tuple[Seat, str, int]]]  # who gains how much of which feat
    tell: Callable[[Sequence[Event], Names], list[str]]  # at most three short sentences
    highlights: Callable[[Sequence[Event]], list[int]]  # the places of the events that a replay jumps to
    highlight_name: Callable[[], str]


def game_story(game: str) -> GameStory:
    found: GameStory = game_module(game, "story").STORY
    return found
