"""What a seat can expect of its next turn, and of its opponents', from the tiles that it has not seen."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from engine.contract import Card, View
from engine.ginny_o.board import Direction, Square
from engine.ginny_o.moves import Place
from engine.ginny_o.position import Position
from engine.ginny_o.scoring import score
from engine.ginny_o.slots import crossing
from engine.ginny_o.state import GinnyOState
from engine.ginny_o.tiles import JOKER, VALUES, MeldKind, Tile
from engine.text import IllegalMove

PROSPECTS_SEEN = 300
STAYS_OPEN = 0.7  # the chance that a play is still there a turn later
ORDINARY_TURN = 15  # what a turn brings when none of the prospects comes off


class Prospect(NamedTuple):
    """A play that the rack has, or would have with the `wanted` tile."""

    points: int
    uses: frozenset[Card]
    wanted: Card | None
    squares: frozenset[Square]


class Outlook:
    """The hard bot's estimate of what its tiles may score later, given the tiles that it has not seen."""

    def __init__(self, view: View[GinnyOState]) -> None:
        self._state = view.state
        self._unseen = view.state.unplaced() - Counter(view.hand)
        self._unseen_count = max(1, self._unseen.total())
        # Each rival draws one more before playing.
        self._rivals_tiles = sum(view.state.racks) - len(view.hand) + min(len(view.state.playing) - 1, view.state.box)
        self._prospects = sorted(self._find_prospects(view.hand), key=lambda prospect: -prospect.points)

    def promise(self, kept: Collection[Card], draws: int, covered: Collection[Square] = ()) -> float:
        """How far the next turn should beat an ordinary one, with these tiles and so many new ones."""
        held = set(kept)
        counted: set[Card | None] = set()
        promise, missed = 0.0, 1.0
        for points, uses, wanted, squares in self._prospects:
            if wanted not in counted and uses <= held and squares.isdisjoint(covered):
                counted.add(wanted)
                chance = STAYS_OPEN * (self._chance(self._unseen[wanted], draws) if wanted else 1)
                promise += missed * chance * max(1, points - ORDINARY_TURN)
                missed *= 1 - chance
        return promise

    def opened(self, move: Place, kept: Collection[Card]) -> tuple[float, float]:
        """What lengthening this play's meld should bring some rival, and what it should bring this seat."""
        counted: set[Card] = set()
        theirs, ours, missed = 0.0, 0.0, 1.0
        for points, face in sorted(self._lengthenings(self._state.position.after(move)), reverse=True):
            if face not in counted:
                chance = self._chance(self._unseen[face] + (0 if counted else self._unseen[JOKER]), self._rivals_tiles)
                counted.add(face)
                theirs += missed * chance * points
                missed *= 1 - chance
                if face in kept:
                    ours = max(ours, missed * points)
        return theirs, ours

    def _find_prospects(self, rack: Collection[Card]) -> Iterator[Prospect]:
        # One joker in place of the rack's own stands for whichever tile comes next.
        faces = [card for card in rack if card != JOKER]
        for points, move in islice(self._state.plays([*faces, JOKER]), PROSPECTS_SEEN):
            wanted = next((tile.face for tile in move.tiles if tile.joker), None)
            if not wanted or self._unseen[wanted]:
                points += VALUES[MeldKind.RUN][wanted] if wanted else 0
                squares = frozenset(self._state.position.laid(move))
                yield Prospect(points, frozenset(move.cards) - {JOKER}, wanted, squares)

    def _lengthenings(self, after: Position) -> Iterator[tuple[int, Card]]:
        """The points and face of each single tile that would fit at an end of the last play's melds."""
        for direction in Direction:
            ends = {
                square.step(direction, by * (len(after.beside(square, direction, by)) + 1))
                for square in after.last_play
                for by in (-1, 1)
            }
            for end in sorted(ends):
                met = crossing(after, end, direction.crossing)
                for face in met.faces if met else ():
                    try:
                        melds = score(after, Place(end, direction, (Tile(face),)), self._state.extension)
                    except IllegalMove:
                        continue
                    yield sum(meld.points for meld in melds), face

    def _chance(self, outs: int, draws: int) -> float:
        """That one of so many unseen tiles is among so many drawn."""
        missed = 1.0
        for out in range(outs):
            missed *= max(0, 1 - draws / max(1, self._unseen_count - out))
        return 1 - missed
