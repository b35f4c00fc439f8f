"""`--plain`: the game as lines of text, read from a script or typed by a person."""

import time
from collections.abc import Callable

from cli import console
from cli.lines.loop import LineFrontEnd
from cli.lines.orders import Order, Verb, read_order
from cli.plain.help import help_lines, hint_line, moves_lines
from cli.plain.lobby import lobby_lines
from cli.text.game_text import game_text
from cli.text.language import _, say
from cli.text.rulebook import rules_text
from cli.text.sentences import describe, describe_ending, describe_table, describe_waiting, invitation
from engine.contract import Move, Priority, Rules, State, View, Wait
from engine.text import Problem
from p2p.config import NodeConfig
from p2p.judge.events import Moment
from p2p.judge.rounds import Task
from p2p.notices import Asked, CheckWords, Finished, Listening, LobbyChanged, Notice, Rewound, Said, Started, Waiting

_WORTH_TELLING = 2.0  # seconds of waiting for the same thing
_REMINDER = 30.0  # seconds between lines about someone who cannot be reached


class PlainFrontEnd(LineFrontEnd):
    def __init__(self, config: NodeConfig, bot_if_no_input: str | None = None, *, inviting: bool = False) -> None:
        super().__init__(config, bot_if_no_input)
        self.write: Callable[..., None] = console.show
        self.moments: list[Moment] = []
        self.waiting: Waiting | None = None
        self._inviting = inviting
        self._tell_waiting_at: float | None = None
        self._lobby_told: LobbyChanged | None = None
        self._subjects: dict[int, int] = {}  # of each ask

    @property
    def rules(self) -> Rules | None:
        return self.started.header.rules if self.started else self.seating.rules if self.seating else None

    def show(self, notice: Notice) -> None:
        match notice:
            case Listening() if self._inviting:
                line, *others = invitation(notice)
                self.write(_("The others join by typing:"), "", "    " + line, "", *others)
            case LobbyChanged() if self._inviting or notice.seat:
                self.write(*lobby_lines(self._lobby_told, notice))
                self._lobby_told = notice
            case Started(header, seat):
                self.write(describe_table(header) + " " + _("You are {name}.", name=header.names[seat]))
                if not self.by_bot:
                    self.write(_("Type 'help' for the commands, 'rules' to learn the game, or 'hint'."))
            case CheckWords(words) if self.started:
                if any(owner != self.started.seat for owner in self.started.header.run_by):
                    self.write(_("Check words, the same on every screen: {words}", words=words))
            case Moment(event) if self.rules:
                self.moments.append(notice)
                self.write(describe(self.rules.name, event, self.names))
            case Rewound(kept):
                del self.moments[kept:]
                self.remark(_("The table goes back to the last step that everyone agrees on."))
            case Asked():
                self._subjects[notice.number] = notice.subject
                self.show_ask(notice)
            case Waiting():
                self._wait(notice)
            case Said(seat, text):
                self.write(f"<{self.names[seat]}> {text}")
            case Finished(report, transcript):
                self.waiting = self._tell_waiting_at = None
                self.write("", *describe_ending(report, transcript, self.moments))

    def show_ask(self, asked: Asked) -> None:
        assert self.rules
        if lines := game_text(self.rules.name).show_choice(asked.view, self.names):
            self.write("", *lines)
        elif Priority.WAIT in asked.priorities:
            self.write(_("You may {choices}.", choices=self.choices(asked)))

    def choices(self, asked: Asked) -> str:
        """Out of turn there are few, once the moves that differ only in their cards count as one."""
        moves = (str(move).split()[0] + " ..." if move.cards else str(move) for move in asked.view.moves())
        return " / ".join(f"'{move}'" for move in dict.fromkeys(moves))

    def remark(self, sentence: str) -> None:
        self.write(sentence)

    def refuse(self, problem: Problem) -> None:
        self.write(say(problem.text))

    def read(self, line: str) -> Order | None:
        if not line.strip() or line.lstrip().startswith("#"):
            return None
        return read_order(line, self.asked.number if self.asked and self.is_person else None)

    def answer(self, order: Order) -> None:
        rules = self.rules
        match order.verb:
            case Verb.HELP:
                self.write(*help_lines(rules, hosting=self._inviting and not self.started))
            case Verb.RULES if rules:
                self.write(*rules_text(rules.name).split("\n"))
            case _ if not (rules and self.started and self.moments):
                raise Problem("The game has not started yet. Type 'help' to see what you can do.")
            case Verb.TABLE:
                self.write(*game_text(rules.name).show_table(self._view(), self.names))
            case Verb.MOVES:
                self.write(*moves_lines(self._open_ask().view.moves(), every=bool(order.text)))
            case Verb.HINT:
                self.write(hint_line(rules, self._open_ask().view, [moment.event for moment in self.moments]))
            case None:
                self._make(rules.parse(order.text), order)

    def tick(self) -> None:
        now = time.monotonic()
        if self.waiting and self._tell_waiting_at is not None and now >= self._tell_waiting_at:
            self._tell_waiting_at = now + _REMINDER if self.waiting.unreachable else None
            self.write(describe_waiting(self.waiting, self.names, now))
            if self.waiting.unreachable and not (self.waiting.wishes or self.by_bot):
                self.write(_("Wait for them to come back, or vote to go on with 'drop NAME'."))

    def _wait(self, waiting: Waiting) -> None:
        """Most waits are over before anyone could read about them."""
        assert self.started
        before, self.waiting, self._tell_waiting_at = self.waiting, waiting, None
        is_ours = waiting.task is Task.MOVE and self.started.seat in waiting.awaited
        trouble = set(waiting.unreachable), waiting.wishes
        if any(trouble) and not (before and trouble == (set(before.unreachable), before.wishes)):
            self._tell_waiting_at = time.monotonic()
        elif waiting.awaited and not is_ours:
            self._tell_waiting_at = time.monotonic() + _WORTH_TELLING

    def _make(self, move: Move, order: Order) -> None:
        asked = self.asked
        if not asked:
            self._view().check(move)
            raise Problem("Not just now: the table is busy. Try again in a moment.")
        if not self.is_person and move.priority is Priority.TURN and Priority.WAIT in asked.priorities:
            self.move(asked, Wait())  # a script lists its turns, and need not foresee every chance to cut in
            self.keep_for_next_ask(order)
        elif self.is_person and move.priority is not Priority.TURN and not self._is_about(order, asked):
            raise Problem("Another card came while you were typing. Type it again if you mean this one.")
        else:
            self.move(asked, move)

    def _is_about(self, order: Order, asked: Asked) -> bool:
        return order.ask is not None and self._subjects[order.ask] == asked.subject

    def _open_ask(self) -> Asked:
        if not self.asked:
            raise Problem("You have no move to make just now.")
        return self.asked

    def _view(self) -> View[State]:
        assert self.started
        seat, latest = self.started.seat, self.moments[-1]
        return self.asked.view if self.asked else View(latest.state, seat, latest.hands.get(seat, ()))
