"""One party at play: its state machine, joined to its links, its journal and its transcript."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from math import inf
from random import Random

from engine.contract import Seat
from p2p.evening.surroundings import Links, Port, Surroundings
from p2p.judge.header import Header
from p2p.judge.keys import PartyKeys
from p2p.judge.verify import Report
from p2p.net.addresses import Address
from p2p.notices import Remark, Said
from p2p.party.local_seat import LocalSeat
from p2p.party.machine import PartyMachine, Save, Send, Sync
from p2p.party.restore import restore, take_transcript
from p2p.party.status import HEARTBEAT
from p2p.storage import stored
from p2p.storage.games import SavedGame, outcome_of
from p2p.storage.journal import Journal
from p2p.storage.transcript import Transcript, salvage
from p2p.wire.encoding import Malformed

FAREWELL = 3.0  # at most, for the others to take in that we leave, and again for them to sign the result
_LINGER = 10.0  # at most, for peers that may lack the last signatures


class PartyRunner:
    """Does the I/O that a `PartyMachine` asks for, in the order asked, until the party has nothing more to do."""

    def __init__(
        self,
        header: Header,
        saved: SavedGame,
        journal: Journal,
        seats: Mapping[Seat, LocalSeat],
        tell: Callable[[Said | Remark], None],
        now: float,
    ) -> None:
        """The caller closes the journal."""
        assert saved.seed
        self._header, self.saved, self._journal, self._tell = header, saved, journal, tell
        self._own, self._keys = [seats[each.seat] for each in saved.seats], PartyKeys(saved.seed)
        self.machine = PartyMachine(header, saved.party, self._keys, seats, Random(), now)
        self.transcript: Transcript | None = None
        self.report: Report | None = None  # once the game is over for this party
        self._links: Links | None = None
        self._port: Port | None = None
        self._files = ExitStack()
        self._left_at = self._result_at = self._finished_at = inf
        self._tidy_at = 0.0
        self._written: object = None

    def open(self, *, resumed: bool) -> None:
        records, path = list(self._journal.read()), self.saved.transcript
        try:
            if resumed:
                restore(self.machine, records, salvage(path) if path else ())
        except Malformed:
            raise stored.damaged(self._journal.path) from None
        if path:
            self.transcript = self._files.enter_context(closing(Transcript(path, self.saved.header)))

    def connect(self, surroundings: Surroundings, port: Port, hints: Sequence[Address], now: float) -> None:
        """`hints` are addresses at which any party may now be."""
        if self.machine.peers:
            self._port, self.machine.addresses = port, port.addresses()
            self._links = self._files.enter_context(
                closing(surroundings.link(self._header, self.saved.party, self._keys, port))
            )
            for party in self.machine.peers:
                self._links.dial(party, (*hints, *self.saved.peers[party]), now)

    def take_transcript(self, records: Iterable[bytes], now: float) -> None:
        take_transcript(self.machine, records)
        self._flush(now)

    def receive(self, now: float) -> None:
        for sender, packet in self._links.receive(now) if self._links else ():
            self.machine.receive(sender, packet, now)
        if now >= self._tidy_at:
            self._tidy(now)

    def work(self, now: float) -> bool:
        """Does one thing. Returns False if there was nothing to do."""
        busy = self.machine.work(now)
        if not (busy or self.report) and (self.machine.chain.is_over or self._goes_early(now)):
            self.finish(now)
            busy = True
        self._flush(now)
        return busy

    def finish(self, now: float) -> None:
        self._finished_at, report = now, self.machine.report()
        self.machine.finish(now)
        self._flush(now)
        if self.transcript:
            self.transcript.sync()
        self.report = report

    def is_needed(self, now: float) -> bool:
        """Whether it still plays, or lingers for a peer that may lack the last signatures."""
        machine = self.machine
        needy = (
            not (peer.status and peer.status.over) and (party in machine.judge.parties or peer.is_reachable(now))
            for party, peer in machine.peers.items()
        )
        return not self.report or (machine.chain.is_over and now < self._finished_at + _LINGER and any(needy))

    def close(self) -> None:
        """The outcome is recorded last, so that a node killed while it lingers can resume and serve its peers."""
        with self._files:
            if self.report:
                leavers = (
                    *self._header.seats_of(self.machine.ballots.leaves),
                    *(each.seat for each in self._own if each.leaving),
                )
                report = self.machine.report()
                self.saved.finish(outcome_of(report, () if report.finished else leavers))

    def _flush(self, now: float) -> None:
        outbox, chain = self.machine.outbox, self.machine.chain
        while outbox:
            match outbox.popleft():
                case Save(record):
                    self._journal.append(record)
                case Sync():
                    self._journal.sync()
                case Send(party, packet):
                    if self._links:
                        self._links.send(party, packet, now)
                case notice:
                    self._tell(notice)
        over = self.machine.over
        state = chain.final, (chain.revision, over) if over or chain.is_over or chain.convictions else None
        if self.transcript and state != self._written:
            self.transcript.write(chain.sections(to_the_tip=over))
            self.transcript.finalise(chain.checked + 1 if chain.is_over else chain.final)
            self._written = state

    def _goes_early(self, now: float) -> bool:
        machine, judge = self.machine, self.machine.judge
        staying = (each for each in self._own if each.seat in judge.seats and not each.leaving)
        if machine.party in machine.ballots.leaves or (machine.party in judge.parties and not any(staying)):
            self._left_at = min(self._left_at, now)
        if machine.party in judge.parties:
            return now > self._left_at + FAREWELL or machine.ballots.leaves.keys() >= set(judge.parties)
        if self._left_at < inf and judge.protocol.result:  # only the last signatures are to come, for our transcript
            self._result_at = min(self._result_at, now)
            return now > self._result_at + FAREWELL
        return True

    def _tidy(self, now: float) -> None:
        """Follows peers, and ourselves, to new addresses."""
        machine, peers, self._tidy_at = self.machine, list(self.saved.peers), now + HEARTBEAT
        if not (self._links and self._port):
            return
        self._links.redial_silent(now)
        for party, peer in machine.peers.items():
            if peer.status and not set(peer.status.addresses) <= set(peers[party]):
                peers[party] = peer.status.addresses
                self._links.dial(party, peers[party], now)
        if tuple(peers) != self.saved.peers:
            self.saved = replace(self.saved, peers=tuple(peers))
            self.saved.save_if_possible()
        if machine.silence.unreachable.intersection(machine.judge.parties):
            with suppress(OSError):
                machine.addresses = self._port.addresses()
