"""What the room's logic needs from the world around it. `p2p.live` supplies the real ones, and a simulator its own."""

from collections.abc import Collection, Sequence
from typing import Protocol

from engine.contract import Seat
from p2p.commands import Command
from p2p.judge.header import Header
from p2p.net.addresses import Address
from p2p.room.messages import Offer, Records, RoomMessage

Peers = tuple[tuple[Address, ...], ...]


class Channel(Protocol):
    """A connection between a member and the host. It delivers in order, or else ends."""

    @property
    def congested(self) -> bool: ...

    def send(self, message: RoomMessage) -> None: ...

    def close(self) -> None:
        """What has been sent still arrives. Our own side is not told of the end."""


class Seats(Protocol):
    """One node's seats, and the game that it watches. The end of either is reported to `RoomClient.game_ended`."""

    def offer(self) -> Offer:
        """Our keys for the next table. They are the same until `hold` uses them."""

    def bot_key(self, name: str) -> bytes: ...

    def offer_bots(self, bots: Sequence[tuple[str, str]]) -> list[Offer]:
        """Fresh keys for bots with these names and levels."""

    def offered_keys(self, header: Header) -> Collection[bytes]:
        """The signing keys that this computer, with its bots and phones, has put forward for this table."""

    def own_seats(self, header: Header) -> list[Seat]:
        """Those whose keys this node has on offer."""

    def hold(self, header: Header, peers: Peers) -> None:
        """Saves our own seats."""

    def reopen(self, header: Header) -> bool:
        """Holds the seats that we had at this table before a restart. Returns whether there are any."""

    def begin(self) -> bool:
        """Starts to play the seats that are held. Returns False if they are all bots."""

    def obey(self, command: Command) -> None:
        """Passes a command to the player's seat."""

    def discard(self) -> None:
        """Forgets the seats that are held, as their table was called off, and any keys on offer."""

    def put_aside(self) -> None:
        """Stops playing or watching, with no report to `game_ended`. A seat can be resumed."""

    def read_records(self, offset: int) -> Records | None:
        """The next piece of our latest transcript, if there is one yet."""

    def watch(self, header: Header) -> None: ...

    def show(self, records: Records) -> None:
        """The next piece of the game that we watch."""

    def date(self) -> int:
        """Seconds since 1970."""
