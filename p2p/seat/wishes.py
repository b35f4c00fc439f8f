"""When a seat wants to go on without a silent one. A wish binds nobody, and only a vote can act on it."""

from collections.abc import Collection, Mapping, Sequence

from engine.contract import Seat
from p2p.judge.header import Header
from p2p.seat.status import HEARTBEAT, Peer

_LAPSE = 30.0  # a seat that moves this long after we wished it out is back, and forgiven


class Wishes:
    def __init__(self, header: Header, seat: Seat, peers: Mapping[Seat, Peer], now: float) -> None:
        self._header, self._seat, self._peers = header, seat, peers
        self._typed: dict[Seat, float] = {}
        self._silence = dict.fromkeys(peers, 0.0)
        self._lost: set[Seat] = set()
        self._then = now

    def set(self, seat: Seat, wanted: bool, now: float) -> None:
        if wanted:
            self._typed[seat] = now
        else:
            self._typed.pop(seat, None)

    def saw_move(self, seat: Seat, now: float) -> None:
        self._silence[seat] = 0.0
        if now - self._typed.get(seat, now) > _LAPSE:
            del self._typed[seat]

    def watch(self, awaited: Collection[Seat], now: float) -> None:
        passed, self._then = min(now - self._then, 2 * HEARTBEAT), now  # our own sleep is nobody else's silence
        lost = {seat for seat, peer in self._peers.items() if not peer.is_reachable(now)}
        for seat in self._peers:
            silent = seat in lost or (seat in awaited and seat not in self._lost)
            self._silence[seat] = self._silence[seat] + passed if silent else 0.0
        self._lost = lost

    def current(self, seats: Sequence[Seat], *, automatic: bool, grace: float) -> frozenset[Seat]:
        """`grace` is added to the table's patience."""
        players, patience = self._header.run_by, self._header.options["patience"] + grace
        overdue = {seat for seat in self._peers if self._silence[seat] >= patience}
        owner = players[self._seat]
        owners = [seat for seat in seats if players[seat] == seat]
        if owner == self._seat or not owners:
            wished = self._typed.keys() | (overdue if automatic else ())
        else:
            # A host's bots leave the decision to the players, and to its guests only about a seat that is overdue.
            wished = set()
            for seat in owners:
                if (status := self._peers[seat].status) and seat not in self._lost:
                    wished |= set(status.wishes) if seat == owner else overdue.intersection(status.wishes)
        return frozenset(seat for seat in seats if seat in wished and seat != self._seat)
