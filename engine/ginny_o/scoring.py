"""What a play scores, with the arithmetic."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from math import prod

from engine.ginny_o.board import MELD_TIMES, TILE_TIMES
from engine.ginny_o.melds import MELDS
from engine.ginny_o.moves import Place
from engine.ginny_o.position import Line, Position
from engine.ginny_o.tiles import VALUES, MeldKind, Tile


class Extension(StrEnum):
    """Which tiles of a lengthened meld score."""

    WHOLE_MELD = "whole-meld"
    NEW_TILES = "new-tiles"


@dataclass(frozen=True)
class ScoredMeld:
    """`squares`, `tiles` and `values` run side by side. A value includes yellow and green, and `times` red and blue."""

    kind: MeldKind
    lengthened: bool
    squares: tuple[str, ...]
    tiles: tuple[Tile, ...]
    values: tuple[int, ...]
    times: int
    points: int
    arithmetic: str  # such as "(7 + 7 + 7) x 3 = 63"


def score(position: Position, move: Place, extension: Extension) -> tuple[ScoredMeld, ...]:
    """Meld by meld. Raises `IllegalMove` if the play is none."""
    return tuple(_score_meld(position, line, extension) for line in position.melds(move))


def _score_meld(position: Position, line: Line, extension: Extension) -> ScoredMeld:
    kind = MELDS[tuple(tile.face for tile in line.values())]
    covered = {square: position.board.colours[square] for square in line if square not in position.tiles}
    # Two tiles never lie side by side except in a meld.
    lengthened = any(one not in covered and other not in covered for one, other in pairwise(line))
    times = prod(MELD_TIMES[colour] for colour in covered.values())
    values, terms, earlier = [], [], 0
    for square, tile in line.items():
        value = VALUES[kind][tile.card]
        if lengthened and square not in covered:
            values.append(value if extension is Extension.WHOLE_MELD else 0)
            earlier += values[-1]
        else:
            tile_times = TILE_TIMES[covered[square]] if square in covered else 1
            values.append(value * tile_times)
            terms.append(f"{value}x{tile_times}" if tile_times > 1 else str(value))
    points = earlier + (sum(values) - earlier) * times
    arithmetic = " + ".join(terms)
    if times > 1:
        arithmetic = f"({arithmetic}) x {times}" if terms[1:] else f"{arithmetic} x {times}"
    if earlier:
        arithmetic = f"{earlier} + {arithmetic}"
    squares, tiles = tuple(map(str, line)), tuple(line.values())
    return ScoredMeld(kind, lengthened, squares, tiles, tuple(values), times, points, f"{arithmetic} = {points}")
