"""The judge. It takes signed messages in order, and says whether each is right. It has no socket, file or clock.

The live node, resume, replay and the verifier all use it, and a node's own messages get the same checks as a peer's.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any

from crypto.batch import Batch
from crypto.group import Invalid
from crypto.hashing import digest
from engine.contract import Seat
from p2p.judge.ballot import Out, has_quorum, read_ballot
from p2p.judge.blame import Cheating, Conviction, Offence, read_evidence
from p2p.judge.events import Reason, WentOut
from p2p.judge.header import Header
from p2p.judge.message import ASIDES, Kind, Message, StepPosition, read_message
from p2p.judge.protocol import Protocol, Removal
from p2p.judge.rounds import Deferred, Round
from p2p.wire.encoding import Malformed

_BATCH_POINTS = 6000  # larger batches are hardly cheaper, and memory must stay flat


class Checking(Enum):
    """When a mix's equations are checked. The longer they wait, the more share one batch."""

    AT_ONCE = auto()
    BY_SHUFFLE = auto()  # with the shuffle's last mix; no key is used before that
    IN_BULK = auto()  # for reading a transcript, where nothing depends on the answer


class BatchFailed(Exception):
    """Some mix that this table took on trust is false. A new table that checks at once will find which."""


class Judge:
    def __init__(self, header: Header, secrets: Mapping[Seat, int], checking: Checking) -> None:
        self.header, self.checking = header, checking
        self.protocol = Protocol(header, secrets, self._read_quote)
        self.position = StepPosition(0, 0, header.id)
        self.heard: dict[Seat, Message] = {}  # in this step
        self.outs: list[WentOut] = []
        self.steps = 0  # complete, in all epochs
        self.epoch_starts = [self.position]
        self._steps_before = [0]  # for each epoch
        self._speakers: dict[StepPosition, Sequence[Seat]] = {}
        self._read: dict[Seat, Any] = {}
        self._batch = Batch()
        self._rounds = self.protocol.run()
        self.round: Round | None = None  # None when the game is over and signed
        self._open(next(self._rounds))

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.protocol.seats

    @property
    def awaited(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.round.speakers if seat not in self.heard) if self.round else ()

    @property
    def settled(self) -> bool:
        return not self._batch

    def has_been_at(self, position: StepPosition) -> bool:
        return position in self._speakers

    def accept(self, message: Message) -> list[Message]:
        """Take an awaited seat's message for this step. Returns the step's messages once it is complete."""
        assert self.round and message.position == self.position and message.seat in self.awaited
        wait = self.checking is Checking.IN_BULK or (
            self.checking is Checking.BY_SHUFFLE and (self.round.more_mixes or not self.settled)
        )
        self._read[message.seat] = self._check(self.round, message, self._batch if wait else None)
        self.heard[message.seat] = message
        if len(self._batch) > _BATCH_POINTS or (self.checking is Checking.BY_SHUFFLE and not self.round.more_mixes):
            self.settle()
        if self.awaited:
            return []
        messages, read = [self.heard[seat] for seat in self.round.speakers], self._read
        self.steps += 1
        self._move_to(self.position.epoch, self.position.step + 1, [message.raw for message in messages])
        try:
            self._open(self._rounds.send(read))
        except StopIteration:
            self._open(None)
        except Exception:
            self.settle()  # a false mix, taken on trust, can lead the dealer or the game anywhere
            raise
        return messages

    def settle(self) -> None:
        batch, self._batch = self._batch, Batch()
        if not batch.holds():
            raise BatchFailed

    def convict(self, evidence: Sequence[Message]) -> Conviction | None:
        """What these signed messages prove against a seat that is still at the table, if anything."""
        if not evidence or any(message.kind in ASIDES for message in evidence) or evidence[0].seat not in self.seats:
            return None
        first, offence = evidence[0], None
        if len(evidence) == 2:
            second = evidence[1]
            if (first.seat, first.position.slot) == (second.seat, second.position.slot) and first.raw < second.raw:
                offence = Offence.DOUBLE_SIGNATURE
        elif len(evidence) == 1 and self.has_been_at(first.position):
            if first.seat not in self._speakers[first.position]:
                offence = Offence.OUT_OF_TURN
            elif self.round and first.position == self.position:
                self.settle()
                try:
                    self._check(self.round, first, None)
                except Cheating as cheating:
                    offence = cheating.offence
        if offence is None:
            return None
        before = self._steps_before[min(first.epoch, self.position.epoch)]
        return Conviction(offence, tuple(evidence), before + first.step)

    def judge_ballot(self, vote: Message) -> list[Conviction]:
        """Raises `Malformed` unless the ballot may be carried. Returns the convictions that it proves."""
        outs = read_ballot(vote).outs
        if (
            not outs
            or [out.seat for out in outs] != [seat for seat in self.seats if seat in {out.seat for out in outs}]
            or not has_quorum(len(self.seats), [out.reason for out in outs])
        ):
            raise Malformed
        return [conviction for out in outs if (conviction := self._judge_out(out))]

    def is_leave(self, message: Message) -> bool:
        """A leave names the start of its epoch, so that it counts only in the history that its seat was in."""
        return message.kind is Kind.LEAVE and not message.body and message.position in self.epoch_starts

    def remove(self, votes: Sequence[Message]) -> list[Conviction]:
        """Carry a ballot, given every voter's vote in seat order. Raises `Malformed` if they do not."""
        ballot = read_ballot(votes[0])
        voters = ballot.voters(self.seats)
        if not self.round or [(vote.seat, vote.kind, vote.position, vote.body) for vote in votes] != [
            (voter, Kind.VOTE, self.position, votes[0].body) for voter in voters
        ]:
            raise Malformed
        convictions = self.judge_ballot(votes[0])
        self.settle()
        offences = {conviction.seat: conviction.offence for conviction in convictions}
        outs = [WentOut(out.seat, out.reason, self.steps, voters, offences.get(out.seat)) for out in ballot.outs]
        self.outs += outs
        # The ballot alone, since a voter could sign it twice and so split the history without an offence.
        self._move_to(self.position.epoch + 1, 0, votes[0].body)
        self.epoch_starts.append(self.position)
        self._steps_before.append(self.steps)
        self._open(self._rounds.throw(Removal(outs)))
        return convictions

    def _judge_out(self, out: Out) -> Conviction | None:
        if out.reason is Reason.CONVICTED:
            conviction = self.convict(read_evidence(self.header, out.proof))
            if conviction and conviction.seat == out.seat:
                return conviction
        elif out.reason is Reason.LEFT:
            leave = read_message(self.header, out.proof)
            if self.is_leave(leave) and leave.seat == out.seat:
                return None
        elif not out.proof:
            return None
        raise Malformed

    def _check(self, round: Round, message: Message, batch: Batch | None) -> Any:
        try:
            read = round.read(message)
        except Malformed:
            raise Cheating(Offence.MALFORMED) from None
        except Invalid:
            raise Cheating(round.offence) from None
        if not isinstance(read, Deferred):
            return read
        if batch is not None:
            batch.add(read.equations)
        elif not Batch(read.equations).holds():
            raise Cheating(round.offence)
        return read.value

    def _move_to(self, epoch: int, step: int, parts: Sequence[bytes]) -> None:
        history = digest("history", self.position.history, *parts)
        self.position, self.heard, self._read = StepPosition(epoch, step, history), {}, {}

    def _open(self, round: Round | None) -> None:
        self.round = round
        self._speakers[self.position] = round.speakers if round else ()

    def _read_quote(self, raw: bytes) -> Message:
        known = (message for message in self.heard.values() if message.raw == raw)
        return next(known, None) or read_message(self.header, raw)
