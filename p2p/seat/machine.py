"""One seat at a table, with no socket, file or clock: packets and the time go in, and the `outbox` comes out.

Whoever drives it calls `work` until that returns False, and empties the outbox, in order, after every call.
`_sign_next` lists the seat's states, and docs/architecture.md has them as a table.
"""

import logging
from collections import deque
from dataclasses import dataclass
from math import inf
from random import Random

from engine.contract import Move, Seat
from engine.text import Problem
from p2p.config import Control
from p2p.judge.evidence import is_evidence, read_evidence
from p2p.judge.header import Header
from p2p.judge.judge import Judge
from p2p.judge.keys import SeatKeys
from p2p.judge.message import STEP_KINDS, Kind, Message, StepPosition, read_message, sign
from p2p.judge.options import LEAST_PATIENCE
from p2p.judge.rounds import Content, Round, Speaker, Task
from p2p.judge.verify import Report, report_on
from p2p.net.addresses import Address
from p2p.notices import Notice
from p2p.seat.acks import Acks
from p2p.seat.chat import TableChat
from p2p.seat.chooser import Chooser, Intent
from p2p.seat.drop_requests import DropRequests
from p2p.seat.gossip import Gossip
from p2p.seat.history import History
from p2p.seat.packets import BLOCK, read_block
from p2p.seat.reminders import Reminders
from p2p.seat.reporter import Reporter, awaited
from p2p.seat.status import HEARTBEAT, DropRequest, EncodedPosition, Status, read_status
from p2p.seat.voting import Voting
from p2p.wire.encoding import Malformed, pack

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Save:
    """Append to the journal. With `sync`, it must be on the disk before anything later is done."""

    record: bytes
    sync: bool = False


@dataclass(frozen=True)
class Send:
    """Send this packet to that seat."""

    seat: Seat
    packet: bytes


