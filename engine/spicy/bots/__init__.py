"""Spicy's bots."""

from collections.abc import Callable
from random import Random

from engine.contract import LEVELS, Advice, Bot, Event, Seat, View
from engine.spicy.state import SpicyState
from engine.text import Text


class AnyMove:
    def __init__(self, seat: Seat, random: Random) -> None:
        self._random = random

    def see(self, event: Event) -> None:
        pass

    def choose(self, view: View[SpicyState]) -> Advice:
        return Advice(self._random.choice(view.moves()), Text("It is legal."))


BOTS: dict[str, Callable[[Seat, Random], Bot]] = dict.fromkeys(LEVELS, AnyMove)
