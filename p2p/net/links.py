"""The ZeroMQ mesh: one ROUTER that admits only this table's keys, and a DEALER for each address of each other seat.

Both kinds of socket carry packets both ways, so a node that can only dial out is still reached. Nothing here promises
delivery: heartbeats show what was lost, and peers send it again.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import zmq
from zmq.utils import z85

from engine.contract import Seat
from p2p.judge.header import Header
from p2p.judge.keys import SeatKeys
from p2p.net.addresses import Address, is_loopback
from p2p.net.listener import Listener
from p2p.wire import limits
from p2p.wire.rate import Allowance

Socket = zmq.Socket[bytes]
_DOUBT = 2.0  # seconds of silence after which every route is tried
_REDIAL = 6.0  # and after which we dial afresh, since TCP backs off for far longer than a pulled cable needs
_LINGER_MS = 500  # for the last signature to leave
_PACKETS_AT_ONCE = 64


@dataclass
class _Link:
    key: bytes
    shares_our_home: bool
    heard_at: float
    dialled_at: float
    addresses: Sequence[Address] = ()
    dealers: list[Socket] = field(default_factory=list)
    route: Socket | bytes | None = None  # where the latest packet came from: a dealer, or an id at our router
    packets: Allowance = field(default_factory=lambda: Allowance(limits.PACKETS_A_SECOND, 2 * limits.PACKETS_A_SECOND))
    volume: Allowance = field(default_factory=lambda: Allowance(limits.BYTES_A_SECOND, limits.BYTES_A_SECOND))
    connections: Allowance = field(default_factory=lambda: Allowance(limits.CONNECTIONS_A_SECOND, 4 * limits.ADDRESSES))


class Links:
    def __init__(self, header: Header, seat: Seat, keys: SeatKeys, listener: Listener, bell: int, now: float) -> None:
        """A readable `bell` ends any wait."""
        own, computers = header.players[seat], header.computers
        self._links = {
            other: _Link(player.entry.link_key, computers[player.computer] == computers[own.computer], now, now)
            for other, player in enumerate(header.players)
            if other != seat
        }
        self._public, self._secret = own.entry.link_key, keys.link.private_bytes_raw()
        self._loopback_only = is_loopback(listener.bind)
        self._context: zmq.Context[Socket] = zmq.Context()  # our own, as a context has one authenticator
        self._poller = zmq.Poller()
        self._poller.register(bell, zmq.POLLIN)
        self._dialled: dict[Socket, Seat] = {}

        self._doorman = self._context.socket(zmq.REP)
        self._doorman.bind("inproc://zeromq.zap.01")
        self._poller.register(self._doorman, zmq.POLLIN)
        self._router = self._socket(zmq.ROUTER, listener.bind)
        self._router.curve_server = True
        self._router.router_handover = True
        self._router.use_fd = listener.socket.detach()
        self._router.bind(f"tcp://{Address(listener.bind, listener.port)}")

    def dial(self, seat: Seat, addresses: Sequence[Address], now: float) -> None:
        link = self._links[seat]
        for dealer in link.dealers:
            self._poller.unregister(dealer)
            del self._dialled[dealer]
            dealer.close(linger=0)
        link.addresses, link.dialled_at, link.dealers = addresses, now, []
        if not isinstance(link.route, bytes):
            link.route = None
        near = [address for address in addresses if is_loopback(address.host)]
        far = [] if self._loopback_only else [address for address in addresses if address not in near]
        # Another computer's loopback address would lead only to ourselves.
        for address in dict.fromkeys(near + far if link.shares_our_home else far or near):
            if address.is_sound():
                dealer = self._socket(zmq.DEALER, address.host)
                dealer.curve_publickey, dealer.curve_serverkey = z85.encode(self._public), z85.encode(link.key)
                link.dealers.append(dealer)
                self._dialled[dealer] = seat
                with suppress(zmq.ZMQError):
                    dealer.connect(f"tcp://{address}")

    def redial_silent(self, now: float) -> None:
        for seat, link in self._links.items():
            if now - max(link.heard_at, link.dialled_at) > _REDIAL:
                self.dial(seat, link.addresses, now)

    def send(self, seat: Seat, packet: bytes, now: float) -> None:
        link, size = self._links[seat], limits.LINK_FRAME_BYTES
        frames = [packet[at : at + size] for at in range(0, len(packet), size)]
        routes = [link.route] if link.route else []
        if not routes or now - link.heard_at > _DOUBT:
            routes += [dealer for dealer in link.dealers if dealer is not link.route]
        for route in routes:
            with suppress(zmq.Again):
                if isinstance(route, bytes):
                    self._router.send_multipart([route, *frames], zmq.NOBLOCK)
                else:
                    route.send_multipart(frames, zmq.NOBLOCK)

    def wait(self, seconds: float) -> list[Socket]:
        ready = self._poller.poll(max(0, int(seconds * 1000 + 0.999)))
        return [socket for socket, _ in ready if isinstance(socket, zmq.Socket)]

    def receive(self, ready: Sequence[Socket], now: float) -> Iterator[tuple[Seat, bytes]]:
        """A few packets from each socket, so that a flood cannot keep the node from its work."""
        for socket in ready:
            for _ in range(_PACKETS_AT_ONCE):
                try:
                    frames = socket.recv_multipart(zmq.NOBLOCK, copy=False)
                except zmq.Again:
                    break
                if socket is self._doorman:
                    self._admit([frame.bytes for frame in frames], now)
                    continue
                route: Socket | bytes = frames.pop(0).bytes if socket is self._router else socket
                seat = int(frames[0].get("User-Id")) if socket is self._router else self._dialled[socket]
                link, size = self._links[seat], sum(map(len, frames))
                if size <= limits.PACKET_BYTES and link.packets.take(now) and link.volume.take(now, size):
                    link.route, link.heard_at = route, now
                    yield seat, b"".join(frame.bytes for frame in frames)

    def close(self) -> None:
        for link in self._links.values():
            for dealer in link.dealers:
                dealer.close(linger=_LINGER_MS if dealer is link.route else 0)
        self._doorman.close(linger=0)
        self._router.close(linger=_LINGER_MS)
        self._context.term()

    def _admit(self, request: Sequence[bytes], now: float) -> None:
        """Answers ZeroMQ's question about a caller (RFC 27), whose seat then comes with each of its packets."""
        version, number, *_, key = request
        seat = next(
            (seat for seat, link in self._links.items() if link.key == key and link.connections.take(now)), None
        )
        verdict = [b"400", b"", b""] if seat is None else [b"200", b"", b"%d" % seat]
        self._doorman.send_multipart([version, number, *verdict, b""])

    def _socket(self, kind: int, host: str) -> Socket:
        socket = self._context.socket(kind)
        socket.ipv6 = ":" in host
        socket.curve_secretkey = z85.encode(self._secret)
        socket.maxmsgsize = limits.LINK_FRAME_BYTES + 64  # CURVE's own bytes count too
        socket.rcvhwm, socket.sndhwm = limits.QUEUED_PACKETS, 16 * limits.QUEUED_PACKETS
        socket.handshake_ivl = int(_REDIAL * 1000)
        socket.reconnect_ivl_max = 1000
        self._poller.register(socket, zmq.POLLIN)
        return socket
