"""The loop behind `--plain` and `--json`: notices from the node and orders from the input, one at a time."""

import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from queue import Empty, SimpleQueue
from threading import Thread

from cli.lines.orders import IN_LOBBY, URGENT, Order, Verb
from cli.lines.reader import input_lines
from cli.text.game_text import game_text
from cli.text.language import _
from engine.contract import LEVELS, Move
from engine.text import Problem
from engine.typed import fold, meaning
from p2p.config import Control, NodeConfig
from p2p.node import Node, Tell
from p2p.notices import Asked, AskOver, Finished, LobbyChanged, Notice, Refused, Started, Stopped
from p2p.wire.names import find_player

_READ_AHEAD = 1000  # lines, so that endless input cannot fill the memory
_TICK = 0.5  # seconds; on Windows, Ctrl-C cannot break a wait that has no end


class Input(Enum):
    CLOSED = auto()
    INTERRUPTED = auto()


class LineFrontEnd(ABC):
    """With `bot_if_no_input`, a bot of that level takes the seat if the input closes without a single line."""

    node: Node
    answers_every_ask = False  # even one that went by before the next came

    def __init__(self, config: NodeConfig, bot_if_no_input: str | None = None) -> None:
        self.config = config
        self.inbox: SimpleQueue[Notice | Order | Problem | Input] = SimpleQueue()
        self.seating: LobbyChanged | None = None
        self.started: Started | None = None
        self.asked: Asked | None = None  # open, and not yet answered
        self.is_person = config.control is Control.PERSON
        self.by_bot = not isinstance(config.control, Control)
        self._bot_if_no_input = bot_if_no_input
        self._backlog: deque[Order] = deque()
        self._missed: deque[Asked] = deque()  # they went by, and a program may still be answering them
        self._closed = self._starting = self._ending = False

    @abstractmethod
    def show(self, notice: Notice) -> None: ...

    @abstractmethod
    def remark(self, sentence: str) -> None: ...

    @abstractmethod
    def refuse(self, problem: Problem) -> None: ...

    @abstractmethod
    def read(self, line: str) -> Order | None:
        """None for a line that says nothing. Raises `Problem`."""

    @abstractmethod
    def answer(self, order: Order) -> None:
        """Carry out a move, or a verb that only shows something. Raises `Problem`."""

    @abstractmethod
    def tick(self) -> None:
        """Called at least twice a second."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.started.header.names if self.started else self.seating.names if self.seating else ()

    def run(self, opener: Callable[[Tell], Node]) -> int:
        self.node = opener(self.inbox.put)
        try:
            self.listen()
            while self._step():
                self.tick()
        except KeyboardInterrupt as interruption:
            if self.started and not self._ending:
                interruption.add_note(_("'nodealer resume' returns to the game."))
            raise
        finally:
            self.node.stop()
            self.node.wait()
        return 0

    def listen(self) -> None:
        if not self.by_bot:
            Thread(target=self._read_input, daemon=True).start()

    def move(self, asked: Asked, move: Move) -> None:
        """Raises `IllegalMove`, and then the ask stands."""
        asked.view.check(move)
        self.asked = None
        self.node.move(asked, move)

    def keep_for_next_ask(self, order: Order) -> None:
        self._backlog.appendleft(order)

    def _read_input(self) -> None:
        for line in input_lines():
            self._bot_if_no_input = None
            while len(self._backlog) + self.inbox.qsize() > _READ_AHEAD:
                time.sleep(_TICK)
            try:
                if order := self.read(line):
                    self.inbox.put(order)
            except Problem as problem:
                self.inbox.put(problem)
        self.inbox.put(Input.CLOSED)

    def _step(self) -> bool:
        """False once the node has stopped."""
        with suppress(Empty):
            match item := self.inbox.get(timeout=_TICK):
                case Stopped(problem):
                    if problem:
                        raise problem
                    return False
                case Input.INTERRUPTED:
                    raise KeyboardInterrupt
                case Input.CLOSED:
                    self._closed = True
                case Problem():
                    self.refuse(item)
                case Order():
                    self._take(item)
                case _:
                    self._note(item)
        while self._backlog and not self._ending and self._is_due(self._backlog[0]):
            self._try(self._backlog.popleft())
        if self._closed and self.started and self._bot_if_no_input and not self.is_person:
            self._hand_over(self._bot_if_no_input)
        elif self._closed and not self._ending:
            self._check_needs_no_input()
        return True

    def _note(self, notice: Notice) -> None:
        match notice:
            case LobbyChanged():
                self.seating = notice
                game_text(notice.rules.name)  # loaded now, and not between the deal and the first hand
            case Started():
                self.started = notice
            case Asked() if self.by_bot or self._ending:
                return
            case Asked():
                self.asked = notice
                if not self.answers_every_ask:
                    self._missed.clear()
            case AskOver(number) if self.asked and self.asked.number == number:
                if self.config.control is Control.PROGRAM:
                    self._missed.append(self.asked)
                self.asked = None
            case Refused(problem):
                self._starting = False
                self.refuse(problem)
            case Finished():
                self._ending = True
        self.show(notice)

    def _take(self, order: Order) -> None:
        is_urgent = order.verb in URGENT or (order.verb is Verb.QUIT and not self._backlog)
        if is_urgent or self.config.control is not Control.PROGRAM:
            self._try(order)
        elif order.verb or order.ask is not None or not self._is_late(order.text):
            self._backlog.append(order)

    def _is_late(self, typed: str) -> bool:
        """Answers come in the order of their asks, so one that landed on a later ask would shift all the rest.

        A move that does not fit a missed ask shows that the program has skipped that one.
        """
        while self.started and self._missed:
            missed = self._missed.popleft()
            with suppress(Problem):
                missed.view.check(self.started.header.rules.parse(typed))
                return True
        return False

    def _is_due(self, order: Order) -> bool:
        if order.verb in (None, Verb.HINT, Verb.MOVES, Verb.TABLE, Verb.QUIT):
            return self.asked is not None
        return bool(self.names)

    def _try(self, order: Order) -> None:
        try:
            self._carry_out(order)
        except Problem as problem:
            self.refuse(problem)

    def _carry_out(self, order: Order) -> None:
        match order.verb:
            case Verb.LEAVE:
                self._ending, self.asked = True, None
                self.node.leave()
            case Verb.QUIT:
                if self.started and not self._ending:
                    self.remark(_("'nodealer resume' returns to the game."))
                self._ending = True
                self.node.stop()
            case Verb.DROP | Verb.KEEP if not self.started:
                raise Problem("The game has not started, so there is nobody to vote out yet.")
            case Verb.DROP | Verb.KEEP:
                self.node.drop(self._player(order.text), wanted=order.verb is Verb.DROP)
            case Verb.SAY if not order.text:
                raise Problem("Put your words after it, such as 'say good luck'.")
            case Verb.SAY:
                self.node.chat(order.text)
            case verb if verb in IN_LOBBY:
                self._in_lobby(order)
            case _:
                self.answer(order)

    def _in_lobby(self, order: Order) -> None:
        if self.started:
            raise Problem("The game has already started.")
        if not self.seating or self.seating.seat:
            raise Problem("Only the host can do that.")
        match order.verb:
            case Verb.START:
                self._starting = True
                self.node.start()
            case Verb.BOT:
                level = meaning(fold(order.text) or "normal", {level: level for level in LEVELS})
                if not level:
                    raise Problem("A bot's level is easy, normal or hard.")
                self.node.add_bot(level)
            case Verb.REMOVE:
                self.node.remove(self._player(order.text))
            case Verb.FIRST:
                self.node.set_first(order.text or None)

    def _player(self, typed: str) -> int:
        seat = find_player(self.names, typed)
        if seat is None:
            raise Problem("Name one of the players: {names}.", names=", ".join(self.names))
        return seat

    def _hand_over(self, level: str) -> None:
        self.remark(_("There is no input, so a bot takes your seat."))
        self.by_bot, self.asked, self._closed = True, None, False
        self.node.hand_to_bot(level)

    def _check_needs_no_input(self) -> None:
        """A script may end long before its last move is due. It fails only when the table needs one line more."""
        by_hand = self.seating and not (self.seating.seat or self.seating.wanted or self._starting)
        if self.started and (self.asked or self.config.control is not Control.PROGRAM):
            raise Problem("The input closed in mid-game; 'nodealer resume' returns to it, with --auto for a bot.")
        if not self.started and by_hand:
            raise Problem("The input closed before the start; with --players N a table starts by itself.")
        if self.config.control is not Control.PROGRAM:
            raise Problem("The input closed before the start; run the command again to take a seat.")
