"""A game with the hands that a test wants, played in the notation."""

from dataclasses import replace
from random import Random

import pytest

from engine.contract import Setup
from engine.dealer import PlainDealer
from engine.options import read_options
from engine.spicy import RULES
from engine.text import IllegalMove


def new_game(players, *, first=0, coin=0, **options):
    given = {name.replace("_", "-"): str(value) for name, value in options.items()}
    return RULES.start(Setup(players, read_options(RULES.options, given), first, coin))


class Table(PlainDealer):
    """Seat 0 starts. A hand is its cards' names, or None for the six that were dealt."""

    def __init__(self, *hands, **options):
        super().__init__(new_game(len(hands), **options), Random(0))
        self.start()
        for seat, hand in enumerate(hands):
            if hand is not None:
                self.hands[seat] = hand.split()
        self.put(hands=tuple(map(len, self.hands)))
        self.events.clear()

    @property
    def state(self):
        return self.game.state

    def put(self, **changes):
        self.game.state = replace(self.state, **changes)
        return self

    def say(self, seat, line):
        self.move(seat, RULES.parse(line))
        return self

    def declare(self, *declarations):
        """Whoever has the turn lays their first card as each of these."""
        for declared in declarations:
            self.say(self.state.turn, f"play {self.hands[self.state.turn][0]} as {declared}")
        return self

    def at_once(self, lines):
        self.race({seat: RULES.parse(line) for seat, line in lines.items()})
        return self

    def refusal(self, seat, line):
        with pytest.raises(IllegalMove) as refused:
            self.say(seat, line)
        return str(refused.value)

    def declarable(self):
        return {str(declared) for declared in self.state.declarations()}

    def saw(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


def cards(numbers, *spices):
    return {f"{number}-{spice}" for number in numbers for spice in spices}