class SeatMachine:
    """Routes each packet to the part that handles it, and is the only place where our seat signs a message.

    History       the chain, and the judge that checks it
    Acks          which positions every seat has acknowledged
    Chooser       our player's or our bot's next move
    DropRequests  who is silent, and whom we ask to drop
    Voting        halts, votes and ballots
    Gossip        what each peer is sent
    Reminders     what we signed before a restart
    Reporter      what our player is told
    """

    def __init__(
        self, header: Header, seat: Seat, keys: SeatKeys, control: Control | str, random: Random, now: float
    ) -> None:
        """`random` serves the bot and names this run of the node. No proof or key uses it."""
        self.header, self.seat, self._keys = header, seat, keys
        self.outbox: deque[Save | Send | Notice] = deque()
        self.addresses: tuple[Address, ...] = ()
        self.over = self.leaving = False
        self.history = history = History(header, {seat: keys.card.secret}, self._save)
        self.acks = Acks(history, seat, self._save)
        self.voting = Voting(history, seat, self._save)
        self.gossip = Gossip(history, self.acks, seat, lambda to, packet: self.outbox.append(Send(to, packet)), now)
        self.peers = self.gossip.peers
        self.chooser = Chooser(history, seat, control, random, self.outbox.append)
        self.reminders = Reminders(history, self.voting, seat)
        self.drop_requests = DropRequests(header, seat, self.peers, now)
        self._reporter = Reporter(history, self.voting, self.drop_requests, self.peers, self.outbox.append)
        self._spoke_at = StepPosition(0, -1, b"")  # the latest step for which we have signed
        self._reminded_of = self._spoke_at  # the same, if we learnt of it from a peer or a transcript
        self._run, self._beats, self._next_beat = random.randbytes(32), 0, now
        self._deadlocked_since = inf
        self._chat = TableChat(seat, self.outbox.append)

    @property
    def judge(self) -> Judge:
        return self.history.judge

    @property
    def wake_at(self) -> float:
        return min(self._next_beat, self.chooser.wake_at)

    @property
    def leavers(self) -> set[Seat]:
        """Seats that have left, and that no ballot has put out yet."""
        return {*self.voting.leaves, *([self.seat] if self.leaving else [])}.intersection(self.judge.seats)

    def report(self) -> Report:
        self.history.check_deferred()
        return report_on(self.judge, abandoned=bool(self.history.abandoned))

    def receive(self, sender: Seat, packet: bytes, now: float) -> None:
        self.peers[sender].linked_at = now
        try:
            self.take_packet(packet, sender, now)
        except Malformed:
            _log.debug("Dropped a malformed packet of %d bytes from seat %d.", len(packet), sender)

    def work(self, now: float) -> bool:
        """Do one thing. Returns False if there was nothing to do."""
        queued = len(self.outbox)
        self._report(now)
        if len(self.outbox) > queued:  # our player hears of it before we start on a proof
            return True
        if now >= self._next_beat:
            self._update_drop_request(now)
            self._send_status(now)
            return True
        self.chooser.wake_at = inf
        # Judge our own last message before signing another, so that a halt or a leave never names an earlier position.
        if (not self.history.has_waiting(self.seat) and self._sign_next(now)) or self.catch_up():
            return True
        if self._update_drop_request(now):
            return True
        if self.judge.round and self.judge.round.prepare and not self.outbox:
            self.judge.round.prepare(self.seat)
        return False

    def chat(self, text: str, now: float) -> None:
        if self._chat.say(text, now):
            self._send_status(now)

    def drop(self, seat: Seat, wanted: bool, now: float) -> None:
        """Our player asks to drop a seat, or withdraws that. It counts only while that seat is silent."""
        if seat == self.seat or seat not in self.judge.seats:
            raise Problem("You can vote out only another player who is still at the table.")
        self.drop_requests.set(seat, wanted, now)

    def hand_to(self, control: Control | str, *, stepped_away: bool = False) -> None:
        self.chooser.control, self.drop_requests.stepped_away = control, stepped_away

    def leave(self) -> None:
        self.leaving = True

    def finish(self, now: float) -> None:
        """Tell the others that we need nothing more."""
        self.over = True
        self._report(now)
        self._send_status(now)

    def take_packet(self, packet: bytes, sender: Seat | None, now: float) -> None:
        """With no `sender`, it comes from a file or a reminder, and is not passed on. Raises `Malformed`."""
        if is_evidence(packet):
            return self.history.receive_evidence(read_evidence(self.header, packet))
        if packet.startswith(BLOCK):
            for message in (block := read_block(self.header, packet)):
                self.note_own(message, reminded=True)
            self.voting.receive_block(block, sender)
            return self.acks.update()
        message = read_message(self.header, packet)
        self.note_own(message, reminded=True)
        if message.kind is Kind.STATUS:
            news = sender is not None and message.seat != self.seat and self._take_status(message, now)
        else:
            news = self.take(message)
        if news and sender is not None:
            self.gossip.spread(message, sender, now)
            if message.kind in STEP_KINDS and message.position == self.judge.position:
                self.drop_requests.saw_move(message.seat, now)
            if message.kind is Kind.YIELD:  # it quotes a claim, which we may have missed or which may be a second
                quote = read_message(self.header, *message.parts(Kind.YIELD, 1))
                if quote.kind is Kind.CLAIM and quote.seat != message.seat:
                    self.history.receive(quote)
        return None

    def take(self, message: Message) -> bool:
        """Returns whether it is news."""
        match message.kind:
            case Kind.ACK:
                return self.acks.receive(message)
            case Kind.LEAVE | Kind.HALT | Kind.VOTE:
                self.leaving |= (message.kind, message.seat) == (Kind.LEAVE, self.seat)
                return self.voting.receive(message)
            case Kind.ABANDON if message.seat == self.seat:
                self.history.abandon(message)
        return self.history.receive(message)

    def note_own(self, message: Message, *, reminded: bool = False) -> None:
        """Remembers the latest step for which we have signed, so that we never sign for it again."""
        if message.seat == self.seat and message.kind in STEP_KINDS and message.position.slot > self._spoke_at.slot:
            self._spoke_at = message.position
            if reminded:
                self._reminded_of = message.position

    def catch_up(self, *, from_journal: bool = False) -> bool:
        """Judges one waiting message, or carries one complete ballot. Returns whether it did either."""
        if moved := self.history.advance() or self.voting.carry(from_journal=from_journal):
            self.acks.update()
        return moved

    def _take_status(self, message: Message, now: float) -> bool:
        peer, status = self.peers[message.seat], read_status(self.header, message)
        before = peer.status if peer.status and peer.status.run == status.run else None
        if not peer.update(status, message.position, now):
            return False
        if self.seat in status.asks and not before:
            self._next_beat = now
        for reminder in status.reminders if peer.seat in self.reminders.unanswered else ():
            if reminder.run == self._run:
                for raw in reminder.messages:
                    self.take_packet(raw, None, now)
                self.reminders.unanswered.discard(peer.seat)
        self.gossip.repair(peer, now, new_link=not before)
        self._chat.hear(peer, status, before, now)
        return True

    def _sign_next(self, now: float) -> bool:
        """Sign the one thing that our state calls for, if there is one."""
        judge, voting = self.judge, self.voting
        if (
            not self._is_playing()
            or not self.reminders.is_reminded(now)
            or judge.position.slot < self._reminded_of.slot
        ):
            return False
        content: Content | None = voting.next_halt(self._current_requests(now) if self.drop_requests.own else {})
        if not content and voting.halted:
            content = voting.next_vote() or self._abandonment(now)
        if content:
            self._sign_and_send(self.judge.position, content, now)
        elif self.leaving:
            if self.drop_requests.own or now < self.drop_requests.requested_at + HEARTBEAT / 2:
                return False  # another seat may be halting on our request, and would be stranded without our vote
            latest = max(self.judge.position, self._spoke_at, *(vote.position for vote in voting.votes[self.seat]))
            self._sign_and_send(judge.version.leave_position(latest, self.judge.epoch_start), (Kind.LEAVE,), now)
        elif not voting.halted and self.acks.is_due:
            self._sign_and_send(judge.position, (Kind.ACK,), now)
        elif (round := self._own_round()) and (content := self._step_content(round, now)):
            self._sign_and_send(judge.position, content, now)
        else:
            return False
        return True

    def _step_content(self, round: Round, now: float) -> Content | None:
        """What we say in this round, or None while our player or bot has yet to choose."""
        position = self.judge.position
        choice = self.chooser.decide(now, self._people()) if round.ask else None
        if round.ask and not choice:
            return None
        move, claim = (choice, None) if isinstance(choice, Move) else (None, choice)
        if move and round.ask and len(round.ask.choices) > 1 and move.priority:
            self.chooser.intent = Intent(position.epoch, position.step + 1, str(move))
            self._save(pack(self.chooser.intent))
        return self._write(
            round, Speaker(self.seat, self._keys, position.context(self.header.id, self.seat), move, claim)
        )

    def _write(self, round: Round, me: Speaker) -> Content:
        return round.write(me)

    def _abandonment(self, now: float) -> Content | None:
        """An `abandon`, which ends the game as it stands, if a cheat has made every ballot impossible for us."""
        judge = self.judge
        accused = judge.version.binds_evidence and judge.convictions.keys() & {*judge.seats}
        deadlocked = accused and self.seat not in judge.convictions and not self.voting.can_go_on_without(())
        self._deadlocked_since = min(self._deadlocked_since, now) if deadlocked else inf
        if now - self._deadlocked_since < LEAST_PATIENCE:  # time for the evidence to spread, and a ballot to arrive
            return None
        self.history.check_deferred()
        return (Kind.ABANDON,)

    def _current_requests(self, now: float) -> dict[Seat, DropRequest]:
        """The drop requests that were made at the position that we acknowledged last, or later."""
        height = max(self.history.final_height, 0 if self.voting.halted else self.acks.own_height)
        return {seat: request for seat, request in self.drop_requests.known(now).items() if request.height >= height}

    def _sign_and_send(self, position: StepPosition, content: Content, now: float) -> None:
        """The message is synced to the journal before it is sent, so after a crash we never sign a different one."""
        message = sign(self._keys.signing, self.header.id, position, self.seat, *content)
        self.outbox.append(Save(message.raw, sync=True))
        self.gossip.spread(message, None, now)
        self.note_own(message)
        self.take(message)

    def _save(self, record: bytes) -> None:
        self.outbox.append(Save(record))
        if is_evidence(record):
            self._next_beat = 0  # send a status at once, since evidence goes out with it

    def _send_status(self, now: float) -> None:
        """Sends our status. It also repeats the evidence, and the messages of any vote that is under way."""
        self._beats, self._next_beat = self._beats + 1, now + HEARTBEAT
        history, judge = self.history, self.judge
        status = Status(
            self._run,
            self._beats,
            final=EncodedPosition(*history.positions[history.final_height]),
            heard=tuple(judge.heard),
            acks=tuple(self.acks.held(judge.position)),
            convicted=tuple(
                seat for seat, each in judge.convictions.items() if each.evidence[1:] or seat not in judge.seats
            ),
            hears=self.gossip.hears(now),
            request=(self.drop_requests.own,) if self.drop_requests.own else (),
            only_copies=self.drop_requests.only_copies(judge.seats),
            asks=tuple(sorted(self.reminders.unanswered)) if self._is_playing() else (),
            reminders=self.reminders.for_peers(self.peers, now),
            addresses=self.addresses,
            person=self.chooser.control is Control.PERSON,
            over=self.over,
            chat=tuple(self._chat.lines),
        )
        raw = sign(self._keys.signing, self.header.id, judge.position, self.seat, Kind.STATUS, pack(status)).raw
        self.outbox.extend(Send(seat, raw) for seat in self.peers)
        self.gossip.spread_evidence(now)
        for item in self.voting.open_packets() if judge.round else ():
            self.gossip.broadcast(item, now)

    def _report(self, now: float) -> None:
        self._reporter.tell_events(to_the_tip=self.over)
        round, seats = self._own_round(), self.judge.seats
        ask = round.ask if round else None
        self.chooser.follow(ask, now, people=bool(ask) and any(seat in seats for seat in self._people()))

    def _update_drop_request(self, now: float) -> bool:
        """Times the awaited seats, updates our request, and reports who is awaited. Returns whether it changed."""
        history, judge, voting, requests = self.history, self.judge, self.voting, self.drop_requests
        if not judge.round or history.is_over or self.over:
            return False
        task, seats = awaited(judge.round, history, self.acks, voting)
        wait = voting.voters if voting.halted else judge.position, task
        silent = requests.silent(voting.voters) if requests.overdue else ()
        holdouts = voting.holdouts(silent, self._current_requests(now)).difference(seats) if silent else ()
        if holdouts:
            task, seats = Task.VOTE, tuple(sorted({*seats, *holdouts}))
        racing = judge.round.ask and len(judge.round.ask.choices) > 1
        requests.time_silence(wait, seats, holdouts, self.header.options["window"] if racing else 0, now)
        if requests.unreachable and not voting.has_quorum(
            voting.voters - requests.unreachable - voting.proven_outs.keys()
        ):
            requests.note_isolation(now)
        to_drop = requests.wanted_out(judge.seats, now, automatic=isinstance(self.chooser.control, str))
        staying = self._is_playing() and not self.leaving
        against = tuple(sorted(to_drop | set(judge.seats) - voting.voters)) if staying else ()
        if changed := requests.sign(self._keys.signing, max(len(history.blocks), self.acks.own_height), against, now):
            self._next_beat = now
        self._reporter.tell_waiting(task, seats, now)
        return changed

    def _people(self) -> list[Seat]:
        return [seat for seat, peer in self.peers.items() if peer.status and peer.status.person]

    def _own_round(self) -> Round | None:
        """The current round, if it is our turn to speak in it and nothing holds us back."""
        judge = self.judge
        due = self.seat in judge.awaited and judge.position.slot > self._spoke_at.slot and self._is_playing()
        return judge.round if due and not (self.leaving or self.voting.halted or self.acks.missing) else None

    def _is_playing(self) -> bool:
        return not self.history.is_over and self.seat in self.judge.seats and self.seat not in self.voting.leaves
