"""Where a node that was stopped returns to: a seat, a room, or both."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from crypto.signing import SigningKey
from engine.text import Problem
from p2p.config import NodeConfig
from p2p.errors import NothingToResume
from p2p.judge.header import Games, Header
from p2p.net.addresses import Address
from p2p.resume import find_seat
from p2p.room.messages import Stage
from p2p.storage.home import Home, SavedSeat
from p2p.storage.journal import Journal
from p2p.storage.rooms import EVENING, RoomStanding, RoomStore, SavedRoom, saved_rooms

OpenSeat = tuple[SavedSeat, Journal]
OpenRoom = tuple[SavedRoom, RoomStore]


def find_place(
    config: NodeConfig, transcript: Path | None, games: Games, warn: Callable[[Problem], None]
) -> tuple[OpenSeat | None, OpenRoom | None]:
    """At least one of the two, which the caller closes. A seat whose room cannot be read is resumed without it."""
    home, damaged = config.home, list[Problem]()
    evening = _this_evening(config, damaged) if config.stay and not transcript else None
    try:
        saved, journal = find_seat(config, transcript, games)
    except NothingToResume:
        if evening:
            return None, _open(home, evening)
        for problem in damaged:
            warn(problem)
        raise
    if evening and _has_moved_on(evening, saved):
        journal.close()
        return None, _open(home, evening)
    room_id, damaged = Header(saved.header, games).room.id, []
    for room in saved_rooms(home.folder, room_id, damaged) if room_id else ():
        try:
            if room.name == saved.names[saved.seat]:
                return (saved, journal), _open(home, room)
        except Problem as error:
            damaged.append(error)
    for problem in damaged:
        warn(problem)
    return (saved, journal), None


def game_joined_at(config: NodeConfig, addresses: Sequence[Address]) -> tuple[SavedSeat, SavedRoom] | None:
    """This evening's unfinished game and its room, if we came to them through one of these addresses."""
    home = config.home
    for room in () if config.sits_out else saved_rooms(home.folder):
        is_open = time.time() - room.saved_at < EVENING and room.standing is not RoomStanding.LEFT
        if is_open and config.answers_to(room.name) and set(room.joined_at) & set(addresses):
            header = room.read_state().table.header
            for saved in home.games():
                if saved.header == header and saved.names[saved.seat] == room.name and not saved.is_over:
                    return saved, room
    return None


def _this_evening(config: NodeConfig, damaged: list[Problem]) -> SavedRoom | None:
    for room in saved_rooms(config.home.folder, damaged=damaged):
        if (room.stays or room.sits_out) and config.answers_to(room.name):
            is_recent = time.time() - room.saved_at < EVENING
            return room if is_recent and room.standing is not RoomStanding.LEFT else None
    return None


def _has_moved_on(room: SavedRoom, seat: SavedSeat) -> bool:
    """Whether we crashed after that game was shelved. One who stopped on purpose may be resuming for its sake."""
    table = room.read_state().table
    is_past = table.header != seat.header or table.stage is Stage.OVER
    return room.standing is RoomStanding.OPEN and room.saved_at > seat.started and is_past


def _open(home: Home, room: SavedRoom) -> OpenRoom:
    snapshot = room.read_state()
    member = snapshot.member(room.member)
    if not member or member.key != SigningKey(home.identity()).public:
        raise Problem("The identity in {home} is no longer the one that was in the room.", home=home.folder)
    return room, RoomStore(home.folder, snapshot.room, room.member)
