"""A seat's journal: every record that its node acted on, in order."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from io import SEEK_END
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from engine.text import Problem
from p2p.judge.records import Damaged, frame, read_records
from p2p.storage import stored

_OPENING = frame(b"nodealer journal 2")
_OPENING_1 = frame(b"nodealer journal 1")  # its records are a subset of those of version 2
_CHECKSUM = 4


class Journal:
    """Opening the journal takes an exclusive lock, so only one process can play this seat."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "journal"
        with stored.writing(self.path):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._lock = stored.open_private(folder / "lock")
            if not _try_to_lock(self._lock):
                self._lock.close()
                raise SeatTaken("That seat is being played by another nodealer. Return to it, or close it first.")
            self._file = stored.open_private(self.path)
            stored.sync_folder(folder)

    def read(self) -> Iterator[bytes]:
        """Call this before `append`. A crash may have left the end torn or scrambled, and it is cut off."""
        self._file.seek(0)
        opening = self._file.read(len(_OPENING))
        if opening[:-1] == _OPENING[:-1] and opening > _OPENING:
            raise stored.newer(self.path)
        end = 0
        if opening in (_OPENING, _OPENING_1):
            end = len(opening)
            for record in read_journal(self._file):
                end = self._file.tell()
                yield record
        with stored.writing(self.path):
            self._file.truncate(end)
            if opening != _OPENING:
                self._file.seek(0)
                stored.write_all(self._file, _OPENING)
            self._file.seek(0, SEEK_END)

    def append(self, record: bytes, *, sync: bool) -> None:
        with stored.writing(self.path):
            stored.write_all(self._file, journal_entry(record))
            if sync:
                stored.sync(self._file)

    def close(self) -> None:
        self._file.close()
        self._lock.close()


class SeatTaken(Problem):
    """Another process holds the journal."""


def journal_entry(record: bytes) -> bytes:
    return frame(record + crc32(record).to_bytes(_CHECKSUM))


def read_journal(file: BinaryIO) -> Iterator[bytes]:
    """The records up to the first that is not whole. Peers have the rest, and send it back."""
    with suppress(Damaged):
        for entry in read_records(file):
            record = entry[:-_CHECKSUM]
            if not record or crc32(record) != int.from_bytes(entry[-_CHECKSUM:]):
                return
            yield record


def _try_to_lock(file: BinaryIO) -> bool:
    """The system drops the lock when the process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if sys.platform == "win32" or isinstance(error, BlockingIOError):
            return False
        raise
    return True
