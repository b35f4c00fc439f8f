"""Lines from standard input, whatever their encoding and however long."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

LONGEST = 4096  # characters; what is past that is skipped


@cache
def input_lines() -> Iterator[str]:
    """The one iterator that every reader shares. Input that cannot be read counts as closed."""
    return _lines()


def _lines() -> Iterator[str]:
    if not sys.stdin:  # the shell closed it, and its number may by now be a socket's
        return
    # Not sys.stdin: Python aborts on its way out if another thread is still reading that.
    with suppress(OSError, UnicodeError), open(0, "rb", closefd=False) as raw:
        marked = json.detect_encoding(raw.peek(4))  # "utf-8" if nothing marks it
        text = io.TextIOWrapper(raw, sys.stdin.encoding if marked == "utf-8" else marked, errors="replace")
        while line := text.readline(LONGEST):
            yield line.rstrip("\n")
            while line and not line.endswith("\n"):
                line = text.readline(LONGEST)
