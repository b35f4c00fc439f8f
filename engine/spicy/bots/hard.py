"""A player who counts cards, reads each opponent, and makes the move that leaves the best chance of winning."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from engine.contract import Advice, Card, Event, Move, Priority, Seat, View, Wait
from engine.spicy.bots.claims import Claim, copies, plays, spare_cards
from engine.spicy.bots.dice import Dice
from engine.spicy.bots.memory import Memory
from engine.spicy.bots.prospects import Position, Prospects
from engine.spicy.bots.styles import fitting
from engine.spicy.cards import FACES, LOW_NUMBERS, Declaration, Trait
from engine.spicy.moves import Challenge, Pass
from engine.spicy.state import SpicyState, Top
from engine.text import Text

WILD_WORTH = 0.5
LOW_WORTH = 0.8
TEMPO = 1.5
PRESSURE = 0.3
PRESSURE_BASE = 1.5
FOLLOW = 0.3
PATIENCE = 0.0
PASSING = 0.0
CAPRICE = 0.002


class Plan(NamedTuple):
    chance: float  # of winning the game
    advice: Advice


class Hard:
    def __init__(self, seat: Seat, random: Random) -> None:
        self._dice = Dice(random)
        self._memory = Memory(seat)

    def see(self, event: Event) -> None:
        self._memory.see(event)

    def choose(self, view: View[SpicyState]) -> Advice:
        dice = self._dice.for_turn(view.state)
        plans = Thinking(view, self._memory).plans()
        return max(plans, key=lambda plan: plan.chance + CAPRICE * dice.random()).advice


class Thinking:
    def __init__(self, view, memory):
        self._view, self._state, self._seat = view, view.state, view.seat
        self._memory = memory
        self._now = Position.of(view.state)
        self._rivals = {seat: memory.opponents[seat] for seat in view.state.playing if seat != view.seat}
        self._shares = {seat: rival.shares() for seat, rival in self._rivals.items()}

    def plans(self):
        top = self._state.top
        kinds = self._state.priorities(self._seat)
        if top and Priority.CHALLENGE in kinds:
            yield self._challenge(top)
        if top and Priority.WAIT in kinds:
            yield self._wait(top)
        if Priority.TURN in kinds:
            yield self._pass()
        if claims := plays(self._view) + copies(self._view):
            yield from self._lay(claims)

    def _challenge(self, top):
        state, hand = self._state, self._view.hand
        cards = self._rivals[top.seat].latest_card()
        lies = {
            trait: sum(chance for card, chance in cards.items() if not state.holds_up(card, top.declared, trait))
            for trait in ([None] if top.copy else Trait)
        }
        trait = max(lies, key=lies.__getitem__)
        right = Prospects(self._now.settled(self._seat, top.seat, state.stack), self._seat).chance(
            self._edge(hand, top.seat, None, 0)
        )
        wrong = Prospects(self._now.settled(top.seat, self._seat, state.stack), self._seat).chance(
            self._edge(hand, self._seat, None, 0)
        )
        return Plan(
            lies[trait] * right + (1 - lies[trait]) * wrong,
            Advice(Challenge(trait), Text("It leaves the best chance of winning.")),
        )

    def _wait(self, top):
        state = self._state
        position = self._covered(self._now.believed(top.seat))
        return Plan(
            Prospects(position, self._seat).chance(
                PATIENCE + self._edge(self._view.hand, state.turn, top.declared, state.stack)
            ),
            Advice(Wait(), Text("It leaves the best chance of winning.")),
        )

    def _pass(self):
        state, top = self._state, self._state.top
        position = self._now.drew(self._seat, 1)
        if position.until_end:
            position = self._covered(position)
        edge = self._edge(self._view.hand, state.after(self._seat)[0], top.declared if top else None, state.stack)
        return Plan(
            Prospects(position, self._seat).chance(edge + PASSING),
            Advice(Pass(), Text("It leaves the best chance of winning.")),
        )

    def _covered(self, position):
        top = self._state.top
        return position.took(top.seat, self._state.stack) if top and self._raids(top.declared) else position

    def _raids(self, declared):
        return any(variant.raids(declared) for variant in self._state.variants)

    def _lay(self, claims):
        state, seat = self._state, self._seat
        laid = self._covered(self._now).laid(seat)
        stack = 1 if state.top and self._raids(state.top.declared) else state.stack + 1
        believed = Prospects(laid.believed(seat), seat)
        order = state.after(seat)[:-1]
        doubters, unchallenged = [], 1.0
        for other in order:
            rival = self._rivals[other]
            tally = rival.challenges if laid.hands[seat] else rival.challenges_last_card
            doubters.append(
                (
                    other,
                    unchallenged * tally.chance,
                    rival.names_number.chance,
                    Prospects(laid.settled(other, seat, stack), seat),
                    Prospects(laid.settled(seat, other, stack), seat),
                    self._edge((), other, None, 0),
                )
            )
            unchallenged *= 1 - tally.chance
        rests = {}
        for card in dict.fromkeys(self._view.hand):
            rest = list(self._view.hand)
            rest.remove(card)
            rests[card] = rest, _worth(rest), self._edge(rest, seat, None, 0)
        pressure = {}
        for claim in claims:
            rest, worth, own_lead = rests[claim.card]
            if claim.declared not in pressure:
                pressure[claim.declared] = (
                    self._edge((), order[0], claim.declared, stack) + stack * self._raids(claim.declared),
                    fitting(self._memory.situation(claim.declared)),
                )
            edge, fits = pressure[claim.declared]
            chance = unchallenged * believed.chance(worth + edge + FOLLOW * any(card in fits for card in rest))
            for other, doubts, number, caught, cleared, their_lead in doubters:
                risk = (
                    bool(claim.false)
                    if claim.copy
                    else sum(number if trait is Trait.NUMBER else 1 - number for trait in claim.false)
                )
                chance += doubts * (risk * caught.chance(own_lead) + (1 - risk) * cleared.chance(worth + their_lead))
            yield Plan(
                chance,
                Advice(
                    claim.move(spare_cards(self._view, claim) if not claim.false else ()),
                    Text("It leaves the best chance of winning."),
                ),
            )

    def _edge(self, hand, mover, top, stack):
        situation = self._memory.situation(top)
        fits = any(card in fitting(situation) for card in hand)
        if mover == self._seat:
            return _worth(hand) + TEMPO * fits - PRESSURE * (stack + PRESSURE_BASE) * (1 - fits)
        fit = self._rivals[mover].chance_of_fit(situation, self._shares[mover])
        return (
            _worth(hand)
            + (PRESSURE * (stack + PRESSURE_BASE) * (1 - fit) - TEMPO * fit) / len(self._rivals)
            + FOLLOW * (top is not None and fits)
        )


def _worth(hand):
    return sum(WILD_WORTH if card not in FACES else LOW_WORTH * (FACES[card].number in LOW_NUMBERS) for card in hand)
