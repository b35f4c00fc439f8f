"""A guest's side of the door, from the first call to a seat at a fixed table."""

import errno
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from select import select
from time import monotonic

from crypto.code import CodeChannel
from crypto.group import Invalid
from engine.contract import Seat
from engine.text import Problem
from p2p.errors import BoundToLoopback, CodeNeeded, CodeNotNeeded, GameInProgress, NoTable
from p2p.judge.header import PRODUCT, VERSION, Games, Header, find_rules, read_settings
from p2p.lobby.warm_up import warm_up
from p2p.net.addresses import Address, is_loopback, resolve
from p2p.net.handshake import (
    PATIENCE,
    PING,
    WRONG_CODE,
    Connection,
    Gone,
    Greeting,
    Hello,
    Knock,
    Places,
    RosterMessage,
    Subject,
)
from p2p.node import Node
from p2p.notices import LobbyChanged, Refused
from p2p.wire import limits
from p2p.wire.encoding import Malformed, pack, unpack
from p2p.wire.names import clean

_ANSWER_WITHIN = 7.0
_STILL_OPENING = 2.0  # for so long a refused call is tried again, as host and guest are often started together
_ZEROMQ_GREETING = b"\xff"
SaveSeats = Callable[[Header, Seat, tuple[tuple[Address, ...], ...]], None]


class GuestLobby:
    def __init__(self, node: Node, address: Address, code: str | None, hello: Hello, games: Games) -> None:
        self._node, self._address, self._code, self._hello, self._games = node, address, code, hello, games
        self._roster: RosterMessage | None = None
        self._greeted = False

    def attend(self, save: SaveSeats) -> None:
        """Returns when the table is fixed, and every guest has saved its seat, as `save` does ours."""
        deadline = monotonic() + _ANSWER_WITHIN
        connected, self._reached = self._call(deadline)
        with closing(Connection(connected, monotonic())) as self._connection:
            try:
                frames = self._frames(deadline)
                self._knock(next(frames))
                save(*self._wait_for_start(frames))
                self._connection.post(Subject.READY)
                with suppress(Gone, Malformed):
                    for _ in frames:
                        pass
            except Malformed:
                if not self._greeted and self._connection.frames.unread.startswith(_ZEROMQ_GREETING):
                    raise GameInProgress(
                        "The game at {address} has started.",
                        address=self._address,
                    ) from None
                raise Problem(
                    "What answers at {address} is not a nodealer table. Check the address and the port.",
                    address=self._address,
                ) from None
            except Gone:
                if self._roster:
                    raise Problem("The host closed the table, or lost its connection. Try joining again.") from None
                raise self._no_answer() from None

    def _call(self, deadline: float) -> tuple[socket.socket, Address]:
        addresses = resolve(self._address, seconds=deadline - monotonic() - 1)
        if all(is_loopback(own.host) for own in self._hello.addresses) and self._node.config.bind:
            addresses = [address for address in addresses if is_loopback(address.host)]
            if not addresses:
                raise BoundToLoopback("Bound to loopback, a node cannot reach {address}.", address=self._address)
        again_until = monotonic() + _STILL_OPENING
        while not (answer := self._try_all(addresses, deadline)):
            if monotonic() > again_until:
                raise self._no_answer()
            self._wait([], [], 0.1)
        return answer

    def _try_all(self, addresses: Sequence[Address], deadline: float) -> tuple[socket.socket, Address] | None:
        calls: dict[socket.socket, Address] = {}
        try:
            for address in addresses:
                with suppress(OSError):
                    call = socket.socket(socket.AF_INET6 if ":" in address.host else socket.AF_INET)
                    calls[call] = address
                    call.setblocking(False)
                    place = socket.getaddrinfo(address.host, address.port, call.family, socket.SOCK_STREAM)[0][4]
                    if call.connect_ex(place) not in (0, errno.EINPROGRESS, errno.EWOULDBLOCK):
                        del calls[call]
                        call.close()
            while calls and monotonic() < deadline:
                for call in self._wait([], list(calls), deadline - monotonic()):
                    address = calls.pop(call)
                    if not call.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                        return call, address
                    call.close()
            return None
        finally:
            for call in calls:
                call.close()

    def _wait(self, readers: list[socket.socket], callers: list[socket.socket], seconds: float) -> set[socket.socket]:
        ready = select([*readers, self._node.bell], callers, callers, max(0, seconds))  # Windows fails a call last
        for _ in self._node.lobby_commands():
            self._node.tell(Refused(Problem("Only the host can do that.")))
        return {each for kind in ready for each in kind if each is not self._node.bell}

    def _frames(self, deadline: float) -> Iterator[bytes]:
        connection = self._connection
        while (left := (connection.heard_at + PATIENCE if self._greeted else deadline) - monotonic()) > 0:
            if self._wait([connection.socket], [], min(PING, left)):
                yield from connection.read(monotonic())
            if self._roster:
                connection.keep_alive(monotonic())
        raise Gone

    def _knock(self, frame: bytes) -> None:
        self._greeted = True
        if frame[1:].startswith(pack(PRODUCT)) and not frame[1:].startswith(pack(PRODUCT) + pack(VERSION)):
            raise Problem("The host's nodealer speaks another version of the protocol. Install the same one on both.")
        greeting = unpack(Greeting, frame)
        if greeting.product != PRODUCT:
            raise Malformed
        if greeting.opening and not self._code:
            raise CodeNeeded("That table has a code.")
        if self._code and not greeting.opening:  # going on would let an impostor switch the code off
            raise CodeNotNeeded("That table has no code, so it may not be the one that you want.")
        channel = self._connection.channel = CodeChannel(self._code, host=False) if self._code else None
        if channel:
            try:
                channel.accept(greeting.opening)
            except Invalid:
                raise Malformed from None
        self._connection.write(
            pack(Knock(channel.opening if channel else b"", self._connection.seal(pack(self._hello))))
        )

    def _wait_for_start(self, frames: Iterator[bytes]) -> tuple[Header, Seat, tuple[tuple[Address, ...], ...]]:
        for frame in frames:
            if frame == WRONG_CODE:
                raise Problem("That is not the table's code. Check it with the host, and try again.")
            letter = self._connection.letter(frame)
            match letter.subject:
                case Subject.SEATING:
                    self._roster = unpack(RosterMessage, letter.body)
                    self._node.tell(seating := read_roster(self._roster, self._games))
                    warm_up(seating)
                case Subject.START if self._roster:
                    header, peers = read_places(letter.body, self._roster, self._hello, self._games)
                    return header, self._roster.seat, (tuple(dict.fromkeys((self._reached, *peers[0]))), *peers[1:])
                case Subject.FULL:
                    raise Problem("That table is full. Ask the host to make room, or wait for the next game.")
                case Subject.REMOVED:
                    raise Problem("The host removed you from the table. Ask before you join again.")
                case Subject.NOT_INVITED:
                    raise Problem("That table is a rematch, for the last game's players. Wait for a new one.")
        raise Gone

    def _no_answer(self) -> NoTable:
        return NoTable(
            "No table answers at {address}. Check the address, that the host is waiting, and the host's firewall.",
            address=self._address,
        )


