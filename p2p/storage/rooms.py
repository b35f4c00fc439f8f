"""A node's place in a room, kept so that it can return after a crash.

rooms/ROOM-MEMBER/    room.json, and a journal of the evening's results with its lock
"""

import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from engine.text import Problem
from p2p.net.addresses import Address
from p2p.room.messages import RoomState, TallyEntry, read_room_message
from p2p.storage import stored
from p2p.storage.journal import Journal
from p2p.wire.encoding import Malformed, pack, unpack

VERSION = 1
EVENING = 12 * 3600  # seconds, after which a node no longer returns to a room unless it has a game there


class RoomStanding(StrEnum):
    OPEN = "open"  # the node is running, or has crashed
    STOPPED = "stopped"
    LEFT = "left"


@dataclass(frozen=True)
class SavedRoom:
    member: bytes
    name: str
    snapshot: bytes  # as it travels
    code: str | None
    bind: str
    port: int
    host_addresses: tuple[Address, ...]
    joined_at: tuple[Address, ...]
    sits_out: bool
    away: str | None
    private: bool
    stays: bool
    bots: dict[str, str] = field(default_factory=dict)
    standing: RoomStanding = RoomStanding.OPEN
    saved_at: float = 0  # seconds since 1970

    def read_state(self) -> RoomState:
        if not isinstance(snapshot := read_room_message(self.snapshot), RoomState):
            raise Malformed
        return snapshot


def saved_rooms(home: Path, room: bytes = b"", damaged: list[Problem] | None = None) -> list[SavedRoom]:
    """Those that can be read, the latest first. The others cost only the way back to a room, and go into `damaged`."""
    found, damaged = [], [] if damaged is None else damaged
    for path in home.glob(f"rooms/{room[:8].hex()}*/room.json"):
        try:
            if (saved := stored.load(path, VERSION, SavedRoom)) and saved.read_state().member(saved.member):
                found.append(saved)
        except Problem as problem:
            damaged.append(problem)
        except Malformed:
            damaged.append(stored.damaged(path))
    return sorted(found, key=lambda saved: saved.saved_at, reverse=True)


class RoomStore:
    """Opening it takes a lock, so only one process can be this member. Raises `SeatTaken` if another is."""

    def __init__(self, home: Path, room: bytes, member: bytes) -> None:
        self._folder = home / "rooms" / f"{room[:8].hex()}-{member[:4].hex()}"
        self._journal = Journal(self._folder)
        self.results: list[TallyEntry] = []
        try:
            for record in self._journal.read():
                with suppress(Malformed):
                    self.results.append(unpack(TallyEntry, record, extensible=True))
        except Problem:
            self.close()
            raise

    def add_result(self, result: TallyEntry) -> None:
        self._journal.append(pack(result), sync=False)  # the other members have it too

    def save(self, saved: SavedRoom) -> None:
        stored.save(self._folder / "room.json", VERSION, replace(saved, saved_at=time.time()))

    def close(self) -> None:
        self._journal.close()

    def delete(self) -> None:
        self.close()
        shutil.rmtree(self._folder, ignore_errors=True)
