"""A play being laid out: the rack in its order, the cursor, and the tiles that are down but not yet played."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from engine.contract import Card
from engine.ginny_o.board import Direction, Square
from engine.ginny_o.melds import MELDS
from engine.ginny_o.moves import Place
from engine.ginny_o.state import GinnyOState
from engine.ginny_o.tiles import FACES, JOKER, SUITS, Tile, in_order
from engine.text import IllegalMove


class Draft:
    """The tiles that the player has laid out and not yet played, with the cursor and the order of the rack."""

    def __init__(self, state: GinnyOState) -> None:
        self.state = state
        self.rack: list[Card] = []
        self.cursor = state.position.board.centre
        self.direction = Direction.ACROSS
        self.by_suit = False
        self.tiles: dict[Square, Tile] = {}  # in the order that they were laid
        self.places: dict[Square, int] = {}  # where in the rack each came from

    def follow(self, state: GinnyOState, hand: Sequence[Card]) -> None:
        """A drawn tile joins the end of the rack, so the others keep their keys, and a play laid out early stands."""
        self.state = state
        gained, lost = Counter(hand) - Counter(self.rack), Counter(self.rack) - Counter(hand)
        if lost or any(square in state.position.tiles for square in self.tiles):
            self.tiles, self.places = {}, {}
        if state.drawn and not lost and gained.total() == 1:
            self.rack += gained
        elif gained or lost:
            self._arrange(hand)

    def sort(self) -> None:
        self.by_suit = not self.by_suit
        self._arrange(self.rack)

    def move(self, direction: Direction, by: int) -> None:
        if (square := self.cursor.step(direction, by)) in self.state.position.board.colours:
            self.cursor = square

    def turn(self) -> None:
        """In mid-play the cursor swings round the last tile."""
        self.direction = self.direction.crossing
        if len(self.tiles) == 1:
            self.cursor = self._next_free(next(iter(self.tiles))) or self.cursor

    def lay(self, place: int) -> Square | None:
        """Put this tile of the rack on the first free square from the cursor."""
        if square := self._next_free(self.cursor):
            card = self.rack[place]
            if (
                self.tiles
                and (last := list(self.tiles)[-1])
                and (last.row == square.row) != (last.column == square.column)
            ):
                self.direction = Direction.ACROSS if last.row == square.row else Direction.DOWN
            self.tiles[square] = Tile(self._likeliest(square), joker=True) if card == JOKER else Tile(card)
            self.places[square] = place
            self.cursor = self._next_free(square) or square
        return square

    def take_back(self, square: Square) -> None:
        del self.tiles[square], self.places[square]
        self.cursor = square

    def clear(self) -> None:
        for square in reversed(list(self.tiles)):
            self.take_back(square)

    def show(self, move: Place) -> None:
        self.tiles, self.direction = self.state.position.laid(move), move.direction
        self.cursor = self._next_free(move.square) or move.square
        self._arrange_places()

    def play(self) -> tuple[Place, int]:
        """With its points. Raises `IllegalMove`, which says why it is none."""
        move = self.state.position.spell(self.tiles)
        return move, sum(meld.points for meld in self.state.score(move))

    def _arrange(self, cards: Sequence[Card]) -> None:
        self.rack = list(in_order(cards))
        if self.by_suit:
            self.rack.sort(key=lambda card: len(SUITS) if card == JOKER else SUITS.index(card[-1]))
        self._arrange_places()

    def _arrange_places(self) -> None:
        self.places = {}
        for square, tile in self.tiles.items():
            free = (at for at, card in enumerate(self.rack) if card == tile.card and at not in self.places.values())
            self.places[square] = next(free)

    def _next_free(self, square: Square) -> Square | None:
        while square in self.tiles or square in self.state.position.tiles:
            square = square.step(self.direction)
        return square if square in self.state.position.board.colours else None

    def _likeliest(self, square: Square) -> Card:
        """A first guess at a joker's face: one that completes a play, or else one that could begin a meld."""
        position = self.state.position
        for face in FACES:
            with suppress(IllegalMove):
                position.melds(position.spell(self.tiles | {square: Tile(face, joker=True)}))
                return face
        laid = replace(position, tiles={**position.tiles, **self.tiles})
        before = tuple(tile.face for tile in laid.beside(square, self.direction, -1).values())
        held = {card for place, card in enumerate(self.rack) if place not in self.places.values()}
        melds = [meld for meld in MELDS if len(meld) == max(len(before) + 1, 3) and meld[: len(before)] == before]
        best = max(melds, key=lambda meld: len(held.intersection(meld[len(before) + 1 :])), default=None)
        return best[len(before)] if best else FACES[0]
