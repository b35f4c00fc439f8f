"""The easy bot plays like a beginner: it takes any meld that it spots, hoards its jokers, and fears dear tiles."""

from itertools import islice
from random import Random

from engine.contract import Advice, Card, Event, View
from engine.ginny_o.moves import Discard, Draw, Pass
from engine.ginny_o.state import GinnyOState
from engine.ginny_o.tiles import JOKER, RANK, SUIT, penalty
from engine.text import Text

PLAYS_SEEN = 100


class Easy:
    def __init__(self, random: Random) -> None:
        self._seed = random.getrandbits(64)

    def see(self, event: Event) -> None:
        """It remembers nothing."""

    def choose(self, view: View[GinnyOState]) -> Advice:
        state, rack = view.state, view.hand
        if state.must_draw:
            return Advice(Draw(), Text("A turn begins with a draw."))
        spare = [card for card in rack if card != JOKER] if state.drawn else rack  # jokers wait for the box to empty
        if plays := list(islice(state.plays(spare), PLAYS_SEEN)):
            # Seeded afresh, so that asking twice gives the same advice.
            spotted = Random(f"{self._seed} {rack}").choice(plays)
            return Advice(spotted.move, Text("These tiles make a meld."))
        if not state.drawn:
            return Advice(Pass(), Text("There is no play for these tiles."))
        card = max(spare or rack, key=lambda card: (_is_alone(card, rack), penalty([card])))
        return Advice(Discard(cards=(card,)), Text("There is no play, and {tile} would be dear to keep.", tile=card))


def _is_alone(card: Card, rack: tuple[Card, ...]) -> bool:
    return card != JOKER and not any(
        RANK[other] == RANK[card] or (SUIT[other] == SUIT[card] and abs(RANK[other] - RANK[card]) == 1)
        for other in rack
        if other not in (card, JOKER)
    )
