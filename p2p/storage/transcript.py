"""The transcript file, kept level with a node's history as the game goes."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile

from engine.text import Problem
from p2p.judge.records import Damaged, frame, read_records
from p2p.seat.history import History, Link
from p2p.storage import stored


def check_new(path: Path) -> None:
    """Fails now, and not when everyone has sat down."""
    if os.path.lexists(path):
        raise _exists(path)
    with stored.writing(path), TemporaryFile(dir=path.parent):
        pass


def salvage(path: Path) -> Iterator[bytes]:
    """Whatever can be read after the header."""
    with suppress(OSError, Damaged), path.open("rb") as file:
        yield from islice(read_records(file), 1, None)


class Transcript:
    """It holds the header, the checked steps, and any evidence that no ballot holds yet."""

    def __init__(self, path: Path, header: bytes) -> None:
        """A file that exists is taken only if it is this table's, as after a crash."""
        self.path, opening = path, frame(header)
        with stored.writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            self._file = path.open("r+b", buffering=0)
            if not opening.startswith(self._file.read(len(opening))):
                self._file.close()
                raise _exists(path)
            self._file.seek(0)
            stored.write_all(self._file, opening)
        self._steps: list[Link] = []
        self._ends = [len(opening)]
        self._evidence: bytes | None = None

    def update(self, history: History) -> None:
        steps, same = history.steps, min(len(self._steps), history.checked)
        while same and self._steps[same - 1] is not steps[same - 1]:
            same -= 1
        evidence = b"".join(map(frame, history.last_records()))
        if same == len(self._steps) == history.checked and evidence == self._evidence:
            return
        with stored.writing(self.path):
            if same < len(self._steps) or self._evidence != b"":
                self._file.truncate(self._ends[same])  # first, so that a crash leaves no mixture of old and new
            del self._steps[same:], self._ends[same + 1 :]
            self._file.seek(self._ends[-1])
            for place in range(same, history.checked):
                stored.write_all(self._file, b"".join(map(frame, history.records_at(place))))
                self._steps.append(steps[place])
                self._ends.append(self._file.tell())
            stored.write_all(self._file, evidence)
            self._evidence = evidence

    def sync(self) -> None:
        with stored.writing(self.path):
            os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()


def _exists(path: Path) -> Problem:
    return Problem("{path} already exists, and is never overwritten. Give another --transcript.", path=path)
