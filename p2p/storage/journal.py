"""A party's journal: every record that its node acted on, in order."""

from collections.abc import Iterator
from contextlib import suppress
from io import SEEK_END
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from engine.text import Problem
from p2p.judge.records import Damaged, frame, read_records
from p2p.storage import stored
from p2p.storage.locks import take_lock

# Each version may hold the records of those before it.
_OPENINGS = [frame(b"nodealer journal %d" % version) for version in (1, 2, 3)]
_OPENING = _OPENINGS[-1]
_CHECKSUM = 4


class Journal:
    """Opening the journal takes an exclusive lock, so only one process can play this party.

    The journal's name lasts through a power cut once the game's file has been saved beside it.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / "journal"
        self._lock = take_lock(folder)
        try:
            with stored.writing(self.path):
                self._file = stored.open_private(self.path)
        except Problem:
            self._lock.close()
            raise

    def read(self) -> Iterator[bytes]:
        """Call this before `append`. A crash may have left the end torn or scrambled, and it is cut off."""
        self._file.seek(0)
        opening = self._file.read(len(_OPENING))
        if opening[:-1] == _OPENING[:-1] and opening > _OPENING:
            raise stored.newer(self.path)
        end = 0
        if opening in _OPENINGS:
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
            if end > len(_OPENING):  # a killed node may not have synced its last record, which we may now send
                stored.sync(self._file)

    def append(self, record: bytes) -> None:
        with stored.writing(self.path):
            stored.write_all(self._file, journal_entry(record))

    def sync(self) -> None:
        with stored.writing(self.path):
            stored.sync(self._file)

    def close(self) -> None:
        self._file.close()
        self._lock.close()


def is_unused(folder: Path) -> bool:
    """Whether the folder has a journal that has never been read or written."""
    try:
        return not (folder / "journal").stat().st_size
    except OSError:
        return False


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


def peek_at_journal(folder: Path) -> Iterator[bytes]:
    """The records of a journal that we do not hold, as far as they can be read."""
    with suppress(OSError), (folder / "journal").open("rb") as file:
        if file.read(len(_OPENING)) in _OPENINGS:
            yield from read_journal(file)
