"""Every game there is. A game's folders in `engine` and `cli/games` are named after it, and imported on demand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from importlib import import_module

TYPE_CHECKING = False  # importing typing would slow `--help`
if TYPE_CHECKING:
    from engine.contract import Rules

NAMES = ("spicy", "ginny-o")  # the first is the default


def folder_of(game: str) -> str:
    return game.replace("-", "_")


class _Games(Mapping[str, "Rules"]):
    def __getitem__(self, game: str) -> Rules:
        if game not in NAMES:
            raise KeyError(game)
        rules: Rules = import_module(f"engine.{folder_of(game)}").RULES
        return rules

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)


GAMES: Mapping[str, Rules] = _Games()
