"""The tiles on the board, and where more may go."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from engine.ginny_o.board import Board, Direction, Square
from engine.ginny_o.melds import MELDS, SHORTEST, flaw
from engine.ginny_o.moves import Place
from engine.ginny_o.tiles import Tile
from engine.text import IllegalMove

Line = dict[Square, Tile]  # tiles of one row or column, in reading order


@dataclass(frozen=True)
class Position:
    """A board with the tiles that lie on it, and the rules for adding more."""

    board: Board
    tiles: Mapping[Square, Tile] = field(default_factory=dict)
    groups: Mapping[Square, int] = field(default_factory=dict)  # numbered from 0, in the order that they began
    last_play: tuple[Square, ...] = ()

    @property
    def starts(self) -> frozenset[Square]:
        """A play that touches no tile must cover one of these."""
        return self.board.reds.difference(self.tiles) if self.tiles else frozenset((self.board.centre,))

    @cached_property
    def touching(self) -> dict[Square, set[int]]:
        """Each empty square that lies next to tiles, with their groups."""
        touching: dict[Square, set[int]] = {}
        for square, group in self.groups.items():
            for near in self.board.neighbours[square]:
                if near not in self.tiles:
                    touching.setdefault(near, set()).add(group)
        return touching

    def laid(self, move: Place) -> Line:
        """The square that each of the play's tiles lands on."""
        if move.square in self.tiles:
            raise IllegalMove("{square} is taken. Name the square of your first new tile.", square=str(move.square))
        laid: Line = {}
        square = move.square
        for tile in move.tiles:
            while square in self.tiles:
                square = square.step(move.direction)
            if square not in self.board.colours:
                raise self._off_the_board()
            laid[square] = tile
            square = square.step(move.direction)
        return laid

    def spell(self, laid: Mapping[Square, Tile]) -> Place:
        """The move that lays these tiles on these squares, whether or not they make melds."""
        squares = sorted(laid)
        if not squares:
            raise IllegalMove("A play needs at least one tile.")
        for square in squares:
            if square not in self.board.colours:
                raise self._off_the_board()
            if square in self.tiles:
                raise IllegalMove("{square} is taken.", square=str(square))
        if len({square.row for square in squares}) > 1 and len({square.column for square in squares}) > 1:
            raise IllegalMove("The tiles of one play lie in one row or one column.")
        direction = Direction.ACROSS if squares[0].row == squares[-1].row else Direction.DOWN
        move = Place(squares[0], direction, tuple(laid[square] for square in squares))
        for square in self.laid(move):
            if square not in laid:
                raise IllegalMove("{square} is empty, and a play may have no gap.", square=str(square))
        return move

    def beside(self, square: Square, direction: Direction, by: int) -> Line:
        """The unbroken line of tiles that ends just before the square (by -1), or begins just after it (by 1)."""
        found = []
        while tile := self.tiles.get(square := square.step(direction, by)):
            found.append((square, tile))
        return dict(found[::by])

    def melds(self, move: Place) -> list[Line]:
        """Every meld that the play makes or lengthens. This is where a play is judged."""
        laid = self.laid(move)
        self._check_contact(laid)
        along: Line = {}
        for square, tile in laid.items():
            along |= self._through(square, tile, move.direction)
        crossing = [self._through(square, tile, move.direction.crossing) for square, tile in laid.items()]
        lines = [line for line in (along, *crossing) if len(line) > 1]
        if not lines:
            raise IllegalMove("{square} would be a tile alone, which is no meld.", square=str(move.square))
        for line in lines:
            _check_meld(line)
        return lines

    def after(self, move: Place) -> "Position":
        """The position after a legal play."""
        laid = self.laid(move)
        group = min(self._groups_touched(laid), default=len(set(self.groups.values())))
        return Position(self.board, {**self.tiles, **laid}, {**self.groups, **dict.fromkeys(laid, group)}, tuple(laid))

    def _through(self, square: Square, tile: Tile, direction: Direction) -> Line:
        return self.beside(square, direction, -1) | {square: tile} | self.beside(square, direction, 1)

    def _groups_touched(self, laid: Line) -> set[int]:
        return {self.groups[near] for square in laid for near in self.board.neighbours[square] if near in self.groups}

    def _check_contact(self, laid: Line) -> None:
        groups = self._groups_touched(laid)
        if len(groups) > 1:
            raise IllegalMove("{line} would join groups that began on different red squares.", line=_name(laid))
        if groups or not self.starts.isdisjoint(laid):
            return
        if not self.tiles:
            raise IllegalMove("The first play must cover the centre, {square}.", square=str(self.board.centre))
        raise IllegalMove("{line} touches no tile, so it must cover a free red square.", line=_name(laid))

    def _off_the_board(self) -> IllegalMove:
        corner = Square(self.board.height - 1, self.board.width - 1)
        return IllegalMove("That goes off the board, which runs from A1 to {corner}.", corner=str(corner))


def _check_meld(line: Line) -> None:
    faces = tuple(tile.face for tile in line.values())
    if len(faces) < SHORTEST:
        raise IllegalMove("{line} would be two tiles, which is no meld.", line=_name(line))
    if faces not in MELDS:
        raise IllegalMove(
            "{line} would be {tiles}, which is no meld: {rule}.",
            line=_name(line),
            tiles=" ".join(faces),
            rule=flaw(faces),
        )


def _name(line: Line) -> str:
    """Such as "H8-H10"."""
    first, *rest = line
    return f"{first}-{rest[-1]}" if rest else str(first)
