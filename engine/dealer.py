"""The plain dealer: it sees every card and shuffles from a seed. For rule tests and bot matches, never for a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, assert_never

from engine.contract import (
    Ask,
    Bot,
    Card,
    Deal,
    DealerStep,
    Event,
    Game,
    HandEvent,
    Move,
    NewDeck,
    PutBack,
    Seat,
    ShowHands,
    TurnOver,
    View,
)


class PlainDealer:
    """Runs a game from one `Ask` to the next. `ask` is None when the game is over."""

    def __init__(self, game: Game, random: Random) -> None:
        self.game = game
        self.events: list[Event] = []  # with every hidden card filled in
        self.ask: Ask | None = None
        self._random = random
        self._flow = game.flow()
        self._moved: dict[Seat, tuple[Card, ...]] = {}  # by the latest step
        self._gather()

    def start(self) -> None:
        self._run(None)

    def view(self, seat: Seat) -> View[Any]:
        return View(self.game.state, seat, tuple(self.hands[seat]))

    def move(self, seat: Seat, move: Move) -> None:
        """Answer the ask. A `Wait` here means that every seat waited."""
        self.view(seat).check(move)
        for card in move.cards:
            self.hands[seat].remove(card)
        if move.face_up:
            self.face_up += move.cards
        elif move.cards:
            self.face_down[seat].append(list(move.cards))
        self._moved = {seat: move.cards}
        self._run((seat, move.public()))

    def race(self, moves: Mapping[Seat, Move]) -> None:
        """Answer the ask with the best of the moves made at one moment."""
        assert self.ask is not None
        seat = max((seat for seat in self.ask.choices if seat in moves), key=lambda seat: moves[seat].priority)
        self.move(seat, moves[seat])

    def remove(self, seat: Seat) -> None:
        self.pile += self.hands[seat] + [card for cards in self.face_down[seat] for card in cards]
        self.hands[seat], self.face_down[seat] = [], []
        self._random.shuffle(self.pile)
        self.game.remove(seat)
        self.ask = None
        if len(self.game.state.playing) > 1:
            self._run(None)

    def _gather(self) -> None:
        self.pile = list(self.game.deck)
        self.hands: list[list[Card]] = [[] for _ in self.game.state.scores]
        self.face_down: list[list[list[Card]]] = [[] for _ in self.hands]  # for each seat, move by move
        self.face_up: list[Card] = []

    def _run(self, answer: object) -> None:
        self.ask = None
        while True:
            try:
                item = self._flow.send(answer)
            except StopIteration:
                return
            answer = None
            if isinstance(item, HandEvent):
                self.events.append(replace(item, cards=self._moved.get(item.seat, ())))
            elif isinstance(item, Event):
                self.events.append(item)
            else:
                answer = self._carry_out(item)
                if self.ask:
                    return

    def _carry_out(self, step: DealerStep) -> object:
        match step:
            case Ask():
                self.ask = step
            case NewDeck():
                self._gather()
                self._random.shuffle(self.pile)
            case Deal(counts):
                self._moved = {seat: tuple(self.pile.pop(0) for _ in range(count)) for seat, count in counts.items()}
                for seat, cards in self._moved.items():
                    self.hands[seat] += cards
            case TurnOver(seat):
                self.face_up.append(self.face_down[seat][-1].pop(0))
                return self.face_up[-1]
            case PutBack(seat):
                self.pile += self.face_down[seat].pop()
                self._random.shuffle(self.pile)
            case ShowHands(seats):
                shown = {seat: tuple(self.hands[seat]) for seat in seats}
                for seat in seats:
                    self.face_up += self.hands[seat]
                    self.hands[seat] = []
                return shown
            case _:
                assert_never(step)
        return None


def play_out(dealer: PlainDealer, bots: Sequence[Bot]) -> Iterator[Ask]:
    """Let bots play a whole game. It pauses at each ask, so that a caller can look."""
    dealer.start()
    told = 0
    while ask := dealer.ask:
        yield ask
        for event in dealer.events[told:]:
            masked = event.public()
            for seat, bot in enumerate(bots):
                bot.see(event if getattr(event, "seat", None) == seat else masked)
        told = len(dealer.events)
        dealer.race({seat: bots[seat].choose(dealer.view(seat)).move for seat in ask.choices})
