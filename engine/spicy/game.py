"""A game of Spicy, from the deal to the end."""

from dataclasses import replace
from typing import Any

from engine.contract import Card, Deal, Drew, Flow, Move, NewDeck, Seat, Setup, TurnOver, Wait, changed
from engine.spicy.cards import DECK, Declaration, Trait
from engine.spicy.events import Began, Challenged, Ended, Ending, LastCard, Passed, Played, Raided, Revealed, Trophy
from engine.spicy.moves import Challenge, Copy, Pass, Play
from engine.spicy.state import TROPHIES, SpicyState, Top
from engine.spicy.variants import CHOICES, RANDOM, VARIANTS
from engine.text import BadOption

HAND = 6
PENALTY = 2


def cards_above_worlds_end(players: int, wanted: int | None) -> int:
    pile = len(DECK) - HAND * players
    if wanted is None:
        return pile // 3 if players == 2 else pile // 2 if players <= 4 else pile * 3 // 4
    if wanted > pile:
        raise BadOption("At this table worlds-end can be at most {pile}, which is the whole pile.", pile=pile)
    return wanted


class Spicy:
    """One game of Spicy. `flow` runs it from the deal to the final scores."""

    def __init__(self, setup: Setup) -> None:
        toss, first = divmod(setup.coin, setup.players)
        names = setup.options["variants"]
        if names == (RANDOM,):
            names = CHOICES[toss % len(CHOICES)]
        nothing = (0,) * setup.players
        self.deck = DECK
        self.state = SpicyState(
            turn=first if setup.first is None else setup.first,
            playing=tuple(range(setup.players)),
            variants=tuple(VARIANTS[name] for name in names),
            hands=nothing,
            won=nothing,
            trophies=nothing,
            until_end=cards_above_worlds_end(setup.players, setup.options["worlds-end"]),
        )

    def flow(self) -> Flow[None]:
        yield NewDeck()
        yield Deal(dict.fromkeys(self.state.playing, HAND))
        self._set(hands=tuple(HAND if seat in self.state.playing else 0 for seat in range(len(self.state.hands))))
        for seat in self.state.playing:
            yield Drew(seat, HAND)
        yield Began(self.state.turn, tuple(variant.name for variant in self.state.variants))
        while not (ending := self._ending()):
            if answer := (yield self.state.ask()):
                yield from self._make(*answer)
        yield Ended(ending)

    def remove(self, seat: Seat) -> None:
        state = self.state
        self._set(
            playing=tuple(other for other in state.playing if other != seat),
            hands=changed(state.hands, seat, -state.hands[seat]),
        )
        self._give_turn(state.turn)
        if state.top and state.top.seat == seat:
            self._set_top(open=False, last=False)

    def _make(self, seat: Seat, move: Move) -> Flow[None]:
        top = self.state.top
        match move:
            case Play(declared):
                yield from self._lay(seat, declared, len(move.cards), copy=False)
            case Copy() if top:
                yield from self._lay(seat, top.declared, len(move.cards), copy=True)
            case Pass():
                self._set_top(fresh=False)
                self._give_turn(seat + 1)
                yield Passed(seat)
                yield from self._draw(seat, 1)
            case Challenge(trait) if top:
                yield from self._challenge(seat, top, trait)
            case Wait() if top and top.last:  # all let it go
                self._set_top(open=False, last=False)
                yield from self._take_trophy(top.seat)
                yield from self._draw(top.seat, HAND)

    def _lay(self, seat: Seat, declared: Declaration, count: int, *, copy: bool) -> Flow[None]:
        before = self.state
        self._set(
            hands=changed(before.hands, seat, -count),
            stack=before.stack + count,
            top=Top(seat, declared, copy, last=before.hands[seat] == count == 1),
            plays=before.plays + 1,
        )
        self._give_turn(seat + 1)
        yield Played(seat, declared, count - 1, copy)
        covered = before.top
        if covered and covered.seat in before.playing and before.raids(covered.declared):
            self._set(stack=count, won=changed(before.won, covered.seat, before.stack))
            yield Raided(covered.seat, before.stack)
        yield from self._draw(seat, count - 1)
        if self.state.top and self.state.top.last:
            yield LastCard(seat)

    def _challenge(self, challenger: Seat, top: Top, trait: Trait | None) -> Flow[None]:
        yield Challenged(challenger, top.seat, trait)
        card: Card | None = yield TurnOver(top.seat)
        if card is None:
            return
        held_up = self.state.holds_up(card, top.declared, trait)
        winner, loser = (top.seat, challenger) if held_up else (challenger, top.seat)
        stack = self.state.stack
        self._set(stack=0, top=None, won=changed(self.state.won, winner, stack))
        self._give_turn(loser)
        yield Revealed(top.seat, card, top.declared, trait, challenger, winner, stack)
        if top.last and held_up:
            yield from self._take_trophy(winner)
        yield from self._draw(loser, PENALTY)
        if top.last and held_up:
            yield from self._draw(winner, HAND)

    def _take_trophy(self, seat: Seat) -> Flow[None]:
        self._set(trophies=changed(self.state.trophies, seat, 1))
        yield Trophy(seat)

    def _draw(self, seat: Seat, wanted: int) -> Flow[None]:
        """Nobody draws once the game is over, nor past World's End."""
        count = min(wanted, self.state.until_end)
        if not count or self._ending() or seat not in self.state.playing:
            return
        yield Deal({seat: count})
        if seat in self.state.playing:
            self._set(hands=changed(self.state.hands, seat, count), until_end=self.state.until_end - count)
            yield Drew(seat, count)

    def _ending(self) -> Ending | None:
        if 2 in self.state.trophies:
            return Ending.SECOND_TROPHY
        if sum(self.state.trophies) == TROPHIES:
            return Ending.LAST_TROPHY
        return None if self.state.until_end else Ending.WORLDS_END

    def _give_turn(self, seat: Seat) -> None:
        """To this seat, or else to the next one that is playing."""
        self._set(turn=self.state.after(seat - 1)[0])

    def _set_top(self, **changes: Any) -> None:
        if self.state.top:
            self._set(top=replace(self.state.top, **changes))

    def _set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)
