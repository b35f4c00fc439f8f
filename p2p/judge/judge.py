"""The judge. It takes signed messages in order, and says whether each is right. It has no socket, file or clock.

The live node, resume, replay and the verifier all use it, and a node's own messages get the same checks as a peer's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from crypto.batch import Batch
from crypto.group import Invalid
from engine.contract import Seat
from p2p.judge.ballot import Ballot, Out
from p2p.judge.contradictions import contradiction
from p2p.judge.events import Reason, WentOut
from p2p.judge.evidence import Cheating, Conviction, Offence, Unproven, read_evidence
from p2p.judge.header import Header
from p2p.judge.message import STEP_KINDS, Kind, Message, Slot, StepPosition, read_message
from p2p.judge.protocol import Removal, TableProtocol
from p2p.judge.rounds import Deferred, Round
from p2p.judge.versions import version_of
from p2p.wire.encoding import Malformed

_BATCH_POINTS = 6000  # larger batches are hardly cheaper, and memory must stay flat


class Checking(Enum):
    """When a mix's equations are checked. The longer they wait, the more share one batch."""

    AT_ONCE = auto()
    BY_SHUFFLE = auto()  # with the shuffle's last mix; no key is used before that
    IN_BULK = auto()  # for reading a transcript, where nothing depends on the answer


class BatchFailed(Exception):
    """Some mix whose check was deferred is false. A new judge that checks at once will find which."""


