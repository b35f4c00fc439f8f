"""One party at a table, with no socket, file or clock: packets and the time go in, and the `outbox` comes out.

Whoever drives it calls `work` until that returns False, and empties the outbox, in order, after every call.
`_next_message` lists the party's states, and docs/architecture.md has them as a table.
"""

import logging
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from engine.contract import Seat
from p2p.judge.departures import Departure
from p2p.judge.evidence import is_evidence, read_evidence
from p2p.judge.formats import format_of
from p2p.judge.header import Header, Party
from p2p.judge.judge import Judge
from p2p.judge.keys import PartyKeys
from p2p.judge.message import STEP_KINDS, Kind, Message, Position, read_message, sign
from p2p.judge.rounds import Content, Round, Speaker
from p2p.judge.verify import Report, report_on
from p2p.net.addresses import Address
from p2p.notices import Remark, Said, Waiting
from p2p.party.acks import Acks
from p2p.party.answering import Answering
from p2p.party.attempts import Attempts
from p2p.party.ballots import Ballots
from p2p.party.chain import Chain
from p2p.party.forks import Forks
from p2p.party.gossip import Gossip
from p2p.party.heartbeat import Heartbeat
from p2p.party.journal_records import HINTS, HintCount
from p2p.party.local_seat import LocalSeat
from p2p.party.named_seats import NamedSeats
from p2p.party.own_seats import OwnSeats
from p2p.party.reminders import Reminders
from p2p.party.requests import Requests
from p2p.party.silence import Silence
from p2p.party.status import write_status
from p2p.party.voting import Signable, Voting
from p2p.party.waiting import Watch
from p2p.wire.encoding import Malformed, pack

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Save:
    """Append to the journal."""

    record: bytes


@dataclass(frozen=True)
class Sync:
    """All that has been saved must be on the disk before anything later is sent or shown."""


@dataclass(frozen=True)
class Send:
    party: Party
    packet: bytes


