"""The transcript file, kept level with a node's history as the game goes."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import islice, takewhile
from operator import eq
from pathlib import Path

from p2p.errors import TranscriptExists
from p2p.judge.records import Damaged, frame, read_records
from p2p.storage import stored


def check_new(path: Path) -> None:
    """Fails now, and not when everyone has sat down."""
    if os.path.lexists(path):
        raise _exists(path)
    stored.check_writable(path)


def is_transcript_of(path: Path, header: bytes) -> bool:
    """Whether the file starts with this header, or ends inside it. Raises `OSError`."""
    opening = frame(header)
    with path.open("rb") as file:
        return opening.startswith(file.read(len(opening)))


def salvage(path: Path) -> Iterator[bytes]:
    """Whatever can be read after the header."""
    with suppress(OSError, Damaged), path.open("rb") as file:
        yield from islice(read_records(file), 1, None)


class Transcript:
    """Holds the header and the history's sections. Its first `final_size` bytes change only when `rewrites` rises."""

    def __init__(self, path: Path, header: bytes) -> None:
        """A file that exists is taken only if it is this table's, as after a crash."""
        self.path, opening = path, frame(header)
        with stored.writing(path), ExitStack() as unless_opened:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            self._file = unless_opened.enter_context(path.open("r+b", buffering=0))
            if not opening.startswith(self._file.read(len(opening))):
                raise _exists(path)
            self._file.seek(0)
            stored.write_all(self._file, opening)
            unless_opened.pop_all()
        self._sections: list[list[bytes]] = []
        self._ends = [len(opening)]  # of the header, and of each section
        self.final_size, self.rewrites = len(opening), 0

    def finalise(self, sections: int) -> None:
        self.final_size = self._ends[sections]

    def write(self, sections: list[list[bytes]]) -> None:
        """Only what differs from the last call goes to the disk."""
        same = sum(takewhile(bool, map(eq, self._sections, sections)))
        self.rewrites += self._ends[same] < self.final_size
        with stored.writing(self.path):
            if not self._sections or self._ends[same] < self._ends[-1]:
                self._file.truncate(self._ends[same])  # first, so that a crash leaves no mixture of old and new
            del self._ends[same + 1 :]
            self._file.seek(self._ends[same])
            for section in sections[same:]:
                stored.write_all(self._file, b"".join(map(frame, section)))
                self._ends.append(self._file.tell())
        self._sections = sections

    def sync(self) -> None:
        with stored.writing(self.path):
            stored.sync(self._file)

    def close(self) -> None:
        self._file.close()


def _exists(path: Path) -> TranscriptExists:
    return TranscriptExists("{path} already exists, and is never overwritten.", path=path)
