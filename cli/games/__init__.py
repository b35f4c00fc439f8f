"""Every game that the interface can show. A game's own folder here is named after it, and is imported on demand."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

TYPE_CHECKING = False  # importing typing would slow `--help`
if TYPE_CHECKING:
    from cli.text.game_text import GameText

NAMES = ("spicy", "ginny-o")  # the first is the default


def game_module(game: str, part: str) -> ModuleType:
    return import_module(f"cli.games.{game.replace('-', '_')}.{part}")


def game_text(game: str) -> GameText:
    found: GameText = game_module(game, "text").TEXT
    return found
