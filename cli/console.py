"""Standard output and error, whatever they are joined to and whatever they can encode."""

import codecs
import errno
import io
import os
import shutil
import sys
import textwrap
from collections.abc import Callable
from contextlib import suppress

_LAST_WORDS = 2.0  # seconds


def prepare_streams(*, as_json: bool) -> None:
    """Piped text has one encoding, both ways: the locale's, or on Windows UTF-8, as its code pages hold few letters."""
    codecs.register_error("nearest", _nearest_ascii)
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="nearest")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8" if as_json else encoding, errors=sys.stdin.errors)


def is_terminal(stream: object) -> bool:
    """A stream that the shell has closed is None."""
    if not (isinstance(stream, io.IOBase) and stream.isatty()):
        return False
    if sys.platform == "win32":  # where NUL passes for a terminal, but has no console's mode
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def can_draw() -> bool:
    """Whether someone sits at a terminal that can move its cursor."""
    return is_terminal(sys.stdin) and is_terminal(sys.stdout) and os.environ.get("TERM") not in ("dumb", "unknown")


def width() -> int:
    return max(shutil.get_terminal_size().columns - 1, 20)


def wrap(line: str, columns: int) -> str:
    """Breaks only at spaces, so that cards, addresses and paths stay whole. An indent or a bullet hangs."""
    hang = " " * (len(line) - len(line.lstrip(" -")))
    return textwrap.fill(line, columns, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False)


def fitted(line: str, stream: object) -> str:
    """Only a terminal has a width. In a pipe a sentence stays on one line."""
    return wrap(line, width()) if is_terminal(stream) else line


def show(*lines: str) -> None:
    write("".join(fitted(line, sys.stdout) + "\n" for line in lines))


def warn(line: str) -> None:
    if sys.stderr:
        print(fitted(line, sys.stderr), file=sys.stderr, flush=True)


def write_json(fields: object) -> None:
    """One line, in ASCII, which every reader's encoding agrees on."""
    import json

    write(json.dumps(fields) + "\n")


def abandon_output() -> None:
    """Python flushes once more on its way out, and would report the same failure with a traceback."""
    if sys.stdout:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a pipe that the reader has closed
            raise BrokenPipeError from None
        raise


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    from anyascii import anyascii

    assert isinstance(error, UnicodeEncodeError)
    return anyascii(error.object[error.start : error.end]), error.end


def last_words(write: Callable[[], object], status: int) -> int:
    """Returns the exit status. If a reader has stopped reading, the process ends here instead of waiting for it."""
    from threading import Thread

    def attempt() -> None:
        write()
        with suppress(OSError):
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()

    writer = Thread(target=attempt, daemon=True)
    writer.start()
    writer.join(_LAST_WORDS)
    if writer.is_alive():
        os._exit(status)
    return status
