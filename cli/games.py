"""Every game that the interface can show. A game's own folder here is named after it, and is imported on demand."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

TYPE_CHECKING = False  # importing typing would slow `--help`
if TYPE_CHECKING:
    from cli.wording import Wording

NAMES = ("spicy", "ginny-o")  # the first is the default


def game_module(game: str, part: str) -> ModuleType:
    return import_module(f"cli.{game.replace('-', '_')}.{part}")


def wording(game: str) -> Wording:
    found: Wording = game_module(game, "wording").WORDING
    return found
