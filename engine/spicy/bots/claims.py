"""What a hand can be passed off as."""

from typing import NamedTuple

from engine.contract import Card, Priority, View
from engine.spicy.cards import COPIES, DECK, FACES, LOW_NUMBERS, Declaration, Trait
from engine.spicy.moves import Copy, Play
from engine.spicy.state import SpicyState, false_traits, following


class Claim(NamedTuple):
    """A card, what is declared of it, and the traits on which that is a lie."""

    card: Card
    declared: Declaration
    false: tuple[Trait, ...]
    copy: bool = False

    def move(self, slipped: tuple[Card, ...] = ()) -> Play | Copy:
        cards = (self.card, *slipped)
        return Copy(cards=cards) if self.copy else Play(self.declared, cards=cards)


def plays(view: View[SpicyState]) -> list[Claim]:
    """Every card as every legal declaration, on the seat's turn."""
    state = view.state
    if Priority.TURN not in state.priorities(view.seat):
        return []
    declarations = state.declarations()
    return [
        Claim(card, declared, false_traits(card, declared, state.variants))
        for card in dict.fromkeys(view.hand)
        for declared in declarations
    ]


def copies(view: View[SpicyState]) -> list[Claim]:
    """Every card as a copy of the top one, while that is allowed."""
    state, top = view.state, view.state.top
    if not top or Priority.CUT_IN not in state.priorities(view.seat):
        return []
    return [
        Claim(card, top.declared, false_traits(card, top.declared, state.variants), copy=True)
        for card in dict.fromkeys(view.hand)
    ]


def is_handy(card: Card) -> bool:
    """A wild card is always half true, and a low one opens a stack."""
    return card not in FACES or FACES[card].number in LOW_NUMBERS


def spare_cards(view: View[SpicyState], claim: Claim) -> tuple[Card, ...]:
    """The cards worth swapping for new ones, where some may be slipped under this one."""
    rest = list(view.hand)
    rest.remove(claim.card)
    # Their replacements must stop short of World's End, which would end the game unawares.
    room = min(view.state.cards_under(claim.declared), view.state.until_end - 1)
    return tuple(card for card in rest if not is_handy(card))[:room]


def chance_that_nothing_fits(state: SpicyState, top: Declaration | None, hand_size: int) -> float:
    """The chance that a random hand of this size holds no card that truly follows `top`."""
    return (1 - COPIES * len(following(top, state.variants)) / len(DECK)) ** hand_size
