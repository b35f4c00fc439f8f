"""Files that people name, and text as their programs save it."""

import codecs
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from engine.text import Problem

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def typed_path(typed: str) -> Path:
    """A shell leaves `~` alone after `=`, and Windows leaves it always."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 - Path.expanduser raises for an unknown user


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


def encoding_of(start: bytes) -> str:
    """By the byte-order mark, or by where the zeros fall if UTF-16 has none."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[0:8:2], start[1:8:2]
    if len(odd) > 1 and all(even) and not any(odd):
        return "utf-16-le"
    if len(odd) > 1 and all(odd) and not any(even):
        return "utf-16-be"
    return "utf-8-sig"


def decode(content: bytes) -> str:
    try:
        return content.decode(encoding_of(content))
    except UnicodeDecodeError:
        # Windows' code pages agree on ASCII and on punctuation, which is all that matters outside a title or comment.
        return content.decode("cp1250", "replace")
