"""Packets between the seats that one process runs, such as a host's bots or a lender's phones. They need no socket."""

from collections import deque
from collections.abc import Callable, Iterator
from threading import Lock
from weakref import WeakValueDictionary

from engine.contract import Seat
from p2p.wire import limits


class Mailbox:
    """One seat's. Any thread may put a packet in, even before that seat has started. Like a link, it may lose some."""

    def __init__(self) -> None:
        self._packets: deque[tuple[Seat, bytes]] = deque(maxlen=16 * limits.QUEUED_PACKETS)
        self._wake: Callable[[], object] | None = None
        self._has_woken = False  # since the last `take`

    def open(self, wake: Callable[[], object]) -> None:
        self._wake, self._has_woken = wake, False

    def close(self) -> None:
        self._wake = None

    @property
    def is_open(self) -> bool:
        return bool(self._wake)

    @property
    def has_packets(self) -> bool:
        return bool(self._packets)

    def put(self, sender: Seat, packet: bytes) -> None:
        self._packets.append((sender, packet))
        if not self._has_woken and (wake := self._wake):
            self._has_woken = True
            wake()

    def take(self) -> Iterator[tuple[Seat, bytes]]:
        self._has_woken = False
        for _ in range(len(self._packets)):
            yield self._packets.popleft()


_mailboxes: WeakValueDictionary[bytes, Mailbox] = WeakValueDictionary()
_lock = Lock()


def mailbox_of(link_key: bytes) -> Mailbox:
    """It lasts for as long as any seat holds it."""
    with _lock:
        return _mailboxes.setdefault(link_key, Mailbox())
