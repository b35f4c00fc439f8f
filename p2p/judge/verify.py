"""Reading a transcript back through the judge, with no keys and no network."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from io import SEEK_END
from typing import BinaryIO

from engine.contract import Seat
from engine.text import Problem, Text
from p2p import limits
from p2p.judge.ballot import read_ballot
from p2p.judge.blame import Cheating, Conviction, is_evidence, read_evidence
from p2p.judge.events import Moment, WentOut
from p2p.judge.header import Charter, Games
from p2p.judge.message import Kind, Message, read_message
from p2p.judge.records import Damaged, read_records
from p2p.judge.table import Checking, Spoilt, Table
from p2p.wire import Malformed


class Verdict(StrEnum):
    """From best to worst."""

    VALID = "valid"
    UNFINISHED = "unfinished"
    CHEAT = "cheat"
    INVALID = "invalid"


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    charter: Charter | None = None
    scores: tuple[int, ...] = ()
    winners: tuple[Seat, ...] = ()
    steps: int = 0
    finished: bool = False
    awaited: tuple[Seat, ...] = ()
    outs: tuple[WentOut, ...] = ()
    convictions: tuple[Conviction, ...] = ()
    open_keys: Mapping[Seat, int] = field(default_factory=dict)
    flaw: Text | None = None  # why it is invalid
    moments: tuple[Moment, ...] = ()


def report_on(table: Table, convictions: tuple[Conviction, ...], moments: tuple[Moment, ...] = ()) -> Report:
    protocol, finished = table.protocol, table.round is None
    return Report(
        Verdict.CHEAT if convictions else Verdict.VALID if finished else Verdict.UNFINISHED,
        table.charter,
        protocol.result.scores if protocol.result else protocol.game.state.scores,
        protocol.result.winners if protocol.result and finished else (),
        table.steps,
        finished,
        table.awaited,
        tuple(table.outs),
        convictions,
        protocol.open_keys,
        moments=moments,
    )


def read_charter(file: BinaryIO, games: Games) -> Charter:
    try:
        return Charter(next(read_records(file)), games)
    except (Damaged, StopIteration):
        raise Problem("It does not start with the header of a nodealer transcript.") from None


def verify(
    file: BinaryIO,
    games: Games,
    secrets: Mapping[Seat, int] | None = None,
    progress: Callable[[int], object] = lambda bytes_read: None,
) -> Report:
    """With `secrets`, even none, the report keeps every moment of the game. Without, memory stays flat."""
    if file.seek(0, SEEK_END) > limits.TRANSCRIPT_BYTES:
        flaw = Text("It is larger than {limit} MiB.", limit=limits.TRANSCRIPT_BYTES // limits.MIB)
        return Report(Verdict.INVALID, flaw=flaw)
    try:
        return _Reader(file, games, secrets, progress).read(Checking.IN_BULK)
    except Spoilt:
        return _Reader(file, games, secrets, progress).read(Checking.AT_ONCE)


@dataclass
class _Reader:
    file: BinaryIO
    games: Games
    secrets: Mapping[Seat, int] | None
    progress: Callable[[int], object]
    convictions: dict[Seat, Conviction] = field(default_factory=dict)
    votes: list[Message] = field(default_factory=list)

    def read(self, checking: Checking) -> Report:
        self.file.seek(0)
        try:
            charter = read_charter(self.file, self.games)
        except Problem as problem:
            return Report(Verdict.INVALID, flaw=problem.text)
        table = Table(charter, self.secrets or {}, checking)
        self.number, self.offset = 1, self.file.tell()
        try:
            for record in self._records():
                self._take(table, record)
                if self.secrets is None:
                    table.protocol.moments.clear()
            if not table.round and self.file.tell() > self.offset:
                raise Damaged
        except (Damaged, Malformed):
            table.settle()  # a record only seems out of place if a false mix before it was taken on trust
            flaw = Text(
                "Record {number}, at byte {offset}, is damaged, forged or out of place.",
                number=self.number,
                offset=self.offset,
            )
            return Report(Verdict.INVALID, charter, steps=table.steps, flaw=flaw)
        table.settle()
        return report_on(table, tuple(self.convictions.values()), tuple(table.protocol.moments))

    def _records(self) -> Iterator[bytes]:
        for record in read_records(self.file):
            yield record
            self.number, self.offset = self.number + 1, self.file.tell()
            self.progress(self.offset)

    def _take(self, table: Table, record: bytes) -> None:
        if is_evidence(record):
            return self._convict(table, read_evidence(table.charter, record))
        message = read_message(table.charter, record)
        if message.kind is Kind.VOTE or self.votes:
            return self._count(table, message)
        if message.position != table.position or (message.seat,) != table.awaited[:1]:
            if message.seat in table.heard:
                return self._convict(table, tuple(sorted((message, table.heard[message.seat]), key=lambda m: m.raw)))
            return self._convict(table, (message,))
        try:
            table.accept(message)
        except Cheating:
            self._convict(table, (message,))
        return None

    def _count(self, table: Table, vote: Message) -> None:
        voters = read_ballot(vote).voters(table.seats)
        self.votes.append(vote)
        if (
            table.heard
            or not table.round
            or vote.position != table.position
            or tuple(v.seat for v in self.votes) != voters[: len(self.votes)]
        ):
            raise Malformed
        if len(self.votes) == len(voters):
            for conviction in table.remove(self.votes):
                self.convictions.setdefault(conviction.seat, conviction)
            self.votes = []

    def _convict(self, table: Table, evidence: tuple[Message, ...]) -> None:
        conviction = table.convict(evidence)
        if not conviction or conviction.seat in self.convictions:
            raise Malformed
        self.convictions[conviction.seat] = conviction
