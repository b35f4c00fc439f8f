"""Who is silent: the timers that say which parties are unreachable or overdue, and which seats are overdue."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import inf

from engine.contract import Seat
from p2p.judge.header import Party
from p2p.judge.options import LEAST_PATIENCE
from p2p.party.reminders import WAIT_FOR_STRAGGLERS
from p2p.party.status import HEARTBEAT, SILENCE, Peer

AFTER_ISOLATION = 2 * SILENCE
# Added to the patience with a party that hinders a ballot. It may just have been cut off, and so make no request for a
# while. Or it may have to take a reset back, and then give the cheat its time to act on a vote against a seat.
TIME_TO_JOIN = AFTER_ISOLATION + LEAST_PATIENCE


@dataclass(frozen=True)
class Hindrance:
    """A party that keeps the table from dropping another. Each such pair has a timer of its own.

    An honest party may need most of its time to find one cheat silent, and then as long again for the next.
    """

    party: Party
    spared: Party


@dataclass(frozen=True)
class Wait:
    """What the table is waiting for."""

    key: object  # when it changes, every timer starts again
    patience: float
    awaited: Collection[Party]  # for a message or an acknowledgement
    named: Mapping[Party, Collection[Seat]]  # the seats that some of those say they are waiting for
    hindrances: Collection[Hindrance] = ()  # their parties are awaited for their part in a ballot
    ignoring: Collection[Party] = ()  # a vote against a seat of theirs has passed, and they have had time to act on it
    unwanted: Collection[Party] = ()  # two or more other parties ask to drop them


@dataclass
class _Timer:
    """For how many seconds one party has been waited for. A reset sets them aside, so that it can be taken back."""

    seconds: float = 0.0
    _set_aside: float = 0.0
    _reset_at: float = -inf

    def clear(self) -> None:
        self.seconds = self._set_aside = 0.0

    def reset(self, now: float, extra_time: float = 0.0) -> None:
        self._set_aside += self.seconds + extra_time
        self.seconds, self._reset_at = -extra_time, now

    def take_reset_back(self, now: float) -> None:
        """It does so only once the others have had time to reset their timers too, and to withdraw their requests."""
        if now > self._reset_at + SILENCE:
            self.seconds, self._set_aside = self.seconds + self._set_aside, 0.0


class Silence:
    """Call `time` at least once a heartbeat. `overdue` includes a party that has been unreachable for as long."""

    def __init__(self, party: Party, peers: Mapping[Party, Peer], now: float) -> None:
        self._party, self._peers = party, peers
        self._key: object = None
        self._timed_at = self._hindered_at = now
        self._waited: dict[Party, _Timer] = defaultdict(_Timer)
        self._hindered: dict[Hindrance, _Timer] = defaultdict(_Timer)
        self._returned: set[Party] = set()  # came back or restarted during this wait, and had their timers reset
        self._relented: set[Hindrance] = set()  # the same, for having ended
        self._unexcused: set[Party] = set()  # overdue for the rest of this wait, so that our request stays steady
        self.no_request_until = now
        self.unreachable: frozenset[Party] = frozenset()
        self.overdue: frozenset[Party] = frozenset()
        self.overdue_seats: frozenset[Seat] = frozenset()
        self.stalling: frozenset[Party] = frozenset()  # silent, and waited for

    @property
    def silent(self) -> frozenset[Party]:
        return self.unreachable | self.overdue

    @property
    def is_calm(self) -> bool:
        return not (self.unreachable or self.overdue or self.overdue_seats)

    def time(self, wait: Wait, now: float) -> None:
        self._run_timers(wait, now)
        missed = self.unreachable.union(wait.awaited)
        late = {party for party in missed if self._waited[party].seconds >= wait.patience}
        self._unexcused.update(wait.ignoring, late & self.unreachable)
        allowed = wait.patience + TIME_TO_JOIN
        hindering = {each.party for each in wait.hindrances if self._hindered[each].seconds >= allowed}
        self.overdue_seats = frozenset(seat for party in late for seat in wait.named.get(party, ()))
        self.overdue = frozenset(late.difference(wait.named) | hindering | self._unexcused) - {self._party}
        self.stalling = self.silent.intersection(wait.awaited) | hindering

    def note_isolation(self, now: float) -> None:
        """We cannot hear a majority, so the fault may be in our own network.

        We ask to drop nobody until a while after that ends, because the links come back one at a time.
        """
        self.no_request_until = now + AFTER_ISOLATION
        for party in self.unreachable:
            for timer in self._timers_of(party):
                timer.clear()
            self._unexcused.discard(party)

    def _timers_of(self, party: Party) -> list[_Timer]:
        return [self._waited[party], *(timer for each, timer in self._hindered.items() if each.party == party)]

    def _run_timers(self, wait: Wait, now: float) -> None:
        passed, self._timed_at = min(now - self._timed_at, 2 * HEARTBEAT), now  # capped, in case we were asleep
        unreachable = frozenset(party for party, peer in self._peers.items() if not peer.is_reachable(now))
        is_new = wait.key != self._key
        if is_new:
            self._key, self._returned, self._relented, self._unexcused = wait.key, set(), set(), set()
            self._waited.clear()
        if is_new or now - self._hindered_at > AFTER_ISOLATION:  # a shorter gap may be only some lost heartbeats
            self._hindered.clear()
        self._reset_timers(self.unreachable - unreachable, wait, now)
        self.unreachable = unreachable
        for party in () if is_new else unreachable.union(wait.awaited):
            self._waited[party].seconds += passed
        for hindrance in () if is_new else wait.hindrances:
            self._hindered[hindrance].seconds += passed
            self._hindered_at = now

    def _reset_timers(self, back: frozenset[Party], wait: Wait, now: float) -> None:
        """Each reason counts only once in a wait, or a party could stall for ever by coming and going."""
        for party in (back & self._returned).difference(wait.awaited):
            self._waited[party].seconds += SILENCE  # it was gone for that long before its timer began to run
        restarted = {party for party, peer in self._peers.items() if peer.status and peer.status.asks}
        for party in back.union(restarted) - self._returned:
            if now >= self.no_request_until:  # otherwise it may be we who were away
                self._returned.add(party)
            for timer in self._timers_of(party):
                timer.reset(now, extra_time=WAIT_FOR_STRAGGLERS if party in restarted else 0.0)
            self._unexcused.discard(party)
        for ended in self._hindered.keys() - self._relented.union(wait.hindrances):
            if self._hindered[ended].seconds > AFTER_ISOLATION:  # it may have been deaf, though we could hear it
                self._relented.add(ended)
                self._hindered[ended].reset(now)
        # A cheat can earn a reset from us alone. The others would then blame us for not joining their request.
        for party in wait.unwanted:
            for timer in self._timers_of(party):
                timer.take_reset_back(now)
