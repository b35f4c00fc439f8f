"""The log of events and chat."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from cli.screen.kit import styles
from cli.screen.kit.canvas import Area
from cli.screen.kit.lines import Line, wrap
from cli.screen.scene import display_of
from cli.text.language import _
from cli.text.sentences import describe
from engine.contract import Drew, Event, Seat

_STAND_IN = 0xE000  # private-use letters, which no name can hold


@dataclass
class _Entry:
    line: Line
    wrapped: dict[int, list[Line]] = field(default_factory=dict)  # by width

    def lines(self, columns: int) -> list[Line]:
        if columns not in self.wrapped:
            self.wrapped[columns] = wrap(self.line, columns)
        return self.wrapped[columns]


class Log:
    def __init__(self, game: str, names: Sequence[str]) -> None:
        self._game, self._names = game, names
        self._entries: list[_Entry] = []
        self._scrolled = 0  # lines up from the end
        self._columns = self._rows = 1

    def add_event(self, event: Event) -> None:
        """The sentence is made with stand-ins, so that a player called 7H is not painted as a tile."""
        sentence = describe(self._game, event, [chr(_STAND_IN + seat) for seat in range(len(self._names))])
        quiet = styles.MUTED if isinstance(event, Drew) else ""
        line: list[tuple[str, str]] = []
        for place, piece in enumerate(re.split("([\ue000-\ue0ff])", sentence)):
            if place % 2:
                seat = ord(piece) - _STAND_IN
                line.append((styles.of_seat(seat), self._names[seat]))
            else:
                line += ((style or quiet, text) for style, text in display_of(self._game).decorate(piece))
        self._add(line)

    def add_chat(self, seat: Seat, text: str) -> None:
        self._add([(styles.of_seat(seat), self._names[seat]), (f"{styles.CHAT} italic", f": “{text}”")])

    def add_remark(self, text: str) -> None:
        self._add([(styles.ACCENT, text)])

    def line(self, place: int) -> Line:
        return self._entries[place].line

    def page(self, by: int) -> None:
        self._scroll(by * max(self._rows - 1, 1))

    def draw(self, area: Area, count: int | None = None) -> None:
        """The first `count` entries, or all."""
        inside = area.frame(styles.RULE, [(f"{styles.MUTED} nobold", _("Log"))]).inset(int(area.width > 33))
        self._columns, self._rows = inside.width, inside.height
        lines: list[Line] = []
        for entry in reversed(self._entries[:count]):
            if len(lines) >= self._scrolled + inside.height:
                break
            lines[:0] = entry.lines(inside.width)
        self._scrolled = min(self._scrolled, max(len(lines) - inside.height, 0))
        for y, line in enumerate(lines[: len(lines) - self._scrolled][-inside.height :]):
            inside.write(0, y, line)
        if self._scrolled:
            area.inset(2).right(area.height - 1, " ↓ PgDn ", styles.ACCENT)
        area.on_wheel(self._scroll)

    def _scroll(self, by: int) -> None:
        self._scrolled = max(self._scrolled - by, 0)

    def _add(self, line: Line) -> None:
        self._entries.append(_Entry(line))
        if self._scrolled:  # what is being read stays where it is
            self._scrolled += len(self._entries[-1].lines(self._columns))
