"""How the hard bot mixes its play in a game of two.

A bot that always makes its best move has tells, and a lone opponent can build a habit on them. So here it draws a move
by lot. Each move gets a score from `duel_weights.py`, and one more point makes it e times as likely.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import exp, log, sqrt
from random import Random

from engine.contract import Card, View, Wait
from engine.spicy.bots.candidate import Candidate
from engine.spicy.bots.claims import Claim, chance_that_nothing_fits
from engine.spicy.bots.duel_weights import WEIGHTS
from engine.spicy.bots.memory import Memory
from engine.spicy.bots.prospects import Prospects
from engine.spicy.cards import COPIES, FACES, LOW_NUMBERS, WILD_NUMBER, WILD_SPICE, Declaration, Trait
from engine.spicy.moves import Challenge
from engine.spicy.state import SpicyState, false_traits, following

Measures = dict[str, float]
_MOST_POINTS_GIVEN_UP = 30
_LEAST_SHARE_KEPT = exp(-10)
_RAREST = 5  # a move that scores this much under the best is never drawn, since it may be given as a hint


class Duel:
    """One decision against one opponent."""

    def __init__(self, view: View[SpicyState], memory: Memory) -> None:
        self._view, self._state, self._memory = view, view.state, memory
        (self._other,) = (seat for seat in view.state.playing if seat != view.seat)
        self._shares = memory.opponents[self._other].shares()
        self._now = Prospects.of(view.state)
        self._top = view.state.top.declared if view.state.top else None

    def draw(self, candidates: Sequence[Candidate], dice: Random) -> Candidate:
        circumstances = self._circumstances()
        weights = {
            name: sum(weight * circumstances[when] for when, weight in row.items()) for name, row in WEIGHTS.items()
        }
        best_chance = max(each.chance for each in candidates)
        scores = [
            sum(weights[name] * size for name, size in (self._cost(each, best_chance) | self._describe(each)).items())
            for each in candidates
        ]
        best = max(scores)
        return dice.choices(candidates, [exp(score - best) if best - score < _RAREST else 0 for score in scores])[0]

    def _circumstances(self) -> Measures:
        state, seat, hand, top, under = self._state, self._view.seat, self._view.hand, self._top, self._memory.under
        theirs = state.hands[self._other]
        our_smallness, their_smallness = 1 / len(hand), 1 / theirs if theirs else 0
        fewest_lies = min(len(false_traits(card, each, state.variants)) for card in hand for each in self._after(top))
        lead, lateness = 2 * self._now.chance(seat) - 1, 1 / sqrt(state.until_end)
        return {
            "always": 1,
            "tall stack": log(1 + state.stack),
            "empty stack": top is None,
            "our card on top": bool(state.top and state.top.seat == seat),
            "9 on top": bool(top and top.number == 9),
            "10 on top": bool(top and top.number == 10),
            "9 under the top": bool(under and under.number == 9),
            "nothing under the top": under is None,
            "copies seen of the declared card": COPIES - self._memory.unseen[str(top)] if top else 0,
            "our hand is small": our_smallness,
            "our last card": len(hand) == 1,
            "our last but one": len(hand) == 2,
            "we hold a true card": fewest_lies == 0,
            "we hold a true card among few": our_smallness if fewest_lies == 0 else 0,
            "we hold not even a half-truth": fewest_lies == 2,
            "we hold a low card": any(_is_low(card) for card in hand),
            "we are cornered": chance_that_nothing_fits(state, top, len(hand)),
            "their hand is small": their_smallness,
            "they are near a second trophy": state.trophies[self._other] * their_smallness,
            "they were cornered": chance_that_nothing_fits(state, under, theirs + 1),
            "they like to challenge": self._memory.opponents[self._other].challenges.chance,
            "we lead": lead,
            "late": lateness,
            "we lead late": lead * lateness,
        }

    def _cost(self, candidate: Candidate, best_chance: float) -> Measures:
        given_up = best_chance - candidate.chance
        share_kept = candidate.chance / best_chance if best_chance else 1
        return {
            "points given up": min(self._now.in_points(self._view.seat, given_up), _MOST_POINTS_GIVEN_UP),
            "chance given up": given_up,
            "logarithm of the share of the chance kept": log(max(share_kept, _LEAST_SHARE_KEPT)),
        }

    def _describe(self, candidate: Candidate) -> Measures:
        move, claim = candidate.move, candidate.claim
        if claim:
            return self._truth(claim, candidate.caught) | _card_spent(claim.card) | self._declaration(claim)
        if isinstance(move, Challenge):
            return {
                "challenge": 1,
                "challenge the number": move.trait is Trait.NUMBER,
                "the challenge's lead over failing": 2 * candidate.caught - 1,
            }
        if isinstance(move, Wait):
            return {"let it go": 1}
        return {"pass": 1, "they can follow after a pass": self._they_hold(map(str, self._after(self._top)))}

    def _truth(self, claim: Claim, caught: float) -> Measures:
        false = tuple(Trait) if claim.copy and claim.false else claim.false  # a copy is challenged on both traits
        name = str(claim.declared)
        shown = COPIES - self._memory.unseen[name] - self._view.hand.count(name)
        return {
            "lay": 1,
            "false number": false == (Trait.NUMBER,),
            "false spice": false == (Trait.SPICE,),
            "all false": false == tuple(Trait),
            "lie": bool(false),
            "share that is false": len(false) / len(Trait),
            "risk of being caught": caught,
            "copies shown of the card that we pretend": shown if false else 0,
        }

    def _declaration(self, claim: Claim) -> Measures:
        declared, number, is_lie = claim.declared, claim.declared.number, bool(claim.false)
        kept = Counter(self._view.hand) - Counter([claim.card])
        answers = self._after(declared)
        they_follow = self._they_hold(map(str, answers))
        of_the_spice = [card for card, face in FACES.items() if face.spice == declared.spice]
        spice_kept = sum(kept[card] for card in of_the_spice)
        followed = [any(str(each) in kept for each in self._after(answer)) for answer in answers]
        return {
            "number declared": number,
            "number declared in a lie": number if is_lie else 0,
            "declare 8": number == 8,
            "declare 9": number == 9,
            "declare 10": number == 10,
            "declare 9 or 10 in a lie": is_lie and number >= 9,
            "declare the next number": bool(self._top and number == self._top.number + 1),
            "they can follow": they_follow,
            "they can follow a lie": they_follow if is_lie else 0,
            "they hold the spice": self._they_hold([*of_the_spice, WILD_SPICE]),
            "we can follow their answer": sum(followed) / len(followed),
            "we can follow it ourselves": any(str(answer) in kept for answer in answers),
            "we keep the spice": spice_kept > 0,
            "cards that we keep of the spice": spice_kept,
        }

    def _after(self, declared: Declaration | None) -> tuple[Declaration, ...]:
        return following(declared, self._state.variants)

    def _they_hold(self, cards: Iterable[Card]) -> float:
        """The chance that the opponent holds any of these."""
        share = sum(self._shares[card] for card in cards)
        return 1 - max(1 - share, 0) ** self._state.hands[self._other]


def _card_spent(card: Card) -> Measures:
    number = FACES[card].number if card in FACES else 0
    return {
        "wild number": card == WILD_NUMBER,
        "wild spice": card == WILD_SPICE,
        "low card": _is_low(card),
        "a 10": number == 10,
        "the card's number": number,
    }


def _is_low(card: Card) -> bool:
    return card in FACES and FACES[card].number in LOW_NUMBERS
