"""Heartbeats: what each seat last said about itself, and so who can be reached."""

from dataclasses import dataclass, field

from engine.contract import Seat
from p2p.judge.message import Kind, Message, StepPosition
from p2p.net.addresses import Address
from p2p.wire import limits
from p2p.wire.encoding import Bytes32, Malformed, unpack
from p2p.wire.rate import Allowance

HEARTBEAT = 1.0
SILENCE = 3.5  # seconds without one, after which a seat or a link counts as lost
CHAT_LINES = 3
_LIVES_KEPT = 16


@dataclass(frozen=True)
class Line:
    number: int
    text: str


@dataclass(frozen=True)
class Status:
    """Its message names the position that the seat has reached."""

    life: Bytes32  # new each time the node starts
    count: int
    heard: tuple[int, ...]  # whose messages it has for the current step
    hears: tuple[int, ...]  # whose links work
    wishes: tuple[int, ...]  # whom it would go on without
    addresses: tuple[Address, ...]
    person: bool
    over: bool  # it needs nothing more
    chat: tuple[Line, ...]  # the latest few, repeated, so that a lost heartbeat loses none


def read_status(message: Message) -> Status:
    status = unpack(Status, *message.parts(Kind.STATUS, 1))
    if (
        len(status.addresses) > limits.ADDRESSES
        or not all(address.is_sound() for address in status.addresses)
        or len(status.chat) > CHAT_LINES
        or any(len(line.text) > limits.CHAT_LENGTH for line in status.chat)
    ):
        raise Malformed
    return status


@dataclass
class Peer:
    seat: Seat
    heard_at: float  # its latest status, by any route
    linked_at: float  # its latest packet, straight from it
    status: Status | None = None
    position: StepPosition | None = None
    chats: Allowance = field(default_factory=lambda: Allowance(limits.CHATS_A_SECOND, 2 * CHAT_LINES))
    _counts: dict[bytes, int] = field(default_factory=dict)  # for each life
    _allowance: Allowance = field(default_factory=lambda: Allowance(limits.STATUSES_A_SECOND, 30))

    def is_reachable(self, now: float) -> bool:
        return now - self.heard_at < SILENCE

    def update(self, status: Status, position: StepPosition, now: float) -> bool:
        """Returns whether the status is fresh. Anyone can repeat an old one."""
        if status.count <= self._counts.get(status.life, -1) or not self._allowance.take(now):
            return False
        self._counts[status.life] = status.count
        if len(self._counts) > _LIVES_KEPT:
            del self._counts[next(iter(self._counts))]
        self.status, self.position, self.heard_at = status, position, now
        return True
