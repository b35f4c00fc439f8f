"""Getting every message to every seat: straight, round a broken link, or again when a heartbeat shows a gap."""

from collections.abc import Callable, Iterator
from itertools import islice

from engine.contract import Seat
from p2p.judge.message import Message
from p2p.seat.history import History
from p2p.seat.status import SILENCE, Peer
from p2p.wire.rate import Allowance

_IN_FLIGHT = 0.25  # seconds for which a new message is taken to be on its way to the others too
_REPAIR_MESSAGES = 48


class Gossip:
    def __init__(self, history: History, seat: Seat, send: Callable[[Seat, bytes], None], now: float) -> None:
        self._history, self._send = history, send
        others = [other for other in history.judge.seats if other != seat]
        self.peers = {other: Peer(other, now, now) for other in others}  # those that are out too
        self._repairs = {other: Allowance(2, 4) for other in others}
        self._recent: dict[bytes, float] = {}

    def hears(self, now: float) -> tuple[Seat, ...]:
        return tuple(seat for seat, peer in self.peers.items() if now - peer.linked_at < SILENCE)

    def broadcast(self, raw: bytes, now: float) -> None:
        for seat, peer in self.peers.items():
            if seat in self._history.judge.seats or peer.is_reachable(now):
                self._send(seat, raw)

    def spread(self, message: Message, sender: Seat | None, now: float) -> None:
        """Send our own message to all, or pass another's on to those who have no link to its seat."""
        self._recent[message.signature] = now
        if sender is None:
            return self.broadcast(message.raw, now)
        for seat, peer in self.peers.items():
            cut_off = not peer.status or message.seat not in peer.status.hears
            if cut_off and seat not in (sender, message.seat) and now - peer.linked_at < SILENCE:
                self._send(seat, message.raw)
        return None

    def repair(self, peer: Peer, now: float, *, new_link: bool) -> None:
        self._recent = {signature: then for signature, then in self._recent.items() if now - then < _IN_FLIGHT}
        lacking = [
            message
            for message in islice(self._lacking(peer), _REPAIR_MESSAGES)
            if new_link or message.signature not in self._recent
        ]
        if lacking and self._repairs[peer.seat].take(now):
            for message in lacking:
                self._send(peer.seat, message.raw)

    def _lacking(self, peer: Peer) -> Iterator[Message]:
        history, judge = self._history, self._history.judge
        if not peer.status or not peer.position or peer.status.over:
            return
        if judge.has_been_at(peer.position):
            start = history.place_of(peer.position)
        elif peer.position.slot <= judge.position.slot or history.forks:
            # It is on another history. Ours, from where they last agreed, shows it who signed twice.
            start = history.last_signed(peer.seat, len(history.steps))
        else:
            return
        for step in history.steps[start:]:
            yield from step
        for seat, message in judge.heard.items():
            if peer.position != judge.position or seat not in peer.status.heard:
                yield message
