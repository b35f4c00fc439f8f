"""The normal bot takes the best-scoring play, and otherwise keeps the tiles nearest to a meld."""

from collections import Counter
from collections.abc import Sequence

from engine.contract import Advice, Card, Event, View
from engine.ginny_o.melds import MELDS, SHORTEST
from engine.ginny_o.moves import Discard, Draw, Pass
from engine.ginny_o.state import GinnyOState
from engine.ginny_o.tiles import FACES, JOKER, penalty
from engine.text import Text

_TRIOS = sorted({tuple(sorted(faces)) for faces in MELDS if len(faces) == SHORTEST})
_PARTNERS = {face: [[other for other in trio if other != face] for trio in _TRIOS if face in trio] for face in FACES}


class Normal:
    def see(self, event: Event) -> None:
        """The view holds all that it uses."""

    def choose(self, view: View[GinnyOState]) -> Advice:
        state, rack = view.state, view.hand
        if state.must_draw:
            return Advice(Draw(), Text("A turn begins with a draw."))
        if play := next(state.plays(rack), None):
            return Advice(play.move, Text("No play scores more than this one's {points}.", points=play.points))
        if not state.drawn:
            return Advice(Pass(), Text("There is no play for these tiles."))
        unplaced = state.unplaced()
        card = min(rack, key=lambda card: (_nearness(card, rack, unplaced), -penalty([card])))
        return Advice(Discard(cards=(card,)), Text("There is no play, and {tile} is furthest from a meld.", tile=card))


def _nearness(card: Card, rack: Sequence[Card], unplaced: Counter[Card]) -> int:
    if card == JOKER:
        return 1000
    if rack.count(card) > 1:
        return 0
    return sum((one in rack) * unplaced[other] + (other in rack) * unplaced[one] for one, other in _PARTNERS[card])
