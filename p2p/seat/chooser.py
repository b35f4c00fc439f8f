"""When our seat has a choice: asking its player or its bot, and deciding when to speak.

Timers decide only when our own seat speaks. Whether a message is valid never depends on a clock.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from math import inf
from random import Random

from engine.contract import Ask, Bot, Move, Priority, Seat, State, View
from engine.text import IllegalMove
from p2p.config import Control
from p2p.judge.judge import Judge
from p2p.judge.message import Kind, Message, StepPosition
from p2p.notices import Asked, AskOver, Notice
from p2p.seat.history import History

_USUAL_WINDOW = 3  # a table with a shorter one is in a hurry, and so are its bots


@dataclass(frozen=True)
class Intent:
    """The move that we will make if our claim wins the race, and the step in which we would make it.

    It is saved in the journal, so that we make the same move after a crash, and is never sent.
    """

    epoch: int
    step: int
    notation: str


class Chooser:
    """Gets our seat's next move from its player or its bot. `SeatMachine` then signs it.

    It tells the player `Asked`, takes their answer, and keeps the deadlines. In a race it also decides when to stop
    waiting for the player and yield to another seat's claim. An ask's *subject* numbers what it is about, such as the
    card on top, and its *window* is the time that a player gets to react to that.
    """

    def __init__(
        self, history: History, seat: Seat, control: Control | str, random: Random, tell: Callable[[Notice], None]
    ) -> None:
        self._history, self._seat, self._random, self._tell = history, seat, random, tell
        self._options = history.judge.header.options
        self.control = control
        self.intent: Intent | None = None
        self.wake_at = inf
        self._position: StepPosition | None = None
        self._asked: Asked | None = None
        self._shown = False
        self._asks = 0
        self._answer: Move | None = None
        self._pause_ends = 0.0
        self._window: tuple[int, float] | None = None  # a subject, and the seconds left of its window
        self._opened_at = 0.0
        self._late: tuple[int, Move] | None = None  # a subject, and a challenge that just missed its ask
        self._bot: tuple[Judge, Bot] | None = None
        self._moments_seen = self._moments_before = 0

    def follow(self, ask: Ask | None, now: float, *, people: bool) -> None:
        """Opens or closes the question to our player as the table moves on.

        `ask` is the current round's, if our seat has yet to speak in it. With `people` at the table, a bot pauses
        before it moves.
        """
        position = self._history.judge.position if ask else None
        if position != self._position:
            self._close(now)
            self._position = position
            if ask:
                self._open(ask, now, people)

    def answer(self, asked: Asked, move: Move) -> None:
        """Takes our player's move. A challenge that comes just too late is kept for the next ask on that subject."""
        if self._asked and self._asked.number == asked.number:
            asked.view.check(move)
            self._answer = self._answer or move
        elif self.control is Control.PERSON and move.priority is Priority.CHALLENGE:
            self._late = asked.subject, move

    def decide(self, now: float, people: Collection[Seat]) -> Move | Message | None:
        """Our move, or a claim to yield to, or None for not yet."""
        if not (asked := self._asked):
            return None
        claims = [message for message in self._history.judge.heard.values() if message.kind is Kind.CLAIM]
        claim = max(claims, key=lambda message: message.body, default=None)
        move = self._answer or self._late_challenge(asked)
        if not move and isinstance(self.control, str):
            move = self._bots_move(asked.view, self.control)
            self._answer = move
        if isinstance(self.control, str) and move and move.priority:
            # Equal claims are decided by seat order, so a bot yields to a person who claimed as much before it.
            for seen in claims:
                if seen.seat in people and seen.body[0][0] >= move.priority:
                    return seen
        if isinstance(self.control, str) and move and move.priority and not claim and now < self._pause_ends:
            self.wake_at = self._pause_ends
            return None
        if not move and asked.time_ends is not None and now >= asked.time_ends:
            move = asked.view.state.harmless_move(self._seat, asked.view.hand)
        if move:
            if move.priority is Priority.WAIT:
                self._window = asked.subject, 0
            return move
        self.wake_at = asked.time_ends or inf
        if claim and self.control is Control.PERSON:
            if claim.body[0][0] == Priority.CHALLENGE or now >= (asked.window_ends or now):
                return claim
            self.wake_at = min(self.wake_at, asked.window_ends or inf)
        return None

    def _open(self, ask: Ask, now: float, people: bool) -> None:
        judge = self._history.judge
        assert judge.protocol.dealer
        view = View(judge.protocol.game.state, self._seat, judge.protocol.dealer.known[self._seat])
        self._opened_at = now
        self._asked = Asked(0, view, ask.choices[self._seat], ask.subject)
        self._answer = self._claimed_move(self._asked) if len(ask.choices) == 1 else None
        if self._answer:
            self._pause_ends = now
            return

        # The more has just happened, the longer people need to take it in.
        news, self._moments_before = len(judge.protocol.moments) - self._moments_before, len(judge.protocol.moments)
        pause = (self._random.uniform(0.6, 1.4) + 0.6 * min(news, 4)) * min(1, self._options["window"] / _USUAL_WINDOW)
        turn_time = self._options["turn-time"]
        self._pause_ends = now + (min(pause, turn_time or inf, self._options["patience"] / 2) if people else 0)
        if not self._window or self._window[0] != ask.subject:
            self._window = ask.subject, self._options["window"]
        someone_must_move = len(ask.choices) > 1 and any(Priority.WAIT not in each for each in ask.choices.values())
        self._asks += 1
        self._asked = replace(
            self._asked,
            number=self._asks,
            window_ends=now + self._window[1] if someone_must_move and self.control is Control.PERSON else None,
            time_ends=now + turn_time if turn_time else None,
        )
        self._shown = isinstance(self.control, Control)
        if self._shown:
            self._tell(self._asked)

    def _close(self, now: float) -> None:
        # The window runs only while we are asked, so the time that another seat's claim takes is not lost to us.
        if self._asked and self._window:
            self._window = self._window[0], max(0, self._window[1] - (now - self._opened_at))
        if self._asked and self._shown:
            self._tell(AskOver(self._asked.number))
        self._asked, self._answer, self._shown, self.wake_at = None, None, False, inf

    def _claimed_move(self, asked: Asked) -> Move | None:
        """If we are asked because our claim has just won a race, the move for which we claimed."""
        judge = self._history.judge
        if not any(each.seat == self._seat and each.kind is Kind.CLAIM for each in self._history.blocks[-1]):
            return None
        if self.intent and (self.intent.epoch, self.intent.step) == judge.position.slot:
            return judge.header.rules.parse(self.intent.notation)
        # The journal lost its end, and our intent with it. Any move of the priority that we claimed is valid.
        return next(move for move in reversed(asked.view.moves()) if move.priority in asked.priorities)

    def _late_challenge(self, asked: Asked) -> Move | None:
        late, self._late = self._late, None
        if not late or late[0] != asked.subject:
            return None
        try:
            asked.view.check(late[1])
        except IllegalMove:
            return None
        return late[1]

    def _bots_move(self, view: View[State], level: str) -> Move:
        judge = self._history.judge
        if not self._bot or self._bot[0] is not judge:  # a new judge has a new list of moments
            self._bot, self._moments_seen = (judge, judge.header.rules.bots[level](self._seat, self._random)), 0
        bot = self._bot[1]
        for moment in judge.protocol.moments[self._moments_seen :]:
            bot.see(moment.event)
        self._moments_seen = len(judge.protocol.moments)
        move = bot.choose(view).move
        try:
            view.check(move)
        except IllegalMove as error:  # signing it would convict our seat of a fault of the program's
            raise RuntimeError(f"the bot chose '{move}'") from error
        return move
