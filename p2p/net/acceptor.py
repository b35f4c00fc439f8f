"""The host's side of the door: letting callers in, up to the point where they have a seat."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from select import select
from socket import socket
from time import monotonic

from crypto.code import CodeChannel
from crypto.group import Invalid
from p2p.judge.header import PRODUCT, VERSION
from p2p.net.addresses import Address, plain_host
from p2p.net.handshake import PATIENCE, PING, WRONG_CODE, Connection, Gone, Greeting, Hello, Knock, Subject
from p2p.net.listener import Listener
from p2p.wire import limits
from p2p.wire.encoding import Malformed, pack, unpack
from p2p.wire.rate import Allowance

_SLOWEST_GUESS = 2.0  # seconds; three words of 256 then take half a year to guess, on average


@dataclass(eq=False)
class Caller:
    connection: Connection
    host: str
    knock: Knock | None = None  # waiting its turn
    hello: Hello | None = None  # once it is in
    ready: bool = False


class Acceptor:
    def __init__(self, listener: Listener, code: str | None, bell: socket) -> None:
        self._listener, self._code, self._bell = listener, code, bell
        self.callers: list[Caller] = []
        self.wrong_guesses = 0
        self._next_guess = 0.0
        self._calls = Allowance(50, 50)  # each costs a SPAKE2 opening

    def attend(self) -> Iterator[Caller]:
        """Waits a little, and gives those who have just come in. Those who have gone drop out of `callers`."""
        knocking = any(caller.knock for caller in self.callers)
        wait = min(PING, max(0, self._next_guess - monotonic())) if knocking else PING
        if self._listen(wait, self._listener.socket, self._bell):
            self._greet(monotonic())
        for caller in list(self.callers):
            if caller.knock and monotonic() >= self._next_guess and self._admit(caller, caller.knock):
                yield caller

    def await_ready(self, seconds: float) -> None:
        deadline = monotonic() + seconds
        while not all(caller.ready for caller in self.callers) and monotonic() < deadline:
            self._listen(deadline - monotonic())

    def turn_away(self, caller: Caller, why: Subject | None = None) -> None:
        if why:
            caller.connection.post(why)
        with suppress(Gone, Malformed):  # closing with bytes unread would reset the connection, and lose the reason
            list(caller.connection.read(monotonic()))
        caller.connection.close()
        self.callers.remove(caller)

    def close(self) -> None:
        for caller in list(self.callers):
            self.turn_away(caller)

    def _listen(self, seconds: float, *also: socket) -> bool:
        """Returns whether someone new is calling."""
        watched: list[socket] = [*also, *(caller.connection.socket for caller in self.callers)]
        readable, now = select(watched, [], [], max(0, seconds))[0], monotonic()
        for caller in list(self.callers):
            try:
                for frame in caller.connection.read(now) if caller.connection.socket in readable else ():
                    self._hear(caller, frame)
                if now - caller.connection.heard_at > PATIENCE:
                    raise Gone
                if caller.hello:
                    caller.connection.keep_alive(now)
            except (Gone, Malformed):
                self.turn_away(caller)
        return self._listener.socket in readable

    def _greet(self, now: float) -> None:
        with suppress(OSError):
            connected, (host, *_) = self._listener.socket.accept()
            if not self._calls.take(now):
                return connected.close()
            caller = Caller(Connection(connected, now), plain_host(host))
            strangers = sorted((each for each in self.callers if not each.hello), key=lambda each: bool(each.knock))
            if len(strangers) >= limits.HANDSHAKE_CONNECTIONS:
                self.turn_away(strangers[0])
            self.callers.append(caller)
            channel = caller.connection.channel = CodeChannel(self._code, host=True) if self._code else None
            caller.connection.write(pack(Greeting(PRODUCT, VERSION, channel.opening if channel else b"")))
        return None

    def _hear(self, caller: Caller, frame: bytes) -> None:
        if caller.hello:
            caller.ready |= caller.connection.letter(frame).subject is Subject.READY
        elif caller.knock:
            raise Malformed
        else:
            caller.knock = unpack(Knock, frame)

    def _admit(self, caller: Caller, knock: Knock) -> bool:
        caller.knock, connection = None, caller.connection
        try:
            if connection.channel:
                connection.channel.accept(knock.opening)
            opened = connection.open(knock.hello)
        except (Invalid, Malformed):
            self.wrong_guesses += 1
            self._next_guess = monotonic() + min(0.5 * self.wrong_guesses, _SLOWEST_GUESS)
            connection.write(WRONG_CODE)
        else:
            with suppress(Malformed):
                caller.hello = read_hello(opened, caller.host)
        if not caller.hello:
            self.turn_away(caller)
        return bool(caller.hello)


def read_hello(data: bytes, seen_from: str) -> Hello:
    hello = unpack(Hello, data)
    addresses = hello.addresses
    if (
        len(hello.name) > limits.NAME_LENGTH
        or not 0 < len(addresses) <= limits.ADDRESSES
        or not all(address.is_sound() for address in addresses)
        or not hello.entry.is_genuine()
    ):
        raise Malformed
    return replace(hello, addresses=tuple(dict.fromkeys((Address(seen_from, addresses[0].port), *addresses))))
