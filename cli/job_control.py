"""Ctrl-Z, `kill -STOP` and `fg` for a prompt_toolkit application, which by itself comes back garbled and deaf."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from prompt_toolkit.application import Application, run_in_terminal


def suspend() -> None:
    """What the terminal does for Ctrl-Z, when it is not in raw mode. Windows has no job control."""
    if sys.platform != "win32":
        os.kill(0, signal.SIGTSTP)


if sys.platform == "win32":

    @contextmanager
    def job_control(app: Application[Any]) -> Iterator[None]:
        yield

else:

    @contextmanager
    def job_control(app: Application[Any]) -> Iterator[None]:
        """Gives the terminal back before a stop, and takes it again afterwards. Enter it from the main thread."""

        def in_app(action: Callable[[], object]) -> bool:
            with suppress(RuntimeError):  # the loop has closed
                if app.loop and app.is_running:
                    app.loop.call_soon_threadsafe(action, context=app.context)
                    return True
            return False

        def on_stop(*_: object) -> None:
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            if not in_app(lambda: run_in_terminal(stop)):
                stop()

        def stop() -> None:
            signal.raise_signal(signal.SIGTSTP)
            os.kill(os.getpid(), signal.SIGCONT)  # with no shell to return to, the system ignores the stop

        def on_continue(*_: object) -> None:
            signal.signal(signal.SIGTSTP, on_stop)
            in_app(take_terminal)

        def take_terminal() -> None:
            """The shell has set its own modes meanwhile. The application restores the first ones when it ends."""
            if not app.is_done:
                app.input.raw_mode().__enter__()
                app.output.write_raw("\r")
                app.renderer.reset()
                app.invalidate()

        handlers = {signal.SIGTSTP: on_stop, signal.SIGCONT: on_continue}
        before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
