"""A player who counts cards, reads each opponent, and makes the move that leaves the best chance of winning."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from engine.contract import Advice, Event, Move, Priority, Seat, View, Wait
from engine.spicy.bots import reasons
from engine.spicy.bots.claims import Claim, copies, plays, spare_cards
from engine.spicy.bots.dice import Dice
from engine.spicy.bots.memory import Memory
from engine.spicy.bots.prospects import Prospects
from engine.spicy.cards import Trait
from engine.spicy.moves import Challenge, Pass
from engine.spicy.state import SpicyState, Top
from engine.text import Text

PATIENCE = 2.5  # the points that a challenge must promise, since a better chance may come with a taller stack
CAPRICE = 0.01  # moves whose odds differ by less than this share take turns, which makes it harder to read


class Candidate(NamedTuple):
    chance: float  # of winning the game
    move: Move
    reason: Text


class Threat(NamedTuple):
    """One opponent's challenge of the card about to be laid."""

    chance: float
    names_number: float
    # The chance of winning the game afterwards.
    if_caught: float
    if_cleared: float

    def risk(self, claim: Claim) -> float:
        """The chance that this challenge, once made, finds a lie."""
        if claim.copy:
            return bool(claim.false)
        return sum(self.names_number if trait is Trait.NUMBER else 1 - self.names_number for trait in claim.false)


class Hard:
    def __init__(self, seat: Seat, random: Random) -> None:
        self._dice = Dice(random)
        self._memory = Memory(seat)

    def see(self, event: Event) -> None:
        self._memory.see(event)

    def choose(self, view: View[SpicyState]) -> Advice:
        dice = self._dice.for_turn(view.state)
        candidates = Decision(view, self._memory).candidates()
        best = max(
            candidates, key=lambda candidate: candidate.chance * (1 + CAPRICE * (1 - candidate.chance) * dice.random())
        )
        return Advice(best.move, best.reason)


class Decision:
    """Each move is followed as far as the challenge that it makes or may meet."""

    def __init__(self, view: View[SpicyState], memory: Memory) -> None:
        self._view, self._state, self._seat = view, view.state, view.seat
        self._opponents = memory.opponents
        self._now = Prospects.of(view.state)

    def candidates(self) -> Iterator[Candidate]:
        state, seat, top = self._state, self._seat, self._state.top
        kinds = state.priorities(seat)
        if claims := plays(self._view) + copies(self._view):
            yield from self._lay(claims)
        if Priority.TURN in kinds:
            yield Candidate(self._after_raid(self._now.drew(seat, 1)).chance(seat), Pass(), reasons.to_pass(state))
        if top and Priority.CHALLENGE in kinds:
            trait, lie = self._likeliest_lie(top)
            if Priority.WAIT in kinds:
                waiting = self._after_raid(self._now.believed(top.seat)).chance(seat)
                would_pay = self._after_challenge(top, lie, handicap=0) > waiting
                yield Candidate(waiting, Wait(), reasons.to_wait(state, lie, would_pay=would_pay))
            challenging = self._after_challenge(top, lie, handicap=0 if top.last else PATIENCE)
            yield Candidate(challenging, Challenge(trait), reasons.to_challenge(top, lie))

    def _after_challenge(self, top: Top, lie: float, handicap: float) -> float:
        """The chance of winning the game."""
        seat, stack = self._seat, self._state.stack
        right = self._now.settled(seat, top.seat, stack).chance(seat, handicap)
        wrong = self._now.settled(top.seat, seat, stack).chance(seat, handicap)
        return lie * right + (1 - lie) * wrong

    def _likeliest_lie(self, top: Top) -> tuple[Trait | None, float]:
        """The trait to name, and the chance that it is false."""
        cards = self._opponents[top.seat].latest_card()
        lies = {
            trait: sum(chance for card, chance in cards.items() if not self._state.holds_up(card, top.declared, trait))
            for trait in ([None] if top.copy else list(Trait))
        }
        return max(lies.items(), key=lambda item: item[1])

    def _lay(self, claims: list[Claim]) -> Iterator[Candidate]:
        state, seat = self._state, self._seat
        laid = self._after_raid(self._now).laid(seat)
        stack = 1 if state.top and state.raids(state.top.declared) else state.stack + 1
        threats = list(self._threats(laid, stack))
        believed = 1 - sum(threat.chance for threat in threats)
        if_believed = laid.believed(seat).chance(seat)
        if_raiding = laid.believed(seat).took(seat, stack).chance(seat)
        for claim in claims:
            raids = state.raids(claim.declared)
            chance, caught = believed * (if_raiding if raids else if_believed), 0.0
            for threat in threats:
                risk = threat.risk(claim)
                chance += threat.chance * (risk * threat.if_caught + (1 - risk) * threat.if_cleared)
                caught += threat.chance * risk
            # Slipped cards raise the stake, so they go only under the truth.
            move = claim.move(() if claim.false else spare_cards(self._view, claim))
            yield Candidate(chance, move, reasons.to_lay(claim, caught, raids=raids, last=not laid.hands[seat]))

    def _threats(self, laid: Prospects, stack: int) -> Iterator[Threat]:
        seat, unchallenged = self._seat, 1.0
        for other in self._state.after(seat)[:-1]:
            opponent = self._opponents[other]
            habit = opponent.challenges if laid.hands[seat] else opponent.challenges_last_card
            yield Threat(
                unchallenged * habit.chance,
                opponent.names_number.chance,
                if_caught=laid.settled(other, seat, stack).chance(seat),
                if_cleared=laid.settled(seat, other, stack).chance(seat),
            )
            unchallenged *= 1 - habit.chance

    def _after_raid(self, position: Prospects) -> Prospects:
        """A raid that is not challenged comes off, if the game lasts that long."""
        state, top = self._state, self._state.top
        if top and state.raids(top.declared) and position.until_end:
            return position.took(top.seat, state.stack)
        return position
