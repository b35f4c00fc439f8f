"""`--plain` at a terminal, where the lines come from a prompt."""

from collections.abc import Callable

from cli.lines.loop import Input
from cli.lines.orders import IN_LOBBY, Verb, read_order
from cli.plain.front_end import PlainFrontEnd
from cli.plain.prompt import Prompt
from cli.text.language import _
from engine.contract import LEVELS, Priority, Wait
from p2p.node import Node, Tell
from p2p.notices import Asked
from p2p.wire.names import clean


class InteractiveFrontEnd(PlainFrontEnd):
    bell = False
    _prompt: Prompt | None = None
    _label = "> "
    _seen: Asked | None = None  # the latest ask when the line's first key was pressed
    _latest: Asked | None = None

    def run(self, opener: Callable[[Tell], Node]) -> int:
        try:
            return super().run(opener)
        finally:
            if self._prompt:
                self._prompt.close()

    def listen(self) -> None:
        self._prompt = Prompt(
            label=lambda: self._label,
            lines=self._right_lines,
            begun=self._begin,
            entered=self._enter,
            interrupted=lambda: self.inbox.put(Input.INTERRUPTED),
            closed=lambda: self.inbox.put(Input.CLOSED),
        )
        self.write = self._prompt.show

    def show_ask(self, asked: Asked) -> None:
        """A chance to cut in comes with every card, so it stays in the prompt and out of the log."""
        self._latest = asked
        if Priority.TURN in asked.priorities:
            super().show_ask(asked)
            if self.bell:
                print(end="\a", flush=True)

    def tick(self) -> None:
        super().tick()
        label = "> "
        if self.asked and Priority.WAIT in self.asked.priorities:
            label = _("{choices} (Enter)", choices=self.choices(self.asked)) + "> "
        elif self.asked:
            label = _("your turn") + "> "
        if self._prompt and label != self._label:
            self._label = label
            self._prompt.refresh()

    def _begin(self) -> None:
        self._seen = self._latest

    def _enter(self, line: str) -> None:
        asked = self.asked
        if not line.strip() and asked and Priority.WAIT in asked.priorities:
            line = str(Wait())
        if line.strip():
            self.write("> " + clean(line))
            self.inbox.put(read_order(line, self._seen.number if self._seen else None))

    def _right_lines(self) -> list[str]:
        asked = self.asked
        verbs = [verb for verb in Verb if not (self.started and verb in IN_LOBBY)]
        naming = (verb for verb in verbs if verb in (Verb.DROP, Verb.KEEP, Verb.REMOVE, Verb.FIRST))
        return [
            *(map(str, asked.view.moves()) if asked else ()),
            *verbs,
            *(f"{verb} {name}" for verb in naming for name in self.names),
            *(f"{Verb.BOT} {level}" for level in LEVELS if not self.started),
        ]
