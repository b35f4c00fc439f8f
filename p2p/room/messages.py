"""What members and their host say to each other. Readers skip unknown subjects, and fields added at the end."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from engine.cleaning import clean
from p2p.judge.header_fields import SeatKind, Setting
from p2p.judge.keys import Entry
from p2p.judge.showing import Showing
from p2p.net.addresses import Address
from p2p.wire import limits
from p2p.wire.encoding import Bytes32, Bytes64, Malformed, pack, unpack


@dataclass(frozen=True)
class Introduction:
    """A member's first words, which travel inside the handshake."""

    id: Bytes32  # chosen by the member, since two terminals of one home have the same key
    room: bytes  # the id of the room that it returns to, or empty for a newcomer
    addresses: tuple[Address, ...]  # where it would listen as host
    only_watches: bool


@dataclass(frozen=True)
class Flags:
    """How one person stands, as their computer says."""

    ready: bool = False
    sits_out: bool = False
    away: bool = False  # a bot stands in
    asleep: bool = False  # a phone whose page has gone
    auto: bool = False  # a bot plays all their games
    playing: bool = False  # they are still in the game that their computer plays


@dataclass(frozen=True)
class Attendee:
    """One of a member's people or bots."""

    key: Bytes32
    proof: Bytes64  # that key's signature of the member's id
    name: str  # the one that they ask for
    kind: SeatKind
    flags: Flags


@dataclass(frozen=True)
class SeatCertificate:
    key: Bytes32
    certificate: Bytes64


@dataclass(frozen=True)
class Offer:
    """A computer's fresh keys for one table, and where it will listen."""

    number: int  # of that table in the room
    entry: Entry
    seats: tuple[SeatCertificate, ...]  # one for each of its people and bots
    addresses: tuple[Address, ...]


@dataclass(frozen=True)
class Stall:
    """Why a table is held up, as one of its players sees it. `Waiting` explains the lists of seats."""

    unreachable: tuple[int, ...] = ()
    overdue: tuple[int, ...] = ()
    removable: tuple[int, ...] = ()
    needed: tuple[int, ...] = ()
    may_shelve: bool = False  # no vote could go on with it, or its players agree


@dataclass(frozen=True)
class Presence:
    """A member's whole state. The table ids are empty for none."""

    people: tuple[Attendee, ...] = ()
    shown: bytes = b""  # the `lobby_digest` of the last lobby that it showed
    offers: tuple[Offer, ...] = ()  # one, if it could sit down now
    holding: bytes = b""  # the proposed table whose seats it has saved
    playing: bytes = b""  # the table that it plays at
    stall: Stall = Stall()  # of that table
    cannot_save: bytes = b""  # the table whose seats it failed to save
    wants: bytes = b""  # the table whose records it wants
    has: tuple[Bytes32, ...] = ()  # the tables whose records it could supply


class Attendance(StrEnum):
    PRESENT = "present"
    LOST = "lost"  # may come back, or may now be hosting the other half of a split room
    STOPPED = "stopped"  # on purpose, and may resume
    LEFT = "left"


@dataclass(frozen=True)
class Member:
    """One computer in the roster, here or remembered."""

    id: Bytes32
    key: Bytes32
    addresses: tuple[Address, ...] = ()
    attendance: Attendance = Attendance.PRESENT

    @property
    def is_present(self) -> bool:
        return self.attendance is Attendance.PRESENT


@dataclass(frozen=True)
class Person:
    """One person or bot in the roster, here or remembered."""

    member: Bytes32
    key: Bytes32
    name: str  # no two are alike
    asked: str  # the name that they asked for
    kind: SeatKind
    flags: Flags = Flags()
    is_present: bool = True
    last_game: int = 0  # the number of the last game in which they had a seat
    games: int = 0


class TableStage(StrEnum):
    """Of the room's latest table."""

    NONE = "none"
    STARTING = "starting"  # the players are saving their seats, and nobody has signed anything
    PLAYING = "playing"
    OVER = "over"


@dataclass(frozen=True)
class RoomTable:
    stage: TableStage = TableStage.NONE
    header: bytes = b""
    peers: tuple[tuple[Address, ...], ...] = ()  # for each party


@dataclass(frozen=True)
class Source:
    """A member who is to send a table's records to the host."""

    table: Bytes32
    member: Bytes32


@dataclass(frozen=True)
class InPlay:
    """A table that some member plays at. The room may have moved on from it, or never have known it."""

    table: Bytes32
    could_vote: bool  # to go on without those who are missing, and its players have not agreed to stop


@dataclass(frozen=True)
class RoomState:
    """The whole room, as its host sees it."""

    room: Bytes32
    host: Bytes32
    game: str
    rules_version: int
    settings: tuple[Setting, ...]
    wanted: int = 0  # the first game starts by itself with this many players; 0 if the host will say when
    number: int = 1  # of the next table. One that is called off uses its number up.
    members: tuple[Member, ...] = ()
    people: tuple[Person, ...] = ()
    lineup: tuple[str, ...] = ()  # the names of those who have a seat at the next table
    removed: tuple[Bytes32, ...] = ()  # identity keys
    watching_allowed: bool = True
    table: RoomTable = RoomTable()
    stall: Stall = Stall()
    available: tuple[Bytes32, ...] = ()  # the tables whose records the host has, or can get
    sources: tuple[Source, ...] = ()
    in_play: tuple[InPlay, ...] = ()

    def member(self, id: bytes) -> Member | None:
        return next((member for member in self.members if member.id == id), None)

    def person(self, member: bytes, key: bytes) -> Person | None:
        return next((each for each in self.people if (each.member, each.key) == (member, key)), None)

    def owner_name(self, member: bytes) -> str:
        owners = (each.name for each in self.people if each.member == member and each.kind is SeatKind.PERSON)
        return next(owners, "?")

    @property
    def shared_keys(self) -> set[bytes]:
        """The keys that several people have, as two terminals of one home do. A bot is the same in either."""
        holders = Counter(each.key for each in self.people if each.kind is not SeatKind.BOT)
        return {key for key, people in holders.items() if people > 1}

    @property
    def seated(self) -> list[Person]:
        """The people behind `lineup`."""
        return [person for name in self.lineup for person in self.people if person.name == name]


