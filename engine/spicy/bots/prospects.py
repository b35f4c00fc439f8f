"""How likely a seat is to win from a position, judged by points, trophies and the time that is left."""

from math import exp, sqrt, tanh
from typing import NamedTuple, Self

from engine.contract import Seat, changed
from engine.spicy.game import HAND, PENALTY
from engine.spicy.state import TROPHIES, TROPHY_POINTS, SpicyState

# In points: what an empty hand is worth, to a seat with no trophy and with one. Each card held cuts it by a share.
PRIZE = (9.0, 16.0)
PRIZE_KEPT_PER_CARD = 0.72
OUTRIGHT_WIN = 1000.0
HORIZON = 8.0  # with about this many cards left to draw, plans begin to count for less than points
LUCK = 1.3  # the points that chance moves, for the root of the number of cards left to draw
LUCK_AT_THE_END = 0.1  # next to none: the higher score wins


class Position(NamedTuple):
    """The counts that decide a game. Unlike the state, it can be moved on by guesswork."""

    playing: tuple[Seat, ...]
    hands: tuple[int, ...]
    won: tuple[int, ...]
    trophies: tuple[int, ...]
    until_end: int

    @classmethod
    def of(cls, state: SpicyState) -> Self:
        return cls(state.playing, state.hands, state.won, state.trophies, state.until_end)

    def laid(self, seat: Seat) -> Self:
        return self._replace(hands=changed(self.hands, seat, -1))

    def took(self, seat: Seat, count: int) -> Self:
        return self._replace(won=changed(self.won, seat, count))

    def drew(self, seat: Seat, wanted: int) -> Self:
        count = min(wanted, self.until_end)
        return self._replace(hands=changed(self.hands, seat, count), until_end=self.until_end - count)

    def believed(self, seat: Seat) -> Self:
        """Nobody challenged the seat's card."""
        return self if self.hands[seat] else self._with_trophy(seat).drew(seat, HAND)

    def settled(self, winner: Seat, loser: Seat, stack: int) -> Self:
        """After a challenge."""
        position = self.took(winner, stack)
        if self.hands[winner]:
            return position.drew(loser, PENALTY)
        return position._with_trophy(winner).drew(loser, PENALTY).drew(winner, HAND)

    def _with_trophy(self, seat: Seat) -> Self:
        trophies = changed(self.trophies, seat, 1)
        over = trophies[seat] == 2 or sum(trophies) == TROPHIES
        return self._replace(trophies=trophies, until_end=0 if over else self.until_end)

    def chance(self, seat: Seat, handicap: float = 0.0) -> float:
        """Of winning: it grows exponentially with strength. The `handicap`, in points, fades towards the end."""
        future = tanh(self.until_end / HORIZON)
        luck = LUCK * sqrt(self.until_end) or LUCK_AT_THE_END
        strengths = {other: self._strength(other, future) for other in self.playing}
        strengths[seat] -= future * handicap
        best = max(strengths.values())
        odds = {other: exp((strength - best) / luck) for other, strength in strengths.items()}
        return odds[seat] / sum(odds.values())

    def _strength(self, seat: Seat, future: float) -> float:
        hand, trophies = self.hands[seat], self.trophies[seat]
        if trophies == 2:
            return OUTRIGHT_WIN
        return self.won[seat] + TROPHY_POINTS * trophies - hand + future * PRIZE[trophies] * PRIZE_KEPT_PER_CARD**hand
