"""Small stored files: JSON with a version, owner-only, and written whole or not at all."""

import json
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from errno import ENOSPC
from pathlib import Path
from typing import Any, BinaryIO

from engine.text import Problem

_LARGEST = 2**20


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write into a sentence."""
    try:
        yield
    except OSError as error:
        if error.errno == ENOSPC:
            raise Problem(
                "The disk is full, so {path} cannot be written. Free some space; 'nodealer resume' returns to a game.",
                path=path,
            ) from None
        raise Problem(
            "{path} cannot be written: {reason}. Put that right, or choose another place with --home or --transcript.",
            path=path,
            reason=error.strerror,
        ) from None


def save(path: Path, version: int, content: Mapping[str, object], *, overwrite: bool = True) -> None:
    """Without `overwrite`, the first of several processes to write wins."""
    with writing(path):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent)  # owner-only
        draft = Path(name)
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                json.dump({"version": version, **content}, file, indent=2)
                file.flush()
                os.fsync(handle)
            if overwrite:
                draft.replace(path)
            else:
                _put_if_absent(draft, path)
        finally:
            draft.unlink(missing_ok=True)
        sync_folder(path.parent)


def load(path: Path, version: int) -> dict[str, Any] | None:
    """None if there is no such file."""
    try:
        with path.open("rb") as file:
            content: dict[str, Any] = json.loads(file.read(_LARGEST))
        newer = content["version"] > version
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Problem("{path} cannot be read: {reason}.", path=path, reason=error.strerror) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise damaged(path) from None
    if newer:
        raise Problem("{path} comes from a newer version of nodealer. Upgrade to read it.", path=path)
    return content


def write_all(file: BinaryIO, data: bytes) -> None:
    """An unbuffered file takes only what fits, and says why at the next try."""
    while data:
        data = data[file.write(data) :]


def damaged(path: Path) -> Problem:
    return Problem("{path} is damaged. Restore it from a backup, or move it away to start afresh.", path=path)


def sync_folder(folder: Path) -> None:
    """Makes a new file's name last through a power cut. Windows needs no such call, and has none."""
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _put_if_absent(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)
    except OSError:  # it exists, or the file system has no hard links
        if not path.exists():
            draft.replace(path)
