"""The ways in which people play Spicy, and what each would do with a hand that nobody has seen.

A player ranks the claims that their hand allows, and makes the best one. If that is a lie, they need the nerve.
"""

from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import NamedTuple

from engine.contract import Card
from engine.spicy.cards import DECK, Declaration, Trait
from engine.spicy.state import false_traits
from engine.spicy.variants import Variant

Chances = Mapping[Card, float]
_FALSE_TRAITS = ((), (Trait.NUMBER,), (Trait.SPICE,), (Trait.NUMBER, Trait.SPICE))


class Taste(Enum):
    """How a player ranks the truth, a false number, a false spice, and both false. Rank 0 takes no nerve."""

    CAREFUL = (0, 1, 1, 2)
    SLY = (0, 2, 1, 3)
    CARELESS = (0, 1, 1, 1)
    RECKLESS = (0, 0, 0, 0)


class Style(NamedTuple):
    taste: Taste
    nerve: float  # the chance of a lie of rank 1; it is squared for rank 2, and so on


HONEST, SHY, BOLD, BRAZEN = 0.01, 0.45, 0.85, 0.99
# How likely a stranger is to play in each style.
STRANGER: Mapping[Style, float] = {
    Style(Taste.CAREFUL, HONEST): 0.1,
    Style(Taste.CAREFUL, SHY): 0.1,
    Style(Taste.CAREFUL, BOLD): 0.3,
    Style(Taste.CAREFUL, BRAZEN): 0.15,
    Style(Taste.SLY, BOLD): 0.1,
    Style(Taste.CARELESS, SHY): 0.1,
    Style(Taste.CARELESS, BRAZEN): 0.1,
    Style(Taste.RECKLESS, BRAZEN): 0.05,
}


class Situation(NamedTuple):
    """What a player could declare, and under which rules."""

    legal: tuple[Declaration, ...]
    variants: tuple[Variant, ...]


class Use(NamedTuple):
    """The best that can be made of one card: any of these declarations."""

    rank: int
    declarations: frozenset[Declaration]


@cache
def uses(situation: Situation, taste: Taste) -> Mapping[Card, Use]:
    rank_of = dict(zip(_FALSE_TRAITS, taste.value, strict=True))
    best = {}
    for card in dict.fromkeys(DECK):
        ranks = {each: rank_of[false_traits(card, each, situation.variants)] for each in situation.legal}
        rank = min(ranks.values())
        best[card] = Use(rank, frozenset(each for each in ranks if ranks[each] == rank))
    return best


@cache
def fitting(situation: Situation) -> tuple[Card, ...]:
    """The cards that can be played with a true declaration."""
    return tuple(card for card, use in uses(situation, Taste.CAREFUL).items() if not use.rank)


def favourites(situation: Situation, taste: Taste, shares: Chances, size: int) -> list[tuple[Card, Use, float]]:
    """For each card, the chance that it is the pick of a hand of `size` cards drawn by `shares`."""
    best = uses(situation, taste)
    rank_shares = [0.0] * len(_FALSE_TRAITS)
    for card, use in best.items():
        rank_shares[use.rank] += shares[card]
    boosts, no_better = [], 1.0
    for share in rank_shares:
        worse = max(no_better - share, 0.0)
        # A rank is the hand's best when no card is better, and not every card is worse.
        boosts.append((no_better**size - worse**size) / share if share else 0.0)
        no_better = worse
    return [(card, use, shares[card] * boosts[use.rank]) for card, use in best.items()]
