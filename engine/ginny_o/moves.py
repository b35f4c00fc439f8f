"""Ginny-O's moves, in their one written form."""

from dataclasses import dataclass

from engine.contract import Move
from engine.ginny_o.board import Direction, Square
from engine.ginny_o.tiles import Tile


@dataclass(frozen=True)
class Draw(Move):
    def __str__(self) -> str:
        return "draw"


@dataclass(frozen=True)
class Place(Move):
    """The new tiles in order from `square`, skipping any that are on the board. `cards` follows from them."""

    face_up = True
    square: Square
    direction: Direction
    tiles: tuple[Tile, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", tuple(tile.card for tile in self.tiles))
        if len(self.tiles) == 1:  # so that every play has one spelling
            object.__setattr__(self, "direction", Direction.ACROSS)

    def __str__(self) -> str:
        return f"place {self.square} {self.direction} {' '.join(map(str, self.tiles))}"


@dataclass(frozen=True)
class Discard(Move):
    def __str__(self) -> str:
        return f"discard {' '.join(self.cards)}"


@dataclass(frozen=True)
class Exchange(Move):
    def __str__(self) -> str:
        return f"exchange {' '.join(self.cards)}"


@dataclass(frozen=True)
class Pass(Move):
    def __str__(self) -> str:
        return "pass"
