"""Getting every message to every seat: directly, by way of another seat, or again when a status shows a gap."""

from collections.abc import Callable, Iterator
from itertools import islice

from engine.contract import Seat
from p2p.judge.message import Message
from p2p.seat.acks import Acks
from p2p.seat.history import History
from p2p.seat.packets import Block, is_ballot, write_block
from p2p.seat.status import SILENCE, Peer, Status
from p2p.wire import limits
from p2p.wire.rate import Allowance

_IN_FLIGHT = 0.25  # seconds for which a new message is taken to be on its way to the others too
_REPAIR_PACKETS = 48


class Gossip:
    """Decides which packets go to which peer.

    A link may lose any packet. Each peer's status says what it holds, and we send it what it lacks.
    """

    def __init__(
        self, history: History, acks: Acks, seat: Seat, send: Callable[[Seat, bytes], None], now: float
    ) -> None:
        self._history, self._acks, self._send = history, acks, send
        others = [other for other in history.judge.seats if other != seat]
        self.peers = {other: Peer(other, now, now) for other in others}  # including seats that are out
        self._repairs = {other: Allowance(2, 4) for other in others}
        self._recent: dict[bytes, float] = {}

    def hears(self, now: float) -> tuple[Seat, ...]:
        return tuple(seat for seat, peer in self.peers.items() if now - peer.linked_at < SILENCE)

    def broadcast(self, item: Message | Block, now: float) -> None:
        for packet in _packets(item):
            for seat, peer in self.peers.items():
                if seat in self._history.judge.seats or peer.is_reachable(now):
                    self._send(seat, packet)

    def spread(self, message: Message, sender: Seat | None, now: float) -> None:
        """Send our own message to all, or pass another's on to those who have no link to its seat."""
        self._recent[message.signature] = now
        if sender is None:
            return self.broadcast(message, now)
        for seat, peer in self.peers.items():
            cut_off = peer.status and message.seat not in peer.status.hears
            if cut_off and seat not in (sender, message.seat) and now - peer.linked_at < SILENCE:
                self._send(seat, message.raw)
        return None

    def spread_evidence(self, now: float) -> None:
        for peer in self.peers.values():
            for seat, conviction in self._history.convictions.items():
                if peer.is_reachable(now) and not (peer.status and seat in peer.status.convicted):
                    self._send(peer.seat, conviction.raw)

    def repair(self, peer: Peer, now: float, *, new_link: bool) -> None:
        """Send a peer what its latest status shows that it lacks."""
        if not peer.status or peer.status.over:
            return
        self._recent = {signature: then for signature, then in self._recent.items() if now - then < _IN_FLIGHT}
        lacking = [
            item
            for item in islice(self._lacking(peer, peer.status), _REPAIR_PACKETS)
            if new_link
            or any(each.signature not in self._recent for each in ([item] if isinstance(item, Message) else item))
        ]
        if lacking and self._repairs[peer.seat].take(now):
            for packet in (packet for item in lacking for packet in _packets(item)):
                self._send(peer.seat, packet)

    def _lacking(self, peer: Peer, status: Status) -> Iterator[Message | Block]:
        history, judge = self._history, self._history.judge
        assert peer.position
        if not judge.round and peer.position not in history.heights:
            yield history.blocks[-1]  # a complete last step ends the game, even if a ballot replaced it there
        if peer.position in history.heights:
            yield from history.blocks[history.heights[peer.position] :]
        elif peer.position.slot > judge.position.slot and peer.seat in judge.seats and not history.is_over:
            return  # it is ahead, and will send us its chain
        elif status.final.position in history.heights:  # a fork: our side of it shows who signed twice
            yield from history.blocks[history.heights[status.final.position] :]
        else:  # it went on after another ballot, and ours show who voted for both
            yield from filter(is_ballot, history.blocks)
        level = peer.position == judge.position
        yield from (message for seat, message in judge.heard.items() if not (level and seat in status.heard))
        for position in dict.fromkeys((history.positions[history.final_height], judge.position)):
            if position != status.final.position:
                held = status.acks if position == peer.position else ()
                yield from (ack for seat, ack in self._acks.held(position).items() if seat not in held)


def _packets(item: Message | Block) -> list[bytes]:
    if isinstance(item, Message):
        return [item.raw]
    packet = write_block(item)
    return [packet] if len(packet) <= limits.PACKET_BYTES else [message.raw for message in item]