def read_roster(roster: RosterMessage, games: Games) -> LobbyChanged:
    rules, count = find_rules(games, roster.game, roster.rules_version), len(roster.names)
    if (
        not roster.seat < count == len(roster.run_by)
        or max(count, roster.wanted) > limits.SEATS
        or max(roster.run_by) >= count
    ):
        raise Malformed
    names = tuple(clean(name[: limits.NAME_LENGTH]) for name in roster.names)
    return LobbyChanged(
        rules, read_settings(rules, roster.settings), names, roster.run_by, roster.seat, roster.wanted or None
    )


def read_places(
    data: bytes, roster: RosterMessage, hello: Hello, games: Games
) -> tuple[Header, tuple[tuple[Address, ...], ...]]:
    """The table must be the one that the lobby last showed, with our own keys at our own seat."""
    places = unpack(Places, data)
    header, shown = Header(places.header, games), read_roster(roster, games)
    run_by = header.run_by
    if (
        (header.rules, header.options, header.names, run_by) != (shown.rules, shown.options, shown.names, shown.run_by)
        or header.players[roster.seat].entry != hello.entry
        or run_by[roster.seat] != roster.seat
        or len(places.peers) != len(run_by)
        or not all(len(peer) <= limits.ADDRESSES + 1 and all(map(Address.is_sound, peer)) for peer in places.peers)
    ):
        raise Problem("The host started another table than the one that it showed. Do not play at it.")
    return header, places.peers
