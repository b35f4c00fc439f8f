"""Every play that a rack has, best first.

Jokers can give a rack hundreds of thousands of plays. So each slot gets a ceiling on its score, and is filled only
once the plays that are certain to beat it have been taken.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations, count, pairwise
from math import prod
from operator import mul
from typing import NamedTuple

from engine.contract import Card
from engine.ginny_o.board import MELD_TIMES, TILE_TIMES, Direction, Square
from engine.ginny_o.melds import MELDS, Faces
from engine.ginny_o.moves import Place
from engine.ginny_o.position import Line, Position
from engine.ginny_o.scoring import Extension
from engine.ginny_o.slots import Search, Slot
from engine.ginny_o.tiles import FACES, JOKER, VALUES, MeldKind, Tile

_TILES = {(face, joker): Tile(face, joker) for face in FACES for joker in (False, True)}


class ScoredPlay(NamedTuple):
    points: int
    move: Place


class _EmptySquare(NamedTuple):
    """An empty square of a slot. Its tile's value counts `along` times in the slot, and `across` in a crossing meld."""

    place: int
    along: int
    across: int
    values_across: dict[Card, int]


class _Priced(NamedTuple):
    """A slot with its scoring worked out, but for the new tiles."""

    slot: Slot
    blanks: list[_EmptySquare]
    earlier: dict[MeldKind, int]  # what the tiles on the board bring, if the slot becomes a set or a run


def plays(position: Position, rack: Sequence[Card], extension: Extension) -> Iterator[ScoredPlay]:
    search = Search(position, rack)
    priced = [_price(position, search, slot, extension) for slot in search.slots()]
    values = sorted((VALUES[MeldKind.SET][card] for card in set(rack)), reverse=True)
    ceilings = sorted((-_ceiling(each, values), number) for number, each in enumerate(priced))
    waiting: list[tuple[int, int, _Priced, Faces, tuple[int, ...]]] = []
    arrival = count()
    for ceiling, number in ceilings:
        while waiting and waiting[0][0] <= ceiling:
            yield _play(*heappop(waiting))
        for points, faces, jokers in _fillings(priced[number], rack):
            heappush(waiting, (-points, next(arrival), priced[number], faces, jokers))
    while waiting:
        yield _play(*heappop(waiting))


def _price(position: Position, search: Search, slot: Slot, extension: Extension) -> _Priced:
    colours, tiles = position.board.colours, position.tiles
    times = prod(MELD_TIMES[colours[square]] for square in slot.squares if square not in tiles)
    blanks, crossed = [], 0
    for place, square in enumerate(slot.squares):
        if square in tiles:
            continue
        tile_times, meld_times = TILE_TIMES[colours[square]], MELD_TIMES[colours[square]]
        if met := search.crossing(square, slot.direction):
            kind = MeldKind.SET if len({tile.face[:-1] for tile in met.tiles.values()}) == 1 else MeldKind.RUN
            crossed += _earlier(met.tiles, slot.direction.crossing, kind, meld_times, extension)
            blanks.append(_EmptySquare(place, tile_times * times, tile_times * meld_times, VALUES[kind]))
        else:
            blanks.append(_EmptySquare(place, tile_times * times, 0, VALUES[MeldKind.RUN]))
    taken = {square: tiles[square] for square in slot.squares if square in tiles}
    earlier = {kind: crossed + _earlier(taken, slot.direction, kind, times, extension) for kind in VALUES}
    return _Priced(slot, blanks, earlier)


def _earlier(taken: Line, direction: Direction, kind: MeldKind, times: int, extension: Extension) -> int:
    """What a meld's tiles that are on the board already add to its score."""
    if not taken:
        return 0
    points = sum(VALUES[kind][tile.card] for tile in taken.values())
    if any(one.step(direction) == other for one, other in pairwise(taken)):
        return points if extension is Extension.WHOLE_MELD else 0
    return points * times


def _ceiling(priced: _Priced, values: list[int]) -> int:
    """As if the dearest tiles went on the best squares."""
    weights = sorted((blank.along + blank.across for blank in priced.blanks), reverse=True)
    return priced.earlier[MeldKind.SET] + sum(map(mul, weights, values))


def _fillings(priced: _Priced, rack: Sequence[Card]) -> Iterator[tuple[int, Faces, tuple[int, ...]]]:
    """Each way to fill the slot: its points, the meld, and the places that jokers take."""
    jokers, held = rack.count(JOKER), set(rack)
    for faces in priced.slot.melds():
        kind = MELDS[faces]
        worth: dict[int, int] = {}
        lacking: tuple[int, ...] = ()
        for place, along, across, values_across in priced.blanks:
            if (face := faces[place]) in held:
                worth[place] = VALUES[kind][face] * along + values_across[face] * across
            else:
                lacking += (place,)
        points = priced.earlier[kind] + sum(worth.values())
        yield points, faces, lacking
        for spare in range(1, min(jokers - len(lacking), len(worth)) + 1):
            for replaced in combinations(worth, spare):
                yield points - sum(worth[place] for place in replaced), faces, lacking + replaced


def _play(minus_points: int, _arrival: int, priced: _Priced, faces: Faces, jokers: tuple[int, ...]) -> ScoredPlay:
    first: Square = priced.slot.squares[priced.blanks[0].place]
    tiles = tuple(_TILES[faces[blank.place], blank.place in jokers] for blank in priced.blanks)
    return ScoredPlay(-minus_points, Place(first, priced.slot.direction, tiles))