@dataclass(frozen=True)
class ResultPlayer:
    key: Bytes32
    name: str
    won: bool


@dataclass(frozen=True)
class Result:
    """One game in the tally."""

    table: Bytes32
    number: int
    finished: bool
    players: tuple[ResultPlayer, ...]


@dataclass(frozen=True)
class Results:
    results: tuple[Result, ...]


@dataclass(frozen=True)
class Records:
    """A piece of a transcript file."""

    table: Bytes32
    offset: int
    data: bytes
    more: bool  # the sender has more already
    last: bool  # the file ends here


@dataclass(frozen=True)
class RoomChat:
    name: str  # the speaker's
    text: str
    at_table: bool  # the speaker's fellow players get it from the table itself


@dataclass(frozen=True)
class RoomNudge:
    by: str
    name: str


class Parting(StrEnum):
    """Why a connection ends."""

    STOPPED = "stopped"
    LEFT = "left"
    CLOSED = "closed"
    FULL = "full"
    REMOVED = "removed"
    NO_WATCHING = "no-watching"
    TOO_SLOW = "too-slow"
    ELSEWHERE = "elsewhere"  # this is not, or no longer, the host of the member's room


@dataclass(frozen=True)
class Goodbye:
    reason: str  # a `Parting`, or a later release's


@dataclass(frozen=True)
class Ping:
    pass


@dataclass(frozen=True)
class Envelope:
    subject: str
    body: bytes


RoomMessage = Presence | RoomState | Results | Records | RoomChat | RoomNudge | Showing | Goodbye | Ping
_KINDS: dict[str, type[RoomMessage]] = {
    "presence": Presence,
    "state": RoomState,
    "results": Results,
    "records": Records,
    "chat": RoomChat,
    "nudge": RoomNudge,
    "show": Showing,
    "goodbye": Goodbye,
    "ping": Ping,
}
_SUBJECTS = {kind: subject for subject, kind in _KINDS.items()}


class Channel(Protocol):
    """A connection between a member and the host. It delivers in order, or else ends."""

    @property
    def congested(self) -> bool: ...

    def send(self, message: RoomMessage) -> None: ...

    def close(self) -> None:
        """What has been sent still arrives. Our own side is not told of the end."""


def write_room_message(message: RoomMessage) -> bytes:
    return pack(Envelope(_SUBJECTS[type(message)], pack(message)))


def read_room_message(data: bytes) -> RoomMessage:
    """Raises `Malformed` for one that breaks a limit. One of a later release counts as a `Ping`."""
    envelope = unpack(Envelope, data, extensible=True)
    if not (kind := _KINDS.get(envelope.subject)):
        return Ping()
    message = unpack(kind, envelope.body, extensible=True)
    if not _is_sound(message):
        raise Malformed
    return message


def read_introduction(data: bytes) -> Introduction:
    introduction = unpack(Introduction, data, extensible=True)
    if not _are_sound(introduction.addresses, limits.OWN_HOSTS):
        raise Malformed
    return introduction


def _is_sound(message: RoomMessage) -> bool:
    match message:
        case Presence(people=people, offers=offers):
            return (
                len({each.key for each in people}) == len(people) <= limits.PEOPLE_AT_A_COMPUTER
                and all(len(each.name) <= limits.NAME_LENGTH for each in people)
                and len(offers) <= 1
                and len(message.playing) in (0, 32)  # the host repeats it in its state
                and all(each.addresses and _are_sound(each.addresses) for each in offers)
            )
        case RoomState():
            return _is_sound_state(message)
        case Results(results):
            return all(
                len(result.players) <= limits.SEATS and all(_is_name(player.name) for player in result.players)
                for result in results
            )
        case RoomChat(name, text):
            return len(name) <= limits.NAME_LENGTH and len(text) <= limits.CHAT_LENGTH
        case Showing():
            return len(message.seals) + len(message.shares) <= limits.SHOWING_BYTES
        case RoomNudge(by, name):
            return max(len(by), len(name)) <= limits.NAME_LENGTH
    return True


def _is_sound_state(state: RoomState) -> bool:
    members, people, lineup, peers = state.members, state.people, state.lineup, state.table.peers
    present = {member.id for member in members if member.is_present}
    return (
        len({member.id for member in members}) == len(members)
        and len({person.name for person in people}) == len(people)
        and all(_are_sound(member.addresses) for member in members)
        and all(_is_name(person.name) and _is_name(person.asked) for person in people)
        and all(person.member in present for person in people if person.is_present)
        and state.host in present
        and bool(state.table.header) == (state.table.stage is not TableStage.NONE)
        and len(lineup) == len(set(lineup).intersection(person.name for person in people if person.is_present))
        and max(len(lineup), len(peers), state.wanted) <= limits.SEATS
        and all(map(_are_sound, peers))
    )


def _is_name(name: str) -> bool:
    return 0 < len(name) <= limits.NAME_LENGTH and clean(name) == name


def _are_sound(addresses: tuple[Address, ...], most: int = limits.ADDRESSES) -> bool:
    return len(addresses) <= most and all(map(Address.is_sound, addresses))
