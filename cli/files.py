"""Files that people name, and text as their programs save it."""

import os
import shlex
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.text import Problem

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251"]


def typed_path(typed: str) -> Path:
    """A shell leaves `~` alone after `=`, and Windows leaves it always."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 - Path.expanduser raises for an unknown user


def typed_paths(line: str) -> list[Path]:
    """The paths in a line, which a terminal quotes when files are dragged onto it. One path needs no quotes."""
    with suppress(OSError, ValueError):
        if not typed_path(line.strip()).exists():
            return [typed_path(word) for word in _words(line)]
    return [typed_path(line.strip())] if line.strip() else []


def _words(line: str) -> list[str]:
    if sys.platform == "win32":  # where a backslash escapes nothing, and in that mode shlex leaves the quotes on
        return [word.strip("\"'") for word in shlex.split(line, posix=False)]
    return shlex.split(line)


@contextmanager
def open_file(path: Path) -> Iterator[BinaryIO]:
    """Only an ordinary file: a pipe or a device might never end."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise Problem("{path} is a folder, a pipe or a device. Name an ordinary file.", path=path)
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise Problem("There is no file {path}. Check its name and folder.", path=path) from None
    except OSError as error:
        raise Problem(
            "{path} cannot be read: {reason}. Check its name and permissions.", path=path, reason=error.strerror
        ) from None


def decode(content: bytes) -> str | None:
    """The text in a file's bytes, in whatever encoding it was saved. None if they are no text."""
    from charset_normalizer import from_bytes  # slow to load

    # A board is mostly punctuation, which the usual threshold takes for a sign of a wrong encoding.
    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    return None if best is None or "\0" in str(best) else str(best)
