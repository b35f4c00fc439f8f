"""A progress bar on standard error, for work that turns out to be long, and only on a terminal."""

import sys
import time
from typing import Self

from cli import console

_FIRST_AFTER, _REDRAW_AFTER = 0.5, 0.1  # seconds
_LENGTH = 30


class ProgressBar:
    """A context manager that draws the bar once the work has taken a while."""

    def __init__(self, label: str, total: int) -> None:
        self._label, self._total = label, max(total, 1)
        self._visible = console.is_terminal(sys.stderr)
        self._due = time.monotonic() + _FIRST_AFTER
        self._drawn = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()

    def reach(self, done: int) -> None:
        if self._visible and time.monotonic() >= self._due:
            self._due = time.monotonic() + _REDRAW_AFTER
            bar = "#" * (_LENGTH * done // self._total)
            line = f"{self._label} [{bar:.<{_LENGTH}}] {100 * done // self._total}%"[-console.width() :]
            print("\r" + line, end="", file=sys.stderr, flush=True)
            self._drawn = True

    def clear(self) -> None:
        """Makes way for a line of output."""
        if self._drawn:
            print("\r" + " " * console.width() + "\r", end="", file=sys.stderr, flush=True)
            self._drawn = False
