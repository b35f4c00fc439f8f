"""The conversation at a host's door, before there are any table keys for ZeroMQ's CURVE to use.

    host     Greeting                  guest    Knock, holding Hello
    host     seating …, then start     guest    ready, once its seat is on its disk
    host     closes the connection, and the game begins

It is plain TCP, so that a wrong address fails at once and a stranger's bytes can be refused as they come. Each frame
follows its 4-byte length. With a code, everything after the SPAKE2 openings is sealed, except the refusal of a guess.
"""

import socket
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from crypto.code import CodeChannel
from crypto.group import Invalid
from p2p.judge.header import Setting
from p2p.judge.keys import Entry
from p2p.net.addresses import Address
from p2p.wire import limits
from p2p.wire.encoding import Malformed, pack, unpack

PING = 2.0
PATIENCE = 20.0  # for a silent other side
WRONG_CODE = b"wrong code"
_SIZE = 4


@dataclass(frozen=True)
class Greeting:
    product: str
    version: int
    opening: bytes  # empty at a table with no code


@dataclass(frozen=True)
class Knock:
    opening: bytes
    hello: bytes


@dataclass(frozen=True)
class Hello:
    name: str
    entry: Entry
    addresses: tuple[Address, ...]
    voucher: bytes = b""


class Subject(StrEnum):
    SEATING = "seating"
    START = "start"
    READY = "ready"
    PING = "ping"
    FULL = "full"
    REMOVED = "removed"
    NOT_INVITED = "not-invited"


@dataclass(frozen=True)
class Envelope:
    subject: Subject
    body: bytes


@dataclass(frozen=True)
class RosterMessage:
    game: str
    rules_version: int
    settings: tuple[Setting, ...]
    names: tuple[str, ...]
    run_by: tuple[int, ...]
    seat: int
    wanted: int  # 0 if the host will say when


@dataclass(frozen=True)
class Places:
    header: bytes
    peers: tuple[tuple[Address, ...], ...]


class Gone(Exception):
    """The other side closed the connection, or stopped reading."""


class Frames:
    def __init__(self) -> None:
        self.unread = b""

    def feed(self, data: bytes) -> Iterator[bytes]:
        """Raises `Malformed` as soon as a length is too great."""
        self.unread += data
        while self.unread:
            size = int.from_bytes(self.unread[:_SIZE].ljust(_SIZE, b"\0"))
            if size > limits.HANDSHAKE_FRAME_BYTES:
                raise Malformed
            if len(self.unread) < _SIZE + size:
                return
            frame, self.unread = self.unread[_SIZE : _SIZE + size], self.unread[_SIZE + size :]
            yield frame


class Connection:
    def __init__(self, connected: socket.socket, now: float) -> None:
        connected.setblocking(False)
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 * limits.HANDSHAKE_FRAME_BYTES)
        self.socket, self.frames = connected, Frames()
        self.channel: CodeChannel | None = None
        self.heard_at = self._sent_at = now

    def fileno(self) -> int:
        return self.socket.fileno()

    def read(self, now: float) -> Iterator[bytes]:
        try:
            data = self.socket.recv(limits.HANDSHAKE_FRAME_BYTES)
        except BlockingIOError:
            return
        except OSError:
            raise Gone from None
        if not data:
            raise Gone
        for frame in self.frames.feed(data):
            self.heard_at = now
            yield frame

    def write(self, frame: bytes) -> None:
        """A side that does not keep up is cut off, and the next read says so."""
        try:
            self.socket.sendall(len(frame).to_bytes(_SIZE) + frame)
        except OSError:
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_RDWR)

    def seal(self, data: bytes) -> bytes:
        return self.channel.seal(data) if self.channel else data

    def open(self, data: bytes) -> bytes:
        try:
            return self.channel.open(data) if self.channel else data
        except Invalid:
            raise Malformed from None

    def post(self, subject: Subject, body: object = ()) -> None:
        self.write(self.seal(pack(Envelope(subject, pack(body)))))

    def letter(self, frame: bytes) -> Envelope:
        return unpack(Envelope, self.open(frame))

    def keep_alive(self, now: float) -> None:
        if now - self._sent_at >= PING:
            self._sent_at = now
            self.post(Subject.PING)

    def close(self) -> None:
        self.socket.close()
