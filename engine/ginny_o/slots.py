"""Where a rack can play: the stretches of the board that it can make into melds.

A choice of melds is an integer with one bit for each entry of `MELDS`, so one `&` tests a square against them all.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.contract import Card
from engine.ginny_o.board import Direction, Square
from engine.ginny_o.melds import LONGEST, MELDS, SHORTEST, Faces
from engine.ginny_o.position import Line, Position
from engine.ginny_o.tiles import FACES, JOKER

_NUMBERED = tuple(MELDS)
_ALL = (1 << len(_NUMBERED)) - 1


def _index() -> tuple[list[int], list[dict[Card, int]]]:
    of_length = [0] * (LONGEST + 1)
    having = [dict.fromkeys(FACES, 0) for _ in range(LONGEST)]
    for number, faces in enumerate(_NUMBERED):
        of_length[len(faces)] |= 1 << number
        for place, face in enumerate(faces):
            having[place][face] |= 1 << number
    return of_length, having


_OF_LENGTH, _HAVING = _index()  # the melds of each length, and those with each face at each place


class Slot(NamedTuple):
    """The squares of a whole meld, taken or not, and the melds that the rack can legally make there."""

    direction: Direction
    squares: tuple[Square, ...]
    choice: int

    def melds(self) -> Iterator[Faces]:
        return _listed(self.choice)


class Crossing(NamedTuple):
    """The tiles that an empty square lies between, and the faces that would make a meld of them."""

    tiles: Line
    faces: Faces


def crossing(position: Position, square: Square, direction: Direction) -> Crossing | None:
    """What a tile on this square would meet at right angles to a play in this direction."""
    if square not in position.touching:
        return None
    before, after = (position.beside(square, direction.crossing, by) for by in (-1, 1))
    if not before and not after:
        return None
    faces = _between(tuple(tile.face for tile in before.values()), tuple(tile.face for tile in after.values()))
    return Crossing(before | after, faces)


def can_play(position: Position, tiles: Collection[Card]) -> bool:
    """Whether any play can be made from these tiles, however many they are."""
    # Any three neighbours in a meld are a meld, so a longer play always holds one of at most three tiles.
    return any(Search(position, tiles, most=SHORTEST).slots())


class Search:
    """One rack's search of one position, for plays of up to `most` tiles."""

    def __init__(self, position: Position, rack: Collection[Card], most: int = LONGEST) -> None:
        self._position = position
        self._most = min(most, len(rack))
        self._jokers = min(self._most, sum(card == JOKER for card in rack))
        faces = set(rack) - {JOKER}
        # No meld has two faces at one place, so these sums are unions.
        self._held = [sum(having[face] for face in faces) for having in _HAVING]
        self._starts = position.starts
        self._crossings: dict[Direction, dict[Square, Crossing | None]] = {direction: {} for direction in Direction}

    def slots(self) -> Iterator[Slot]:
        """Between them they hold every legal play once."""
        tiles = self._position.tiles
        contacts = self._starts.union(self._position.touching)
        reach = self._reach()
        for direction, lines in self._position.board.lines.items():
            for line in lines:
                if contacts.isdisjoint(line):
                    continue
                for first in range(len(line) - SHORTEST + 1):
                    if first and line[first - 1] in tiles:
                        continue
                    if line[first] in tiles or not contacts.isdisjoint(line[first : first + reach]):
                        yield from self._slots_from(direction, line[first:])

    def crossing(self, square: Square, direction: Direction) -> Crossing | None:
        known = self._crossings[direction]
        if square not in known:
            known[square] = crossing(self._position, square, direction)
        return known[square]

    def _reach(self) -> int:
        """How many tiles the rack can lay in a row before it needs one from the board."""
        within = [_ALL] * (self._jokers + 1)
        for place in range(self._most):
            within = self._lay(within, place)
            if not within[-1]:
                return place
        return self._most

    def _lay(self, within: list[int], place: int) -> list[int]:
        """`within[n]` is the melds that have needed at most n jokers so far. The rack supplies one more place."""
        held = self._held[place]
        fewer, narrowed = 0, []
        for melds in within:
            narrowed.append(melds & held | fewer)
            fewer = melds
        return narrowed

    def _slots_from(self, direction: Direction, line: tuple[Square, ...]) -> Iterator[Slot]:
        """The slots that begin on the line's first square."""
        tiles, touching = self._position.tiles, self._position.touching
        fitting, within = _ALL, [_ALL] * (self._jokers + 1)
        groups: set[int] = set()
        laid, starts, crosses = 0, False, False
        for place, square in enumerate(line[:LONGEST]):
            if square in tiles:
                fitting &= _HAVING[place][tiles[square].face]
            else:
                laid += 1
                within = self._lay(within, place)
                starts = starts or square in self._starts
                if square in touching:
                    groups |= touching[square]
                    if met := self.crossing(square, direction):
                        fitting &= sum(_HAVING[place][face] for face in met.faces)
                        crosses = True
            possible = fitting & within[-1]
            if not possible or laid > self._most or len(groups) > 1:
                return
            choice = possible & _OF_LENGTH[place + 1]
            if choice and laid and (groups or starts):
                runs_on = place + 1 < len(line) and line[place + 1] in tiles
                found_across = laid == 1 and crosses and direction is Direction.DOWN
                if not runs_on and not found_across:
                    yield Slot(direction, line[: place + 1], choice)


@lru_cache(maxsize=4096)
def _between(before: Faces, after: Faces) -> Faces:
    return tuple(face for face in FACES if (*before, face, *after) in MELDS)


def _listed(choice: int) -> Iterator[Faces]:
    while choice:
        number = choice.bit_length() - 1
        choice ^= 1 << number
        yield _NUMBERED[number]
