"""Which seats are silent, and which of them our seat asks to drop.

A player can ask to drop a seat that has stopped answering, and can withdraw that. A binding vote (`voting.py`) starts
only when all who would stay ask too. Withdrawing does not undo a halt that someone has signed already.
"""

from collections.abc import Collection, Mapping
from math import inf

from crypto.signing import SigningKey
from engine.contract import Seat
from p2p.judge.header import Header
from p2p.judge.options import LEAST_PATIENCE
from p2p.seat.status import HEARTBEAT, SILENCE, DropRequest, Peer

_AFTER_ISOLATION = 2 * SILENCE
_LONGEST_PAUSE = 2 * SILENCE  # in a majority's request, after which a holdout's time starts again
_LAPSE = 30.0  # a seat that moves this long after our player asked to drop it is back, and forgiven


class DropRequests:
    """Times each peer's silence, and holds our own signed request. It names only unreachable or overdue seats."""

    def __init__(self, header: Header, seat: Seat, peers: Mapping[Seat, Peer], now: float) -> None:
        self._header, self._seat, self._peers = header, seat, peers
        self._own_computer = header.seats_on(header.players[seat].computer)
        self._bots = header.bots
        self._player_asked_at: dict[Seat, float] = {}
        self._silence = dict.fromkeys(peers, 0.0)
        self._excused: set[Seat] = set()  # came back during this wait, and had their time start again
        self._held_out: dict[Seat, tuple[float, float]] = {}  # for how long, and until when
        self._wait: object = None
        self._timed_at, self._no_request_until, self.requested_at = now, now, -inf
        self.own: DropRequest | None = None
        self.stepped_away = False  # our player has, and a bot stands in
        self.not_running: Collection[Seat] = ()  # of our own computer's seats, such as a bot whose file is lost
        self.unreachable: frozenset[Seat] = frozenset()
        self.overdue: frozenset[Seat] = frozenset()

    def set(self, seat: Seat, wanted: bool, now: float) -> None:
        """Our player has asked to drop this seat, or has withdrawn that."""
        if wanted:
            self._player_asked_at[seat] = now
        else:
            self._player_asked_at.pop(seat, None)

    def saw_move(self, seat: Seat, now: float) -> None:
        if now - self._player_asked_at.get(seat, now) > _LAPSE:
            del self._player_asked_at[seat]

    def time_silence(
        self, wait: object, awaited: Collection[Seat], holdouts: Collection[Seat], grace: float, now: float
    ) -> None:
        """Brings `unreachable` and `overdue` up to date.

        `wait` stands for what the table is waiting for: when it changes, the reachable seats' timers start again.
        `grace` is added to the table's patience. `holdouts` are awaited only to join a drop request, and get longer,
        since a seat that has just been cut off makes none for a while.
        """
        passed, self._timed_at = min(now - self._timed_at, 2 * HEARTBEAT), now  # capped, in case we were asleep
        unreachable = frozenset(seat for seat, peer in self._peers.items() if not peer.is_reachable(now))
        if wait != self._wait:
            self._wait, self._excused, self._held_out = wait, set(), {}
            self._silence = {
                seat: silence if seat in unreachable else -passed for seat, silence in self._silence.items()
            }
        for seat in self._peers:
            if seat in self.unreachable and seat not in unreachable and seat not in self._excused:
                self._excused.add(seat)  # only once, or a seat could stall for ever by coming and going
                self._silence[seat] = 0.0
                self._held_out.pop(seat, None)
            else:
                self._silence[seat] = self._silence[seat] + passed if seat in unreachable or seat in awaited else 0.0
            if seat in holdouts:
                self._time_holdout(seat, now)
        patience = max(self._header.options["patience"], LEAST_PATIENCE) + grace
        longer = set(holdouts) - unreachable
        self.unreachable = unreachable
        self.overdue = frozenset(
            seat
            for seat in self._peers
            if self._silence[seat] >= patience + (_AFTER_ISOLATION if seat in longer else 0)
        )

    def _time_holdout(self, seat: Seat, now: float) -> None:
        """Its time outlasts a short gap in the request, since on a bad network some requester is often unheard."""
        seconds, until = self._held_out.get(seat, (0.0, -inf))
        if now - until < _LONGEST_PAUSE:
            self._silence[seat] = max(self._silence[seat], seconds)
        self._held_out[seat] = self._silence[seat], now

    def note_isolation(self, now: float) -> None:
        """We cannot hear a majority, so the fault may be in our own network.

        We ask to drop nobody until a while after that ends, because the links come back one at a time.
        """
        self._no_request_until = now + _AFTER_ISOLATION
        for seat in self.unreachable:
            self._silence[seat] = 0.0
            self._held_out.pop(seat, None)

    def known(self, now: float) -> dict[Seat, DropRequest]:
        """Our own request, and those of the seats that we can hear."""
        requests = self.own, *(peer.request(now) for peer in self._peers.values())
        return {request.seat: request for request in requests if request}

    def sign(self, key: SigningKey, height: int, against: tuple[Seat, ...], now: float) -> bool:
        """Returns whether our request has changed."""
        if self.own:
            self.requested_at = now
        if (height, against) == ((self.own.height, self.own.against) if self.own else (height, ())):
            return False
        self.own = DropRequest.signed(key, self._header, self._seat, height, against) if against else None
        return True

    def silent(self, seats: Collection[Seat]) -> frozenset[Seat]:
        """Those of these seats that we may vote against. The bots that our own computer is running never are."""
        silent = (self.unreachable | self.overdue).intersection(seats)
        return silent.difference(
            seat for seat in self._own_computer if seat in self._bots and seat not in self.not_running
        )

    def only_copies(self, seats: Collection[Seat]) -> bool:
        """Whether our seat leaves it to others to start a vote.

        A bot does while a person is left on its computer, and a stand-in does unless its player asks.
        """
        if self._seat in self._bots:
            return any(seat in seats for seat in {*self._own_computer} - self._bots)
        return self.stepped_away and self.silent(seats).isdisjoint(self._player_asked_at)

    def wanted_out(self, seats: Collection[Seat], now: float, *, automatic: bool) -> frozenset[Seat]:
        """The silent seats that our request should name now.

        They are those that our player named, with any unreachable seats on the same computer as an unreachable one of
        them. If a bot plays for us (`automatic`) and is no stand-in, they include every overdue seat.
        """
        if now < self._no_request_until or not (silent := self.silent(seats)):
            return frozenset()
        if self.only_copies(seats):
            requests = [request for seat in self._followed(seats) if (request := self._peers[seat].request(now))]
            to_drop = silent.intersection(seat for request in requests for seat in request.against)
            return to_drop if any(request.seat not in to_drop for request in requests) else frozenset()
        computers = {self._header.players[seat].computer for seat in self._player_asked_at if seat in self.unreachable}
        gone_too = {seat for seat in self.unreachable if self._header.players[seat].computer in computers}
        unasked = self.overdue if automatic and not self.stepped_away else frozenset()
        return silent & (self._player_asked_at.keys() | gone_too | unasked)

    def _followed(self, seats: Collection[Seat]) -> list[Seat]:
        """The seats whose requests we copy."""
        if self._seat in self._bots:  # this adds no weight, since all the people must ask before anyone halts
            return [seat for seat in seats if seat not in self._bots]
        # Never a copy of a copy, or two stand-ins would keep up a request that has been withdrawn.
        return [
            seat for seat, peer in self._peers.items() if seat in seats and peer.status and not peer.status.only_copies
        ]
