"""Files that people name, and text as their programs save it."""

import json
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from engine.text import Problem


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


def decode(content: bytes) -> str | None:
    """UTF-8, 16 or 32, with a mark or without. Bytes of an old code page stay, as lone surrogates. None if no text."""
    try:
        text = content.decode(json.detect_encoding(content), "surrogateescape")
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text