class Judge:
    """Checks one chain of steps and ballots, forwards only. `round` says who must speak next, and what.

    `accept` takes a step's messages, and `carry_ballot` a ballot's votes. `secrets` are the card keys that are known
    here, with which it also reads those seats' cards.
    """

    def __init__(self, header: Header, secrets: Mapping[Seat, int], checking: Checking) -> None:
        self.header, self.checking, self.version = header, checking, version_of(header)
        self.convictions: dict[Seat, Conviction] = {}  # the caller adds what `find_conviction` returns
        self.protocol = TableProtocol(header, secrets, self._read_quote, self.convictions)
        self.position = self.epoch_start = StepPosition(0, 0, header.id)
        self.heard: dict[Seat, Message] = {}  # the messages accepted so far in this step
        self.outs: list[WentOut] = []
        self.on_the_word_of: set[Seat] = set()  # who dropped a silent seat or abandoned: claims with no proof
        self.spoke: set[Seat] = set()
        self.steps = 0  # complete, in all epochs
        self.speakers_at: dict[StepPosition, Sequence[Seat]] = {}  # for every position so far
        self._steps_before: dict[Slot, int] = {}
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
    def all_checked(self) -> bool:
        return not self._batch

    def has_been_at(self, position: StepPosition) -> bool:
        return position in self.speakers_at

    def accept(self, message: Message) -> list[Message]:
        """Take an awaited seat's message for this step. Returns the step's messages once it is complete.

        Raises `Cheating` if the message is false, and `Unproven` if it rests on evidence that has not been entered.
        """
        assert self.round and message.position == self.position and message.seat in self.awaited
        wait = self.checking is Checking.IN_BULK or (
            self.checking is Checking.BY_SHUFFLE and (self.round.more_mixes or not self.all_checked)
        )
        self._read[message.seat] = self._check(self.round, message, self._batch if wait else None)
        self.heard[message.seat] = message
        self.spoke.add(message.seat)
        if len(self._batch) > _BATCH_POINTS or (self.checking is Checking.BY_SHUFFLE and not self.round.more_mixes):
            self.check_deferred()
        if self.awaited:
            return []
        messages, read = [self.heard[seat] for seat in self.round.speakers], self._read
        self.steps += 1
        self._move_to(self.position.after_step(messages))
        try:
            self._open(self._rounds.send(read))
        except StopIteration:
            self._open(None)
        except Exception:
            self.check_deferred()  # a false mix, taken on trust, can lead the dealer or the game anywhere
            raise
        return messages

    def check_deferred(self) -> None:
        """Checks the equations that were put off, as one batch. Raises `BatchFailed` if any is false."""
        batch, self._batch = self._batch, Batch()
        if not batch.holds():
            raise BatchFailed

    def find_conviction(self, evidence: Sequence[Message]) -> Conviction | None:
        """What these signed messages prove, if anything. Version 1 convicts only a seat that is still in."""
        if not evidence or not (self.version.binds_evidence or evidence[0].seat in self.seats):
            return None
        first, offence = evidence[0], None
        if len(evidence) == 2 and first.raw < evidence[1].raw:
            offence = contradiction(self.header, first, evidence[1])
        elif len(evidence) == 1 and first.kind in STEP_KINDS and self.has_been_at(first.position):
            if first.seat not in self.speakers_at[first.position]:
                offence = Offence.OUT_OF_TURN
            elif self.round and first.position == self.position:
                self.check_deferred()
                try:
                    self._check(self.round, first, None)
                except Cheating as cheating:
                    offence = cheating.offence
                except Unproven:
                    pass
        return Conviction(offence, tuple(evidence)) if offence else None

    def numbered(self, conviction: Conviction) -> Conviction:
        """The conviction with its step number. A step that was signed for but never came counts as the last."""
        slot = min(message.position.slot for message in conviction.evidence)
        return replace(conviction, step=self._steps_before.get(slot, self.steps))

    def is_leave(self, message: Message) -> bool:
        """Whether it is a valid leave. It counts only once the chain has reached the position that it names."""
        reached = self.has_been_at(message.position) and self.version.may_leave_at(message.position)
        return message.kind is Kind.LEAVE and not message.body and reached

    def read_ballot(self, vote: Message) -> Ballot:
        return self.version.read_ballot(vote, self.seats)

    def out_for(self, conviction: Conviction) -> Out:
        return Out(conviction.seat, Reason.CONVICTED, b"" if self.version.binds_evidence else conviction.raw)

    def upholds(self, out: Out) -> bool:
        """Whether the reason for putting this seat out is proved, here and now."""
        try:
            if out.reason is Reason.LEFT:
                leave = read_message(self.header, out.proof)
                return self.is_leave(leave) and leave.seat == out.seat
            return bool(self._conviction_for(out)) if out.reason is Reason.CONVICTED else not out.proof
        except Malformed:
            return False

    def carry_ballot(self, votes: Sequence[Message]) -> None:
        """Carry a ballot, given every voter's vote in seat order. Raises `Malformed` if they do not carry it."""
        ballot = self.read_ballot(votes[0])
        if (
            not (self.round and ballot.outs)
            or [(vote.seat, vote.kind, vote.position, vote.body) for vote in votes]
            != [(voter, Kind.VOTE, self.position, votes[0].body) for voter in ballot.voters]
            or not set(ballot.voters) <= set(self.seats)
            or [out.seat for out in ballot.outs] != [seat for seat in self.seats if seat not in ballot.voters]
            or not self.version.has_quorum(self.seats, ballot)
            or not all(map(self.upholds, ballot.outs))
        ):
            raise Malformed
        self.check_deferred()
        outs = []
        for out in ballot.outs:
            conviction = self._conviction_for(out) if out.reason is Reason.CONVICTED else None
            if conviction:
                self.convictions.setdefault(out.seat, conviction)
            offence = conviction.offence if conviction else None
            outs.append(WentOut(out.seat, out.reason, self.steps, ballot.voters, offence))
        self.outs += outs
        self.spoke.update(ballot.voters)
        if ballot.gives(Reason.SILENT) and not self.protocol.result:
            self.on_the_word_of.update(ballot.voters)
        self.epoch_start = self.position.after_ballot(self.version.epoch_after(self.position.epoch, ballot), votes[0])
        self._move_to(self.epoch_start)
        self._open(self._rounds.throw(Removal(outs)))

    def may_abandon(self, message: Message) -> bool:
        """Whether it is a valid `abandon`: some convicted seat is still in, and the signer is not convicted."""
        return bool(
            self.version.binds_evidence
            and self.round
            and (message.kind, message.body, message.position) == (Kind.ABANDON, (), self.position)
            and message.seat in set(self.seats) - self.convictions.keys()
            and self.convictions.keys() & set(self.seats)
        )

    def restart_step(self) -> None:
        """Forget the messages of a step that is not complete."""
        self.heard, self._read = {}, {}

    def _conviction_for(self, out: Out) -> Conviction | None:
        if self.version.binds_evidence:
            return None if out.proof else self.convictions.get(out.seat)
        conviction = self.find_conviction(read_evidence(self.header, out.proof))
        return conviction if conviction and conviction.seat == out.seat else None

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

    def _move_to(self, position: StepPosition) -> None:
        self.position = position
        self.restart_step()

    def _open(self, round: Round | None) -> None:
        self.round = round
        self.speakers_at[self.position] = round.speakers if round else ()
        self._steps_before[self.position.slot] = self.steps

    def _read_quote(self, raw: bytes) -> Message:
        known = (message for message in self.heard.values() if message.raw == raw)
        return next(known, None) or read_message(self.header, raw)
