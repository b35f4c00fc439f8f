"""A good casual player. It knows the rules of thumb, and keeps no count of cards or of who lies."""

from random import Random

from engine.contract import Advice, Event, Priority, Seat, View, Wait
from engine.spicy.bots.claims import Claim, copies, is_handy, plays, spare_cards
from engine.spicy.bots.dice import Dice
from engine.spicy.cards import Trait
from engine.spicy.moves import Challenge, Pass
from engine.spicy.state import SpicyState, Top
from engine.text import Text

# The chance of a challenge is the sum of the doubts that apply.
DOUBT = 0.15
DOUBT_OF_SHORT_HAND = 0.25
DOUBT_OF_HIGH_NUMBER = 0.15
DOUBT_FOR_EACH_TWIN_HELD = 0.25
DOUBT_WHEN_STUCK = 0.15
SHORT_HAND = 2
HIGH_NUMBER = 9
# The chance of a lie when nothing fits, by how many of its traits would be false.
NERVE = {1: 0.85, 2: 0.4}


class Normal:
    def __init__(self, seat: Seat, random: Random) -> None:
        self._dice = Dice(random)

    def see(self, event: Event) -> None:
        """It goes by what is on the table."""

    def choose(self, view: View[SpicyState]) -> Advice:
        state, top = view.state, view.state.top
        kinds = state.priorities(view.seat)
        true_copies = [claim for claim in copies(view) if not claim.false]
        claims = true_copies or plays(view)
        if top and Priority.CHALLENGE in kinds:
            dice = self._dice.for_top_card(state)
            challenge = Challenge(None if top.copy else dice.choice(list(Trait)))
            if top.last:
                return Advice(challenge, Text("Letting a last card go gives away a trophy."))
            if dice.random() < _doubt(view, top, claims):
                return Advice(challenge, Text("That looks like a bluff."))
        if claims and (advice := _lay(view, claims, self._dice.for_turn(state))):
            return advice
        if Priority.TURN in kinds:
            return Advice(Pass(), Text("Nothing fits, and a bluff is too risky."))
        return Advice(Wait(), Text("It may well be true."))


def _doubt(view: View[SpicyState], top: Top, claims: list[Claim]) -> float:
    state = view.state
    doubt = (
        DOUBT
        + DOUBT_OF_SHORT_HAND * (state.hands[top.seat] <= SHORT_HAND)
        + DOUBT_OF_HIGH_NUMBER * (top.declared.number >= HIGH_NUMBER)
        + DOUBT_FOR_EACH_TWIN_HELD * view.hand.count(str(top.declared))
        + DOUBT_WHEN_STUCK * (bool(claims) and all(claim.false for claim in claims))
    )
    # The others doubt too, and a table at which every card is challenged is no fun.
    return doubt / (len(state.playing) - 1)


def _lay(view: View[SpicyState], claims: list[Claim], dice: Random) -> Advice | None:
    """The truest claim, made with a card that will not be missed."""
    best = min(claims, key=lambda claim: (len(claim.false), is_handy(claim.card), dice.random()))
    move = best.move(spare_cards(view, best))
    if not best.false:
        return Advice(move, Text("It is true, so no challenge can hurt."))
    if len(view.hand) == 1 and len(best.false) == 1:
        return Advice(move, Text("It is half true, and a trophy is worth the risk."))
    if dice.random() < NERVE[len(best.false)]:
        return Advice(move, Text("Nothing fits, so try a bluff."))
    return None