class PartyMachine:
    """Routes each packet to the part that handles it, and is the only place where our party signs a message.

    Chain, Acks                     the blocks, the judge that checks them, and how many are final
    Answering, OwnSeats             our seats' next move, their wishes, and which of them go out
    Watch, Silence, NamedSeats      who is awaited, and who is silent
    Voting, Requests, Attempts      requests, halts and votes
    Ballots, Forks                  which votes are enough, and where on the chain they stand
    Heartbeat, Gossip, Reminders    what each peer is sent, and what we signed before a restart
    """

    def __init__(
        self, header: Header, party: Party, keys: PartyKeys, seats: Mapping[Seat, LocalSeat], random: Random, now: float
    ) -> None:
        """`seats` are all that our computer runs. `random` serves the bots and names this run; no proof uses it."""
        self.header, self.party, self.keys = header, party, keys
        self.outbox: deque[Save | Sync | Send | Said | Remark] = deque()
        self.addresses: tuple[Address, ...] = ()
        self.over = False
        self.shelve_at: Position | None = None  # where our player agreed to put the game aside
        self.chain = chain = Chain(header, format_of(header).card_secrets(keys, party), self._save)
        self.acks = acks = Acks(chain, party, self._save)
        self.gossip = Gossip(chain, acks, party, lambda to, packet: self.outbox.append(Send(to, packet)), now)
        self.peers = peers = self.gossip.peers
        self.answering = Answering(chain, [seats[seat] for seat in header.seats_of([party])], random, self._save)
        self.silence = Silence(party, peers, now)
        self.requests = Requests(party, peers)
        self.ballots = Ballots(chain, self._save)
        self.attempts = Attempts(chain, self.ballots, party, self._save)
        self._forks = Forks(chain, acks, self.ballots, self.attempts, peers, party)
        self.voting = Voting(chain, self.ballots, self.attempts, self.requests, self._forks, party)
        self.reminders = Reminders(chain, self.ballots, self.attempts, self.requests, party)
        self._seats = own = OwnSeats(chain, party, seats, self.answering, self.requests, self.silence, peers)
        self._named_seats = named = NamedSeats()
        self._watch = Watch(chain, acks, self.voting, self.silence, named, own)
        run = random.randbytes(32)
        self._heartbeat = Heartbeat(chain, acks, self.gossip, self.reminders, named, own, self.outbox.append, run, now)
        self._spoke_at = Position(0, -1, b"")  # the latest step for which we have signed
        self._reminded_of = self._spoke_at  # the same, if we learnt of it from a peer or a transcript

    @property
    def judge(self) -> Judge:
        return self.chain.judge

    @property
    def waiting(self) -> Waiting | None:
        return self._watch.waiting

    @property
    def wake_at(self) -> float:
        return min(self._heartbeat.due_at, self.answering.wake_at)

    @property
    def hints(self) -> tuple[int, ...]:
        """How many each seat has taken, as far as its computer has said."""
        said = {each.seat: each.hints for each in self._seats.everyone()}
        return tuple(max(recorded, said.get(seat, 0)) for seat, recorded in enumerate(self.judge.protocol.hints))

    @property
    def is_playing(self) -> bool:
        return not self.chain.is_over and self.party in self.judge.parties and self.party not in self.ballots.leaves

    def report(self) -> Report:
        self.chain.check_deferred()
        return report_on(self.judge, self.chain.abandon)

    def receive(self, sender: Party, packet: bytes, now: float) -> None:
        self.peers[sender].linked_at = now
        try:
            self.take_packet(packet, sender, now)
        except Malformed:
            _log.debug("Dropped a malformed packet of %d bytes from party %d.", len(packet), sender)

    def work(self, now: float) -> bool:
        """Does one thing. Returns False if there was nothing to do."""
        if self.catch_up():
            return True
        round = self._own_round()
        self.answering.follow(round, now, self._seats.is_paced)
        self.answering.stop_timers()
        if now >= self._heartbeat.due_at:
            self._watch_the_table(now)
            self._send_status(now)
            return True
        if (signable := self._next_message(round, now)) and self._sign_and_send(*signable, now):
            return True
        if self._watch_the_table(now):
            return True
        if self.judge.round and self.judge.round.prepare and not self.outbox:
            self.judge.round.prepare(self.party)
        return False

    def chat(self, seat: Seat, text: str, now: float) -> None:
        self._seats.chat.say(seat, text)
        self._send_status(now)

    def wish(self, seat: Seat, against: Seat, wanted: bool, now: float) -> None:
        """One of our players asks to go on without a seat, or withdraws that."""
        self._seats.wish(seat, against, wanted, now)
        self.announce()

    def count_hint(self, seat: Seat) -> None:
        local = self._seats.local[seat]
        local.hints += 1
        self._save(HINTS + pack(HintCount(seat, local.hints)))
        self.announce()

    def announce(self) -> None:
        """Sends our next status at once."""
        self._heartbeat.due_at = 0

    def finish(self, now: float) -> None:
        """Tells the others that we need nothing more."""
        self.over = True
        self._send_status(now)

    def take_packet(self, packet: bytes, sender: Party | None, now: float) -> None:
        """With no `sender`, it comes from a file or a reminder, and is not passed on. Raises `Malformed`."""
        if is_evidence(packet):
            self.chain.receive_evidence(read_evidence(self.header, packet))
            return
        message = read_message(self.header, packet)
        if self.note_own(message):
            self._reminded_of = message.position
        if message.kind is not Kind.STATUS:
            if self.take(message, now) and sender is not None:
                self.gossip.spread(message, sender, now)
                self._follow_up(message, now)
        elif sender is not None and message.party != self.party:
            is_fresh = self._heartbeat.hear(message, sender, lambda raw: self.take_packet(raw, None, now), now)
            if is_fresh:
                self.gossip.spread(message, sender, now)

    def take(self, message: Message, now: float) -> bool:
        """Returns whether it is news. Raises `Malformed`."""
        match message.kind:
            case Kind.ACK:
                return self.acks.receive(message)
            case Kind.REQUEST:
                return self.requests.receive(message, now)
            case Kind.HALT | Kind.DECLINE:
                return self.attempts.receive(message, now)
            case Kind.LEAVE | Kind.VOTE | Kind.ABANDON:
                if (message.kind, message.party) == (Kind.ABANDON, self.party):
                    self.chain.end_with(message)
                return self.ballots.receive(message)
        return self.chain.receive(message)

    def note_own(self, message: Message) -> bool:
        """Remembers the latest step for which we have signed, so that we never sign for it again."""
        is_ours = message.party == self.party and message.kind in STEP_KINDS
        if is_later := is_ours and message.position.slot > self._spoke_at.slot:
            self._spoke_at = message.position
        return is_later

    def catch_up(self) -> bool:
        """Makes more of the chain final, judges one waiting message, or carries one ballot. Returns whether it did."""
        if not self.acks.update(self._forks.most_final):
            return self.chain.advance() or self.voting.carry()
        if self.peers:  # after a power cut, we must still know that no ballot can replace what we have shown
            self.outbox.append(Sync())
        return True

    def _follow_up(self, message: Message, now: float) -> None:
        """For a peer's message that is news."""
        if message.kind in STEP_KINDS and message.position == self.judge.position:
            self._seats.forgive(message.party, now)
        if message.kind is Kind.YIELD and not any(message.body == (each.raw,) for each in self.judge.heard.values()):
            # It quotes a claim, which we may have missed or which may be a second.
            quote = read_message(self.header, *message.parts(Kind.YIELD, 1))
            if quote.kind in (Kind.CLAIM, Kind.OUT) and quote.party != message.party:
                self.take_packet(quote.raw, None, now)

    def _own_round(self) -> Round | None:
        """The current round, if it is our turn to speak in it and nothing holds us back."""
        chain, judge = self.chain, self.judge
        if not (judge.round and self.party in judge.awaited and judge.position.slot > self._spoke_at.slot):
            return None
        # Speaking ahead acknowledges the steps before, and a convict's ballot may take the place of those.
        may_speak_ahead = not (judge.round.needs_acks or chain.has_convict)
        may_speak = chain.final == chain.height or may_speak_ahead
        return judge.round if may_speak and self.is_playing and not self.voting.has_stopped else None

    def _next_message(self, round: Round | None, now: float) -> Signable | None:
        """The one thing that our state calls for, if there is one. `round` is the current one, if we may speak."""
        position, has_stopped = self.judge.position, self.voting.has_stopped
        if not self.is_playing or not self.reminders.is_reminded(now) or position.slot < self._reminded_of.slot:
            return None
        if self.chain.has_waiting(self.party) and not has_stopped:
            return None  # our own last message still waits for evidence that we have lost
        going = self._seats.going(self.waiting.awaited if self.waiting else ())
        if going and not has_stopped and len(going) == len(self.judge.protocol.seats_in([self.party])):
            return self._leave_position(), self._seats.leave(going)
        if signable := self.voting.next_message(now):
            return signable
        if has_stopped or position != self.judge.position:  # checking for a ballot can cut the chain
            return None
        if self.acks.is_due:
            return position, (Kind.ACK,)
        if round and (content := self._step_content(round, going, now)):
            return position, content
        return None

    def _leave_position(self) -> Position:
        """The earliest that our other signatures allow, so that a fork is unlikely to cut it off."""
        chain, judge = self.chain, self.judge
        latest = max(chain.positions[chain.final], judge.epoch_start, self._spoke_at)
        return judge.format.leave_position(latest, judge.epoch_start)

    def _step_content(self, round: Round, going: tuple[Departure, ...], now: float) -> Content | None:
        """What we say in this round, or None while our players have yet to choose."""
        answer = None
        if round.ask:
            people = [each.seat for each in self._seats.everyone() if each.is_person]
            if not (answer := self.answering.answer(round, going, people, now)):
                return None
        context = self.judge.position.context(self.header.id, self.party)
        hints = {seat: local.hints for seat, local in self._seats.local.items()}
        return self._write(round, Speaker(self.party, self.keys, context, answer, hints))

    def _write(self, round: Round, me: Speaker) -> Content:
        return round.write(me)

    def _sign_and_send(self, position: Position, content: Content, now: float) -> bool:
        """The message is synced to the journal before it is sent, so after a crash we never sign a different one.

        Returns False, and sends nothing, if it would be evidence against us together with an earlier one.
        """
        message = sign(self.keys.signing, self.header.id, position, self.party, *content)
        if self.chain.signed.contradicted_by(message):
            return False
        self.outbox.extend((Save(message.raw), Sync()))
        self.gossip.spread(message, None, now)
        self.note_own(message)
        self.take(message, now)
        if message.kind is Kind.REQUEST:
            self.announce()  # the status says which of our players ask
        return True

    def _save(self, record: bytes) -> None:
        self.outbox.append(Save(record))
        if is_evidence(record):
            self.announce()  # evidence goes out with a status

    def _watch_the_table(self, now: float) -> bool:
        """Times the awaited, and signs a new request if what we ask has changed. Returns whether it did."""
        if self.chain.is_over or self.over:
            return False
        if self.reminders.lacks_a_majority:
            self.silence.note_isolation(now)
        self._watch.update(now, would_shelve=self.shelve_at == self.judge.position)
        position = self.judge.position
        request = self.requests.next_own(self._seats.request(now), position) if self.is_playing else None
        return bool(request and self._sign_and_send(position, (Kind.REQUEST, pack(request)), now))

    def _send_status(self, now: float) -> None:
        """Sends our status. It also repeats the evidence, and the messages of any vote that is under way."""
        judge, would_shelve = self.judge, self.shelve_at == self.judge.position
        status = self._heartbeat.beat(
            self.addresses, now, asks=self.is_playing, would_shelve=would_shelve, over=self.over
        )
        if not self.peers:
            return
        raw = sign(
            self.keys.signing, self.header.id, judge.position, self.party, Kind.STATUS, *write_status(status)
        ).raw
        self.outbox.extend(Send(party, raw) for party in self.peers)
        self.gossip.spread_evidence(now)
        if judge.round:
            slow = self.header.parties_of(self.silence.overdue_seats)
            for message in (*self.voting.to_repeat(now), *self._named_seats.to_repeat(slow, judge.position)):
                self.gossip.broadcast(message, now)
