"""A seat at play: its state machine, joined to the links, the journal, the transcript and the clock."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from math import inf
from random import Random
from time import monotonic

from engine.text import Problem
from p2p.commands import Answer, Chat, ComeBack, Command, Drop, HandToBot, Leave, StepAway
from p2p.config import Control
from p2p.judge.events import Reason
from p2p.judge.header import Header
from p2p.judge.keys import SeatKeys
from p2p.net.addresses import Address
from p2p.net.links import Links
from p2p.net.listener import Listener
from p2p.node import Node
from p2p.notices import Finished, Refused, Started
from p2p.seat.machine import Save, SeatMachine, Send
from p2p.seat.restore import restore
from p2p.seat.status import HEARTBEAT
from p2p.storage import stored
from p2p.storage.home import Outcome, SavedSeat
from p2p.storage.journal import Journal
from p2p.storage.transcript import Transcript, salvage
from p2p.wire.encoding import Malformed

_BUSY_SPELL = 0.01
_LINGER = 10.0  # at most, for peers that may lack the last signatures
_FAREWELL = 3.0  # at most, for the others to take in that we leave, and again for them to sign the result


class SeatRunner:
    """Does the I/O that a `SeatMachine` asks for, in the order asked, until the seat has nothing more to do."""

    def __init__(self, node: Node, header: Header, saved: SavedSeat, bots: Sequence[Node] = ()) -> None:
        self._node, self._header, self._saved, self._bots = node, header, saved, bots
        self._keys = SeatKeys(saved.seed)
        self._machine = SeatMachine(header, saved.seat, self._keys, node.config.control, Random(), monotonic())
        self.transcript: Transcript | None = None
        self._left_at = self._result_at = self._finished_at = inf
        self._tidy_at = 0.0
        self._written: object = None

    def play(
        self,
        journal: Journal,
        listener: Listener,
        *,
        resumed: bool,
        hints: Sequence[Address],
        imported: Iterable[bytes] = (),
    ) -> None:
        """`hints` are addresses at which any seat may now be. `imported` are the records of another's transcript."""
        self._journal, self._listener = journal, listener
        machine, saved, records = self._machine, self._saved, list(journal.read())
        try:
            if resumed:
                restore(machine, records, salvage(saved.transcript) if saved.transcript else (), imported)
        except Malformed:
            raise stored.damaged(journal.path) from None
        machine.addresses = listener.addresses()
        with ExitStack() as stack:
            if saved.transcript:
                self.transcript = stack.enter_context(closing(Transcript(saved.transcript, saved.header)))
                past = machine.history.final_moments
                self._node.tell(Started(self._header, saved.seat, saved.transcript, past))
            wakeup, wake = self._node.wakeup.fileno(), self._node.wake
            links = Links(self._header, saved.seat, self._keys, listener, wakeup, wake, monotonic())
            self._links = stack.enter_context(closing(links))
            stack.callback(self._record_outcome)
            for seat in machine.peers:
                links.dial(seat, (*hints, *saved.peers[seat]), monotonic())
            self._loop()

    def _loop(self) -> None:
        machine, links = self._machine, self._links
        while True:
            busy = self._work_a_while()
            if not busy and self._is_done(monotonic()):
                return
            ready = links.wait(0 if busy else machine.wake_at - monotonic())
            now = monotonic()
            for sender, packet in links.receive(ready, now):
                machine.receive(sender, packet, now)
            for command in self._node.commands():
                try:
                    self._obey(command, now)
                except Problem as problem:
                    self._node.tell(Refused(problem))
            if now >= self._tidy_at:
                self._tidy(now)

    def _work_a_while(self) -> bool:
        """Returns whether there is more to do. Most work takes less time than a look at the sockets."""
        until = monotonic() + _BUSY_SPELL
        while True:
            busy = self._machine.work(monotonic())
            self._flush()
            if not busy or monotonic() > until:
                return busy

    def _flush(self) -> None:
        outbox, now = self._machine.outbox, monotonic()
        while outbox:
            match outbox.popleft():
                case Save(record, sync):
                    self._journal.append(record, sync=sync)
                case Send(seat, packet):
                    self._links.send(seat, packet, now)
                case notice:
                    self._node.tell(notice)
        if self.transcript:
            history, over = self._machine.history, self._machine.over
            if (state := (history.revision, history.final_height, over)) != self._written:
                self.transcript.write(history.sections(to_the_tip=over))
                self.transcript.finalise(history.checked_height + 1 if history.is_over else history.final_height)
                self._written = state

    def _obey(self, command: Command, now: float) -> None:
        match command:
            case Answer(asked, move):
                self._machine.chooser.answer(asked, move)
            case Chat(text):
                self._machine.chat(text, now)
            case Drop(seat, wanted):
                self._machine.drop(seat, wanted, now)
            case HandToBot(level):
                self._machine.hand_to(level)
            case StepAway(level):
                self._machine.hand_to(level, stepped_away=isinstance(self._node.config.control, Control))
            case ComeBack():
                self._machine.hand_to(self._node.config.control)
            case Leave():
                self._machine.leave()
            case _:
                raise Problem("The game has started already.")

    def _is_done(self, now: float) -> bool:
        machine, judge = self._machine, self._machine.judge
        if not machine.over and (machine.history.is_over or self._goes_early(now)):
            self._finish(now)
        if not machine.over:
            return False
        needy = [
            peer
            for seat, peer in machine.peers.items()
            if not (peer.status and peer.status.over) and (seat in judge.seats or peer.is_reachable(now))
        ]
        return not machine.history.is_over or not needy or now > self._finished_at + _LINGER

    def _goes_early(self, now: float) -> bool:
        machine, judge, leavers = self._machine, self._machine.judge, set(self._machine.leavers)
        if machine.seat in leavers or any((out.seat, out.reason) == (machine.seat, Reason.LEFT) for out in judge.outs):
            self._left_at = min(self._left_at, now)
        if machine.seat in judge.seats:
            return now > self._left_at + _FAREWELL or leavers.issuperset(judge.seats)
        has_left = self._left_at < inf
        if has_left and judge.protocol.result:  # only the last signatures are to come, and they complete our transcript
            self._result_at = min(self._result_at, now)
            return now > self._result_at + _FAREWELL
        # A host that is out stays for its bots, unless it is going home and someone would have to wait for that.
        runners = {self._header.run_by[seat] for seat in judge.seats}
        in_a_hurry = has_left and (len(runners) > 1 or self._node.config.control is Control.PERSON)
        return machine.seat not in runners or in_a_hurry

    def _finish(self, now: float) -> None:
        machine = self._machine
        self._finished_at = now
        report = machine.report()
        machine.finish(now)
        self._flush()
        if self._left_at < inf:
            for bot in self._bots:
                bot.send(Leave())
        if self.transcript:
            self.transcript.sync()
            self._node.tell(Finished(report, self.transcript.path))

    def _record_outcome(self) -> None:
        """Last of all, so that a node killed while it lingers can still be resumed, and serve its peers."""
        machine = self._machine
        if machine.over:
            report = machine.report()
            out = {each.seat for each in report.outs}.union(machine.leavers)
            self._saved.finish(Outcome(report.verdict, report.scores, report.winners, tuple(sorted(out))))

    def _tidy(self, now: float) -> None:
        """Follow peers, and ourselves, to new addresses."""
        machine, peers = self._machine, list(self._saved.peers)
        self._tidy_at = now + HEARTBEAT
        self._links.redial_silent(now)
        machine.drop_requests.not_running = self._links.not_running()
        for seat, peer in machine.peers.items():
            if peer.status and not set(peer.status.addresses) <= set(peers[seat]):
                peers[seat] = peer.status.addresses
                self._links.dial(seat, peers[seat], now)
        if tuple(peers) != self._saved.peers:
            self._saved = replace(self._saved, peers=tuple(peers))
            self._saved.save_addresses()
        if not all(peer.is_reachable(now) for seat, peer in machine.peers.items() if seat in machine.judge.seats):
            with suppress(OSError):
                machine.addresses = self._listener.addresses()
