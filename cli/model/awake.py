"""Keeping the computer awake. If it slept, its game would stall, and its guests' phones would lose their seats."""

import logging
from contextlib import suppress
from importlib import import_module
from threading import Event, Thread

_DELAY = 5.0  # seconds; no computer sleeps so soon after a key, and wakepy is too slow to load during a shuffle
_log = logging.getLogger(__name__)


class Wakefulness:
    """Asks the system not to sleep for as long as that is wanted. Where it cannot be asked, nothing happens."""

    def __init__(self) -> None:
        self._released: Event | None = None

    def prepare(self) -> None:
        """Loads the library now, on a thread of its own. In a game, that would delay a move."""
        Thread(target=_load, name="awake", daemon=True).start()

    def want(self, is_wanted: bool) -> None:
        if is_wanted and not self._released:
            self._released = Event()
            Thread(target=_hold, args=(self._released,), name="awake", daemon=True).start()
        elif self._released and not is_wanted:
            self._released.set()
            self._released = None


def _load() -> None:
    with suppress(Exception):  # `_hold` meets the same error, and logs it
        import_module("wakepy")


def _hold(released: Event) -> None:
    if released.wait(_DELAY):
        return
    try:
        from wakepy import keep

        with keep.running(on_fail="pass"):
            released.wait()
    except Exception as error:  # it talks to many systems' services, and none of them may disturb a game
        _log.debug("the computer cannot be kept awake: %r", error)
