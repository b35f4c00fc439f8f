"""One seat at a table, with no socket, file or clock: packets and the time go in, and the `outbox` comes out.

Whoever drives it calls `work` until that returns False, and empties the outbox, in order, after every call.
"""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from math import inf
from random import Random

from engine.contract import Move, Priority, Seat
from engine.text import Problem
from p2p.config import Control
from p2p.judge.ballot import Ballot, ballot_id
from p2p.judge.blame import is_evidence, read_evidence
from p2p.judge.header import Header
from p2p.judge.judge import Judge
from p2p.judge.keys import SeatKeys
from p2p.judge.message import Kind, Message, Slot, StepPosition, read_message, sign
from p2p.judge.rounds import Round, Speaker, Speech, Task
from p2p.net.addresses import Address
from p2p.notices import CheckWords, Notice, Rewound, Said, Waiting
from p2p.seat.agenda import Agenda, Motion
from p2p.seat.chooser import Chooser, Intent
from p2p.seat.gossip import Gossip
from p2p.seat.history import History
from p2p.seat.status import CHAT_LINES, HEARTBEAT, Line, Status, read_status
from p2p.seat.voting import Voting
from p2p.seat.wishes import Wishes
from p2p.wire import limits
from p2p.wire.encoding import Malformed, pack, unpack
from p2p.wire.names import clean
from p2p.wire.rate import Allowance
from p2p.wire.wordlist import check_words

_INTENT = pack(Intent(0, 0, ""))[:1]


@dataclass(frozen=True)
class Save:
    """Append to the journal. With `sync`, it must be on the disk before anything later is done."""

    record: bytes
    sync: bool = False


@dataclass(frozen=True)
class Send:
    seat: Seat
    packet: bytes


