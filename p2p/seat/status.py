"""The status that each seat signs at every heartbeat, and what we know of each peer from its latest one."""

from dataclasses import dataclass, field

from crypto.signing import SigningKey, is_signed
from engine.contract import Seat
from p2p.judge.header import Header
from p2p.judge.message import Kind, Message, StepPosition
from p2p.net.addresses import Address
from p2p.wire import limits
from p2p.wire.encoding import Bytes32, Bytes64, Malformed, pack, unpack
from p2p.wire.rate import Allowance

HEARTBEAT = 1.0
SILENCE = 3.5  # seconds without one, after which a seat or a link counts as lost
CHAT_LINES = 3
_RUNS_KEPT = 16


@dataclass(frozen=True)
class NumberedLine:
    """A line of chat. Its number lets a peer skip the lines that it has seen."""

    number: int
    text: str


@dataclass(frozen=True)
class EncodedPosition:
    """A `StepPosition` as a dataclass, which the wire encoding can check and decode."""

    epoch: int
    step: int
    history: Bytes32

    @property
    def position(self) -> StepPosition:
        return StepPosition(self.epoch, self.step, self.history)


@dataclass(frozen=True)
class DropRequest:
    """A seat asks to go on without some silent ones. It has a signature of its own, so that a halt can quote it."""

    seat: int
    height: int  # how far its chain had come
    against: tuple[int, ...]
    signature: Bytes64

    @staticmethod
    def signed(key: SigningKey, header: Header, seat: Seat, height: int, against: tuple[Seat, ...]) -> "DropRequest":
        return DropRequest(seat, height, against, key.sign("wish", pack([header.id, height, against])))

    def is_genuine(self, header: Header) -> bool:
        signed = pack([header.id, self.height, self.against])
        return (
            max(self.seat, len(self.against)) < len(header.players)
            and all(seat < len(header.players) for seat in self.against)
            and is_signed(header.players[self.seat].entry.signing_key, "wish", signed, self.signature)
        )


@dataclass(frozen=True)
class Reminder:
    """For a seat that has just restarted: the latest things that it signed, as far as we have them."""

    run: Bytes32  # that seat's, so that an old reminder cannot be replayed
    messages: tuple[bytes, ...]


@dataclass(frozen=True)
class Status:
    """What a seat says about itself. The message that carries it names the position that the seat has reached."""

    run: Bytes32  # new each time the node starts
    count: int
    final: EncodedPosition  # the last position that it knows every seat to have acknowledged
    heard: tuple[int, ...]  # whose messages it has for the current step
    acks: tuple[int, ...]  # whose acknowledgements it has for its position
    convicted: tuple[int, ...]  # against whom it needs no more evidence
    hears: tuple[int, ...]  # whose links work
    request: tuple[DropRequest, ...]  # its own, if it has one
    only_copies: bool  # it starts no vote, so its request repeats another seat's
    asks: tuple[int, ...]  # from whom it needs a reminder
    reminders: tuple[Reminder, ...]
    addresses: tuple[Address, ...]
    person: bool
    over: bool  # it needs nothing more
    chat: tuple[NumberedLine, ...]  # the latest few, repeated, so that a lost heartbeat loses none


def read_status(header: Header, message: Message) -> Status:
    status = unpack(Status, *message.parts(Kind.STATUS, 1))
    if (
        len(status.addresses) > limits.ADDRESSES
        or not all(address.is_sound() for address in status.addresses)
        or len(status.chat) > CHAT_LINES
        or any(len(line.text) > limits.CHAT_LENGTH for line in status.chat)
        or len(status.request) > 1
        or not all(request.seat == message.seat and request.is_genuine(header) for request in status.request)
    ):
        raise Malformed
    return status


@dataclass
class Peer:
    """What we last heard from another seat, and when."""

    seat: Seat
    heard_at: float  # its latest status, by any route
    linked_at: float  # its latest packet, straight from it
    status: Status | None = None
    position: StepPosition | None = None
    chats: Allowance = field(default_factory=lambda: Allowance(limits.CHATS_A_SECOND, 2 * CHAT_LINES))
    _counts: dict[bytes, int] = field(default_factory=dict)  # for each run
    _allowance: Allowance = field(default_factory=lambda: Allowance(limits.STATUSES_A_SECOND, 30))

    def is_reachable(self, now: float) -> bool:
        return now - self.heard_at < SILENCE

    def request(self, now: float) -> DropRequest | None:
        return self.status.request[0] if self.status and self.status.request and self.is_reachable(now) else None

    def update(self, status: Status, position: StepPosition, now: float) -> bool:
        """Returns whether the status is fresh. Anyone can repeat an old one."""
        if status.count <= self._counts.get(status.run, -1) or not self._allowance.take(now):
            return False
        self._counts[status.run] = status.count
        if len(self._counts) > _RUNS_KEPT:
            del self._counts[next(iter(self._counts))]
        self.status, self.position, self.heard_at = status, position, now
        return True
