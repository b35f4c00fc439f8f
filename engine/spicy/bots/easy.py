"""A beginner: honest when it can be, shy of lying, and slow to accuse."""

from random import Random

from engine.contract import Advice, Event, Priority, Seat, View, Wait
from engine.spicy.bots.claims import copies, plays
from engine.spicy.bots.dice import Dice
from engine.spicy.cards import FACES, Trait
from engine.spicy.moves import Challenge, Pass
from engine.spicy.state import SpicyState
from engine.text import Text

# Chances, of a challenge and of a lie.
DOUBT = 0.15
DOUBT_OF_LAST_CARD = 0.5
NERVE = 0.35


class Easy:
    def __init__(self, seat: Seat, random: Random) -> None:
        self._dice = Dice(random)

    def see(self, event: Event) -> None:
        """It remembers nothing."""

    def choose(self, view: View[SpicyState]) -> Advice:
        state, top = view.state, view.state.top
        kinds = state.priorities(view.seat)
        if top and Priority.CHALLENGE in kinds:
            dice = self._dice.for_top_card(state)
            if dice.random() < (DOUBT_OF_LAST_CARD if top.last else DOUBT / (len(state.playing) - 1)):
                return Advice(Challenge(None if top.copy else dice.choice(list(Trait))), Text("It is just a hunch."))
        dice = self._dice.for_turn(state)
        claims = plays(view)
        if true := [claim for claim in claims + copies(view) if not claim.false]:
            return Advice(dice.choice(true).move(), Text("It is true, so no challenge can hurt."))
        if Priority.TURN not in kinds:
            return Advice(Wait(), Text("It may well be true."))
        # A beginner takes a wild card for a safe one, and gives no thought to which other card to lie with.
        wild = [claim for claim in claims if claim.card not in FACES]
        if claims and (wild or dice.random() < NERVE):
            return Advice(dice.choice(wild or claims).move(), Text("Nothing fits, so try a bluff."))
        return Advice(Pass(), Text("Nothing fits, and a bluff is too risky."))
