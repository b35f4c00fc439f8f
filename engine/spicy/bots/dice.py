"""Chance for a bot that may be asked the same question many times."""

from random import Random

from engine.spicy.state import SpicyState


class Dice:
    """They fall the same way until the game moves on, so a hint does not change when it is asked for twice."""

    def __init__(self, random: Random) -> None:
        self._secret = random.getrandbits(64)

    def for_top_card(self, state: SpicyState) -> Random:
        """A pass does not change these, so a bot that believed a card goes on believing it."""
        return Random(f"{self._secret} {state.plays}")

    def for_turn(self, state: SpicyState) -> Random:
        return Random(f"{self._secret} {state.plays} {state.until_end}")
