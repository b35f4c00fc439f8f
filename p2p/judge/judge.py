"""The judge. It takes signed messages in order, and says whether each is right. It has no socket, file or clock.

The live node, resume, replay and the verifier all use it, and a node's own messages get the same checks as a peer's.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from crypto.batch import Batch
from crypto.group import Invalid
from engine.contract import Seat
from p2p.judge.asking import Departures
from p2p.judge.ballot import Ballot, Out
from p2p.judge.contradictions import contradiction
from p2p.judge.departures import is_rising_choice, read_departures
from p2p.judge.events import Reason, WentOut
from p2p.judge.evidence import Cheating, Conviction, Offence, Unproven, read_evidence
from p2p.judge.formats import format_of
from p2p.judge.header import Header, Party, SeatKind
from p2p.judge.message import STEP_KINDS, Kind, Message, Position, Slot, read_message
from p2p.judge.protocol import Removal, TableProtocol
from p2p.judge.rounds import Deferred, Round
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
        self.header, self.checking, self.format = header, checking, format_of(header)
        self.convictions: dict[Party, Conviction] = {}  # the caller adds what `find_conviction` returns
        self.protocol = TableProtocol(header, secrets, self._read_quote, self.convictions)
        self.position = self.epoch_start = Position(0, 0, header.id)
        self.heard: dict[Party, Message] = {}  # the messages accepted so far in this step
        self.spoke: set[Party] = set()
        self.speakers_at: dict[Position, Sequence[Party]] = {}  # for every position so far
        self._parties_in_epoch = {0: self.parties}
        self._steps_before: dict[Slot, int] = {}
        self._read: dict[Party, Any] = {}
        self._batch = Batch()
        self._rounds = self.protocol.run()
        self.round: Round | None = None  # None when the game is over and signed
        self._open(next(self._rounds))

    @property
    def parties(self) -> tuple[Party, ...]:
        return self.protocol.parties

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.protocol.seats

    @property
    def steps(self) -> int:
        return self.protocol.steps

    @property
    def awaited(self) -> tuple[Party, ...]:
        return tuple(party for party in self.round.speakers if party not in self.heard) if self.round else ()

    @property
    def awaited_seats(self) -> tuple[Seat, ...]:
        """The awaited parties' seats. In an ask, only those that have a choice."""
        if self.round and (ask := self.round.ask):
            return tuple(seat for seat in self.header.seats_of(self.awaited) if seat in ask.choices)
        return self.protocol.seats_in(self.awaited)

    @property
    def all_checked(self) -> bool:
        return not self._batch

    def has_been_at(self, position: Position) -> bool:
        return position in self.speakers_at

    def parties_at(self, position: Position) -> tuple[Party, ...]:
        return self._parties_in_epoch[position.epoch]

    def accept(self, message: Message) -> list[Message]:
        """Takes an awaited party's message for this step. Returns the step's messages once it is complete.

        Raises `Cheating` if the message is false, and `Unproven` if it rests on evidence that has not been entered.
        """
        assert self.round and message.position == self.position and message.party in self.awaited
        # A false mix that is taken on trust costs a replay, and a convict could send any number of them.
        is_trusted = self.checking is Checking.BY_SHUFFLE and message.party not in self.convictions
        wait = self.checking is Checking.IN_BULK or (is_trusted and (self.round.more_mixes or not self.all_checked))
        self._read[message.party] = self._check(self.round, message, self._batch if wait else None)
        self.heard[message.party] = message
        self.spoke.add(message.party)
        if len(self._batch) > _BATCH_POINTS or (self.checking is Checking.BY_SHUFFLE and not self.round.more_mixes):
            self.check_deferred()
        if self.awaited:
            return []
        messages, read = [self.heard[party] for party in self.round.speakers], self._read
        self.protocol.steps += 1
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
        if self._batch:
            batch, self._batch = self._batch, Batch()
            if not batch.holds():
                raise BatchFailed

    def find_conviction(self, evidence: Sequence[Message]) -> Conviction | None:
        """What these signed messages prove, if anything. Format 1 convicts only a party that is still in."""
        if not evidence or not (self.format.binds_evidence or evidence[0].party in self.parties):
            return None
        first, offence = evidence[0], None
        if len(evidence) == 2 and first.raw < evidence[1].raw:
            offence = contradiction(self.header, first, evidence[1])
        elif len(evidence) == 1 and first.kind in STEP_KINDS and self.has_been_at(first.position):
            if first.party not in self.speakers_at[first.position]:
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
        with suppress(Malformed):
            self._read_leave(message)
            return True
        return False

    def read_ballot(self, vote: Message) -> Ballot:
        return self.format.read_ballot(vote.parts(Kind.VOTE, 1)[0], self.parties)

    def out_for(self, conviction: Conviction) -> Out:
        return Out(conviction.party, Reason.CONVICTED, b"" if self.format.binds_evidence else conviction.raw)

    def could_carry(self, ballot: Ballot) -> bool:
        """Whether its voters' votes would carry this ballot, here and now."""
        return bool(
            self.round
            and ballot.outs
            and set(ballot.voters) <= set(self.parties)
            and [out.party for out in ballot.outs] == [party for party in self.parties if party not in ballot.voters]
            and self.format.has_quorum(self.parties, ballot)
            and all(map(self._upholds, ballot.outs))
        )

    def carry_ballot(self, votes: Sequence[Message]) -> None:
        """Carries a ballot, given every voter's vote in order. Raises `Malformed` if they do not carry it."""
        ballot = self.read_ballot(votes[0])
        given = [(vote.party, vote.kind, vote.position, vote.body) for vote in votes]
        due = [(voter, Kind.VOTE, self.position, votes[0].body) for voter in ballot.voters]
        if given != due or not self.could_carry(ballot):
            raise Malformed
        self.check_deferred()
        outs = sorted((each for out in ballot.outs for each in self._events_for(out, ballot)), key=lambda out: out.seat)
        self.spoke.update(ballot.voters)
        self.epoch_start = self.position.after_ballot(self.format.epoch_after(self.position.epoch, ballot), votes[0])
        self._parties_in_epoch[self.epoch_start.epoch] = ballot.voters
        self._move_to(self.epoch_start)
        self._open(self._rounds.throw(Removal([out.party for out in ballot.outs], outs)))

    def may_abandon(self, message: Message) -> bool:
        """Whether it is a valid `abandon`: some convicted party is still in, and the signer is not convicted."""
        return bool(
            self.format.binds_evidence
            and self.round
            and (message.kind, message.body, message.position) == (Kind.ABANDON, (), self.position)
            and message.party in set(self.parties) - self.convictions.keys()
            and self.convictions.keys() & set(self.parties)
        )

    def restart_step(self) -> None:
        """Forgets the messages of a step that is not complete."""
        self.heard, self._read = {}, {}

    def _upholds(self, out: Out) -> bool:
        """Whether the reason for putting this party out is proved."""
        try:
            if out.reason is Reason.LEFT:
                leave = read_message(self.header, out.proof)
                return self.is_leave(leave) and leave.party == out.party
            return bool(self._conviction_for(out)) if out.reason is Reason.CONVICTED else not out.proof
        except Malformed:
            return False

    def _read_leave(self, message: Message) -> Departures:
        """In format 3 a leave names every seat that its party still has, and those whom it holds convicted."""
        if not (self.has_been_at(message.position) and self.format.may_leave_at(message.position)):
            raise Malformed
        if not self.format.names_seats:
            message.parts(Kind.LEAVE, 0)
            return ()
        _, convicted = message.parts(Kind.LEAVE, 2)
        departures = read_departures(self.header, message, self.parties_at(message.position))
        named = {departure.seat for departure, _ in departures}
        if not (
            named.issuperset(self.protocol.seats_in([message.party])) and is_rising_choice(convicted, self.convictions)
        ):
            raise Malformed
        return departures

    def _events_for(self, out: Out, ballot: Ballot) -> list[WentOut]:
        """What a carried ballot does to one party's seats."""
        protocol, offence = self.protocol, None
        seats = protocol.seats_in([out.party])
        if out.reason is Reason.LEFT and (departures := self._read_leave(read_message(self.header, out.proof))):
            return [protocol.note_departure(each, by, ballot.voters) for each, by in departures if each.seat in seats]
        if out.reason is Reason.CONVICTED and (conviction := self._conviction_for(out)):
            self.convictions.setdefault(out.party, conviction)
            offence = conviction.offence
        voters, players = protocol.seats_in(ballot.voters), self.header.players
        is_guest = {seat: bool(offence) and players[seat].kind is SeatKind.PHONE for seat in seats}
        return [WentOut(seat, out.reason, self.steps, voters, offence, was_lent=is_guest[seat]) for seat in seats]

    def _conviction_for(self, out: Out) -> Conviction | None:
        if self.format.binds_evidence:
            return None if out.proof else self.convictions.get(out.party)
        conviction = self.find_conviction(read_evidence(self.header, out.proof))
        return conviction if conviction and conviction.party == out.party else None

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

    def _move_to(self, position: Position) -> None:
        self.position = position
        self.restart_step()

    def _open(self, round: Round | None) -> None:
        self.round = round
        self.speakers_at[self.position] = round.speakers if round else ()
        self._steps_before[self.position.slot] = self.steps

    def _read_quote(self, raw: bytes) -> Message:
        known = (message for message in self.heard.values() if message.raw == raw)
        return next(known, None) or read_message(self.header, raw)
