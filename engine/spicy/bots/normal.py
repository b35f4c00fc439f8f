"""A good casual player. It knows the rules of thumb, and keeps no count of cards or of who lies."""

from random import Random

from engine.contract import Advice, Event, Priority, Seat, View, Wait
from engine.spicy.bots.claims import Claim, chance_that_nothing_fits, copies, is_handy, plays, spare_cards
from engine.spicy.bots.dice import Dice
from engine.spicy.cards import Declaration, Trait
from engine.spicy.events import Played, Revealed
from engine.spicy.moves import Challenge, Pass
from engine.spicy.state import SpicyState, Top
from engine.text import Text

# Chances of a challenge.
DOUBT_OF_CORNERED_PLAYER = 0.8
DOUBT_OF_COPY = 0.15
DOUBT_FOR_EACH_TWIN_HELD = 0.15
NAMES_NUMBER = 0.65  # of two half-truths, a false number is the easier one to find in a hand
# The chance of a lie when nothing fits, by how many of its traits would be false.
NERVE = {1: 0.95, 2: 0.6}


class Normal:
    """The normal bot. It remembers only the last two declarations."""

    def __init__(self, seat: Seat, random: Random) -> None:
        self._dice = Dice(random)
        self._top: Declaration | None = None
        self._under_top: Declaration | None = None

    def see(self, event: Event) -> None:
        match event:
            case Played(declared=declared):
                self._under_top, self._top = self._top, declared
            case Revealed():
                self._top = None

    def choose(self, view: View[SpicyState]) -> Advice:
        state, top = view.state, view.state.top
        kinds = state.priorities(view.seat)
        claims = [claim for claim in copies(view) if not claim.false] or plays(view)
        if top and Priority.CHALLENGE in kinds:
            dice = self._dice.for_top_card(state)
            trait = Trait.NUMBER if dice.random() < NAMES_NUMBER else Trait.SPICE
            challenge = Challenge(None if top.copy else trait)
            if top.last:
                return Advice(challenge, Text("Letting a last card go gives away a trophy."))
            if dice.random() < self._doubt(view, top):
                return Advice(challenge, Text("That looks like a bluff."))
        if claims and (advice := _lay(view, claims, self._dice.for_turn(state))):
            return advice
        if Priority.TURN in kinds:
            return Advice(Pass(), Text("Nothing fits, and a bluff is too risky."))
        return Advice(Wait(), Text("It may well be true."))

    def _doubt(self, view: View[SpicyState], top: Top) -> float:
        """The fewer cards would have fitted, and the smaller the hand, the likelier a lie."""
        state = view.state
        cornered = chance_that_nothing_fits(state, self._under_top, state.hands[top.seat] + 1)
        doubt = DOUBT_OF_COPY if top.copy else DOUBT_OF_CORNERED_PLAYER * cornered**2
        doubt += DOUBT_FOR_EACH_TWIN_HELD * view.hand.count(str(top.declared))
        # The others doubt too, and a table at which every card is challenged is no fun.
        return doubt / (len(state.playing) - 1)


def _lay(view: View[SpicyState], claims: list[Claim], dice: Random) -> Advice | None:
    """The truest claim, made with a card that will not be missed."""
    best = min(claims, key=lambda claim: (len(claim.false), is_handy(claim.card), dice.random()))
    move = best.move(spare_cards(view, best))
    if not best.false:
        return Advice(move, Text("It is true, so no challenge can hurt."))
    if dice.random() < NERVE[len(best.false)]:
        return Advice(move, Text("Nothing fits, so try a bluff."))
    return None