class SeatMachine:
    def __init__(
        self, header: Header, seat: Seat, keys: SeatKeys, control: Control | str, random: Random, now: float
    ) -> None:
        """`random` serves the bot and names this run of the node. No proof or key uses it."""
        self.header, self.seat, self._keys = header, seat, keys
        self.outbox: deque[Save | Send | Notice] = deque()
        self.addresses: tuple[Address, ...] = ()
        self.over = False
        self.history = History(header, {seat: keys.card.secret}, self._keep)
        self.gossip = Gossip(self.history, seat, lambda to, packet: self.outbox.append(Send(to, packet)), now)
        self.peers = self.gossip.peers
        self.chooser = Chooser(self.history, seat, control, random, self.outbox.append)
        self._voting = Voting(self.history, seat, self._keep)
        self._agenda = Agenda(self.history, self._voting, seat, self.peers)
        self._wishes = Wishes(header, seat, self.peers, now)
        self._wished: frozenset[Seat] = frozenset()
        self._spoken: dict[Slot, Message] = {}
        self._caught_up = True
        self._life, self._beats, self._next_beat = random.randbytes(32), 0, now
        self._proposals, self._next_proposal, self._retry_at = 0, now, inf
        self._chat: deque[Line] = deque(maxlen=CHAT_LINES)
        self._chat_allowance = Allowance(limits.CHATS_A_SECOND, CHAT_LINES)
        self._moments_told, self._coin_told = 0, b""
        self._table_told = self.judge
        self._waiting: Waiting | None = None

    @property
    def judge(self) -> Judge:
        return self.history.judge

    @property
    def wake_at(self) -> float:
        return min(self._next_beat, self._retry_at, self.chooser.wake_at)

    @property
    def leavers(self) -> Iterable[Seat]:
        return self._agenda.leaves.keys()

    def restore(self, journal: Iterable[bytes], transcript: Iterable[bytes] = ()) -> None:
        """Raises `Malformed` for a record that `Save` never gave. The transcript fills in for a damaged journal."""
        for record in journal:
            self._recall(record)
        self.outbox.clear()
        with suppress(Malformed):
            for record in transcript:
                self._recall(record)
        # Both may still lack something that we signed, if they come from a backup. A peer will send it back.
        self._caught_up = False

    def receive(self, sender: Seat, packet: bytes, now: float) -> None:
        self.peers[sender].linked_at = now
        with suppress(Malformed):
            if is_evidence(packet):
                self.history.receive_evidence(read_evidence(self.header, packet))
                return
            message = read_message(self.header, packet)
            if self._take(message, now):
                self.gossip.spread(message, sender, now)
                if message.kind is Kind.YIELD:  # its quote may be a claim that we missed, or a second one
                    quote = read_message(self.header, *message.parts(Kind.YIELD, 1))
                    if quote.kind is Kind.CLAIM and quote.seat != message.seat:
                        self._take(quote, now)
            if message.kind is Kind.VOTE and (refusal := self._voting.refusal_of(message)):
                self.outbox.append(Send(sender, refusal.raw))

    def work(self, now: float) -> bool:
        """Do one thing. Returns False if there was nothing to do."""
        self._report(now)
        if now >= self._next_beat:
            self._beat(now)
            return True
        motion = self._agenda.motion(self._wished, now)
        paused = motion or self._voting.open_votes or self.history.accused or self._agenda.leaves
        self.chooser.wake_at = self._retry_at = inf
        if (not paused and self._speak(now)) or self._catch_up() or self._vote(motion, now):
            self._report(now)
            return True
        if self.judge.round and self.judge.round.prepare and not self.outbox:
            self.judge.round.prepare(self.seat)
        return False

    def chat(self, text: str, now: float) -> None:
        if len(text) > limits.CHAT_LENGTH or len(text := clean(text)) > limits.CHAT_LENGTH:
            raise Problem("A line of chat has at most {limit} characters.", limit=limits.CHAT_LENGTH)
        if not self._chat_allowance.take(now):
            raise Problem("That is too much chat at once. Wait a second.")
        if text:
            self._chat.append(Line(self._chat[-1].number + 1 if self._chat else 1, text))
            self.outbox.append(Said(self.seat, text))
            self._beat(now)

    def drop(self, seat: Seat, wanted: bool, now: float) -> None:
        if seat == self.seat or seat not in self.judge.seats:
            raise Problem("You can vote out only another player who is still at the table.")
        self._wishes.set(seat, wanted, now)

    def leave(self, now: float) -> None:
        if self._is_playing():
            self._say(self.judge.epoch_starts[-1], (Kind.LEAVE,), now)

    def finish(self, now: float) -> None:
        """Tell the others that we need nothing more."""
        self.over = True
        self._beat(now)

    def _recall(self, record: bytes) -> None:
        if record.startswith(_INTENT):
            self.chooser.intent = unpack(Intent, record)
        elif is_evidence(record):
            self.history.receive_evidence(read_evidence(self.header, record))
        else:
            self._take(read_message(self.header, record), None)
        while self._catch_up():
            pass

    def _take(self, message: Message, now: float | None) -> bool:
        """Returns whether it is news. The journal's records come with no time."""
        match message.kind:
            case Kind.STATUS:
                return now is not None and message.seat != self.seat and self._take_status(message, now)
            case Kind.VOTE:
                return self._voting.receive_vote(message, now)
            case Kind.REFUSAL:
                return self._voting.receive_refusal(message)
            case Kind.LEAVE:
                if news := self._agenda.receive_leave(message):
                    self._keep(message.raw)
                return news
        if message.seat == self.seat:
            self._spoken.setdefault(message.position.slot, message)
        news = self.history.receive(message)
        if news and now is not None and message.position == self.judge.position and message.seat != self.seat:
            self._wishes.saw_move(message.seat, now)
        return news

    def _take_status(self, message: Message, now: float) -> bool:
        peer, status, judge = self.peers[message.seat], read_status(message), self.judge
        before = peer.status if peer.status and peer.status.life == status.life else None
        if not peer.update(status, message.position, now):
            return False
        self.gossip.repair(peer, now, new_link=not before)
        last_line = before.chat[-1].number if before and before.chat else 0
        lines = (line for line in status.chat if line.number > last_line and peer.chats.take(now))
        self.outbox.extend(Said(peer.seat, clean(line.text)) for line in lines)
        if judge.has_been_at(message.position) and peer.seat in judge.seats:
            self._caught_up |= message.position != judge.position or judge.heard.keys() >= set(status.heard)
        return True

    def _catch_up(self) -> bool:
        if self._voting.carry():
            self._proposals, self._next_proposal = 0, 0.0
            return True
        return not self._voting.open_votes and self.history.advance()

    def _speak(self, now: float) -> bool:
        judge, round = self.judge, self._own_round()
        if not round or not (self._caught_up or len(judge.seats) == 1):
            return False
        choice = self.chooser.decide(now) if round.ask else None
        if round.ask and not choice:
            return False
        move, claim = (choice, None) if isinstance(choice, Move) else (None, choice)
        if move and round.ask and len(round.ask.choices) > 1 and move.priority:
            self.chooser.intent = Intent(judge.position.epoch, judge.position.step + 1, str(move))
            self._keep(pack(self.chooser.intent))
        context = judge.position.context(self.header.id, self.seat)
        self._say(judge.position, self._write(round, Speaker(self.seat, self._keys, context, move, claim)), now)
        return True

    def _write(self, round: Round, me: Speaker) -> Speech:
        return round.write(me)

    def _vote(self, motion: Motion | None, now: float) -> bool:
        if self.seat not in self.judge.seats or self.seat in self._agenda.leaves:
            return False
        if vote := self._voting.unanswered():
            if self._agenda.allows(vote, self._wished):
                self._say(vote.position, (Kind.VOTE, *vote.body), now)
            else:
                self._say(self.judge.position, (Kind.REFUSAL, ballot_id(vote)), now)
            return True
        if not motion or motion.voters[0] != self.seat or len(motion.outs) == len(self._agenda.held):
            return False
        if not self.judge.settled:
            self.history.settle()
        elif now < self._next_proposal:
            self._retry_at = self._next_proposal
            return False
        else:
            self._next_proposal = now + min(0.25 * 2 ** min(self._proposals, 4), 3 * HEARTBEAT)
            self._proposals += 1
            self._say(motion.position, (Kind.VOTE, pack(Ballot(len(self._voting.answered), motion.outs))), now)
        return True

    def _say(self, position: StepPosition, speech: Speech, now: float) -> None:
        """Nothing leaves before it is on the disk, so that after a crash we never sign anything else for its step."""
        message = sign(self._keys.signing, self.header.id, position, self.seat, *speech)
        self.outbox.append(Save(message.raw, sync=True))
        self.gossip.spread(message, None, now)
        self._take(message, now)

    def _keep(self, record: bytes) -> None:
        self.outbox.append(Save(record))
        if is_evidence(record):
            self._next_beat = 0  # which spreads it

    def _beat(self, now: float) -> None:
        """Our status, and again whatever a vote still depends on."""
        self._beats, self._next_beat = self._beats + 1, now + HEARTBEAT
        judge = self.judge
        status = Status(
            self._life,
            self._beats,
            tuple(judge.heard),
            self.gossip.hears(now),
            tuple(sorted(self._wished | self._agenda.held)),
            self.addresses,
            self.chooser.control is Control.PERSON,
            self.over,
            tuple(self._chat),
        )
        raw = sign(self._keys.signing, self.header.id, judge.position, self.seat, Kind.STATUS, pack(status)).raw
        self.outbox.extend(Send(seat, raw) for seat in self.peers)
        if judge.round:
            for message in (*self._agenda.leaves.values(), *self._voting.living_votes()):
                self.gossip.broadcast(message.raw, now)
            for conviction in self.history.accused:
                self.gossip.broadcast(conviction.raw, now)

    def _report(self, now: float) -> None:
        judge, moments = self.judge, self.judge.protocol.moments
        if judge is not self._table_told:
            pairs = zip(self._table_told.protocol.moments[: self._moments_told], moments, strict=False)
            kept = len(list(takewhile(lambda pair: pair[0].event == pair[1].event, pairs)))
            if kept < self._moments_told:
                self.outbox.append(Rewound(kept))
            self._table_told, self._moments_told = judge, kept
        if (coin := judge.protocol.coin) and coin != self._coin_told:
            self._coin_told = coin
            self.outbox.append(CheckWords(check_words(coin)))
        self.outbox.extend(moments[self._moments_told :])
        self._moments_told = len(moments)

        round = self._own_round()
        people = any(peer.status and peer.status.person and seat in judge.seats for seat, peer in self.peers.items())
        self.chooser.follow(round.ask if round else None, now, people=people)
        if judge.round and not self.over:
            self._report_waiting(judge.round, now)

    def _report_waiting(self, round: Round, now: float) -> None:
        judge = self.judge
        task, awaited = self._awaited(round, now)
        self._wishes.watch({*awaited, *self._wished} if task is Task.VOTE else awaited, now)
        grace = self.header.options["window"] if round.ask and len(round.ask.choices) > 1 else 0
        wished = self._wishes.current(judge.seats, automatic=isinstance(self.chooser.control, str), grace=grace)
        if wished != self._wished:
            self._wished, self._next_beat = wished, now
        peers = [peer for seat, peer in self.peers.items() if seat in judge.seats]
        wishers: dict[Seat, tuple[Seat, ...]] = dict.fromkeys(wished, (self.seat,))
        for peer in peers:
            for seat in set(peer.status.wishes if peer.status and peer.is_reachable(now) else ()) & set(judge.seats):
                wishers[seat] = (*wishers.get(seat, ()), peer.seat)
        lost = {peer.seat: peer.heard_at for peer in peers if not peer.is_reachable(now)}
        if (waiting := Waiting(task, awaited, judge.seats, lost, wishers)) != self._waiting:
            self._waiting = waiting
            self.outbox.append(waiting)

    def _awaited(self, round: Round, now: float) -> tuple[Task, tuple[Seat, ...]]:
        judge = self.judge
        if self._voting.open_votes:
            return Task.VOTE, self._voting.missing_voters()
        if motion := self._agenda.motion(self._wished, now):
            return Task.VOTE, motion.voters[:1]
        if round.ask and not any(message.kind is Kind.CLAIM for message in judge.heard.values()):
            # Those who may let the moment go are only waiting for a claim to yield to.
            due = tuple(seat for seat in judge.awaited if Priority.WAIT not in round.ask.choices[seat])
            return round.task, due or judge.awaited
        return round.task, judge.awaited

    def _own_round(self) -> Round | None:
        """The current round, if it awaits a message that we have not signed."""
        judge = self.judge
        due = self.seat in judge.awaited and judge.position.slot not in self._spoken and self._is_playing()
        return judge.round if due else None

    def _is_playing(self) -> bool:
        return bool(self.judge.round) and self.seat in self.judge.seats and self.seat not in self._agenda.leaves
