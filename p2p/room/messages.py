"""What members and their host say to each other. Readers skip unknown subjects, and fields added at the end."""

from dataclasses import dataclass
from enum import StrEnum

from p2p.judge.header import SeatKind, Setting
from p2p.judge.keys import Entry
from p2p.net.addresses import Address
from p2p.wire import limits
from p2p.wire.encoding import Bytes32, Bytes64, Malformed, pack, unpack
from p2p.wire.names import clean


@dataclass(frozen=True)
class Offer:
    """Fresh keys for one seat at the next table, and where that seat will listen."""

    entry: Entry
    voucher: Bytes64
    addresses: tuple[Address, ...]


@dataclass(frozen=True)
class Presence:
    """A member's whole state. The table ids are empty for none."""

    ready: bool = False
    sits_out: bool = False
    away: bool = False
    offers: tuple[Offer, ...] = ()  # one, if it could sit down now
    playing: bytes = b""  # the table at which it holds a seat
    stalled: bool = False  # that game waits for someone who is unreachable or overdue
    watching: bytes = b""  # the table whose records it wants
    has_records: bytes = b""  # the table whose records it could supply
    asleep: bool = False


@dataclass(frozen=True)
class Introduction:
    """A member's first words, which travel inside the handshake."""

    id: Bytes32  # chosen by the member, since two terminals of one home have the same key
    name: str
    kind: SeatKind
    computer_token: Bytes32  # the same for a lender and its phones
    room: bytes  # the id of the room that it returns to, or empty for a newcomer
    stays: bool
    addresses: tuple[Address, ...]  # where it would listen as host; empty if it cannot take over
    presence: Presence


class Attendance(StrEnum):
    PRESENT = "present"
    LOST = "lost"  # may come back, or may now be hosting the other half of a split room
    STOPPED = "stopped"  # on purpose, and may resume
    LEFT = "left"


@dataclass(frozen=True)
class Member:
    """One line of the roster: a person, a phone or a bot, here or remembered."""

    id: Bytes32
    key: Bytes32
    name: str
    kind: SeatKind
    computer: Bytes32
    addresses: tuple[Address, ...] = ()
    attendance: Attendance = Attendance.PRESENT
    last_game: int = 0  # the number of the last game in which it had a seat
    games: int = 0
    ready: bool = False
    sits_out: bool = False
    away: bool = False
    playing: bool = False  # at the room's table
    watching: bool = False
    asleep: bool = False

    @property
    def is_present(self) -> bool:
        return self.attendance is Attendance.PRESENT


class Stage(StrEnum):
    """Of the room's latest table."""

    NONE = "none"
    STARTING = "starting"  # the players are saving their seats, and nobody has signed anything
    PLAYING = "playing"
    OVER = "over"


@dataclass(frozen=True)
class RoomTable:
    stage: Stage = Stage.NONE
    header: bytes = b""
    peers: tuple[tuple[Address, ...], ...] = ()


@dataclass(frozen=True)
class RoomState:
    """The whole room, as its host sees it."""

    room: Bytes32
    host: Bytes32
    game: str
    rules_version: int
    settings: tuple[Setting, ...]
    wanted: int = 0  # the first game starts by itself with this many players; 0 if the host will say when
    members: tuple[Member, ...] = ()
    lineup: tuple[Bytes32, ...] = ()  # who has a seat at the next table
    removed: tuple[Bytes32, ...] = ()  # identity keys
    watching_allowed: bool = True
    table: RoomTable = RoomTable()
    can_shelve: bool = False
    can_watch: bool = False  # the host has the table's records, or can get them
    source: bytes = b""  # the member who is to send those records
    results: int = 0  # changes with the tally, so that a state follows each `TallyEntries`

    def member(self, id: bytes) -> Member | None:
        return next((member for member in self.members if member.id == id), None)


@dataclass(frozen=True)
class TallyPlayer:
    key: Bytes32
    name: str
    won: bool


@dataclass(frozen=True)
class TallyEntry:
    table: Bytes32
    number: int
    finished: bool
    players: tuple[TallyPlayer, ...]


@dataclass(frozen=True)
class TallyEntries:
    results: tuple[TallyEntry, ...]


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
    name: str  # filled in by the host
    text: str
    at_table: bool  # the speaker's fellow players get it from the table itself


@dataclass(frozen=True)
class RoomNudge:
    """A nudge. Towards the host it names whom to nudge, and from the host who nudged."""

    name: str


class Parting(StrEnum):
    """Why a connection ends."""

    STOPPED = "stopped"
    LEFT = "left"
    CLOSED = "closed"
    FULL = "full"
    IN_GAME = "in-game"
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


RoomMessage = Presence | RoomState | TallyEntries | Records | RoomChat | RoomNudge | Goodbye | Ping
_KINDS: dict[str, type[RoomMessage]] = {
    "presence": Presence,
    "snapshot": RoomState,
    "results": TallyEntries,
    "records": Records,
    "chat": RoomChat,
    "ring": RoomNudge,
    "goodbye": Goodbye,
    "ping": Ping,
}
_SUBJECTS = {kind: subject for subject, kind in _KINDS.items()}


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
    if (
        len(introduction.name) > limits.NAME_LENGTH
        or introduction.kind is SeatKind.BOT
        or not _are_sound(introduction.addresses, limits.OWN_HOSTS)
        or not _is_sound(introduction.presence)
    ):
        raise Malformed
    return introduction


def _is_sound(message: RoomMessage) -> bool:
    match message:
        case Presence(offers=offers):
            return len(offers) <= 1 and all(each.addresses and _are_sound(each.addresses) for each in offers)
        case RoomState():
            return _is_sound_state(message)
        case TallyEntries(results):
            return all(
                len(result.players) <= limits.SEATS and all(_is_name(player.name) for player in result.players)
                for result in results
            )
        case RoomChat(name, text):
            return len(name) <= limits.NAME_LENGTH and len(text) <= limits.CHAT_LENGTH
    return True


def _is_sound_state(state: RoomState) -> bool:
    members, lineup, peers = state.members, state.lineup, state.table.peers
    present = {member.id for member in members if member.is_present}
    return (
        len({member.id for member in members}) == len({member.name for member in members}) == len(members)
        and all(_is_name(member.name) and _are_sound(member.addresses) for member in members)
        and present >= {state.host, *lineup}
        and len(set(lineup)) == len(lineup)
        and max(len(lineup), len(peers), state.wanted) <= limits.SEATS
        and all(map(_are_sound, peers))
    )


def _is_name(name: str) -> bool:
    return 0 < len(name) <= limits.NAME_LENGTH and clean(name) == name


def _are_sound(addresses: tuple[Address, ...], most: int = limits.ADDRESSES) -> bool:
    return len(addresses) <= most and all(map(Address.is_sound, addresses))
