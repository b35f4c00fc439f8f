"""Reading a transcript back through the judge, with no keys and no network."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from io import SEEK_END
from typing import BinaryIO

from engine.contract import Seat
from engine.text import Problem, Text
from p2p.judge.ballot import read_ballot
from p2p.judge.blame import Cheating, Conviction, is_evidence, read_evidence
from p2p.judge.events import Moment, WentOut
from p2p.judge.header import Games, Header
from p2p.judge.judge import BatchFailed, Checking, Judge
from p2p.judge.message import Kind, Message, read_message
from p2p.judge.records import Damaged, read_records
from p2p.wire import limits
from p2p.wire.encoding import Malformed


class Verdict(StrEnum):
    """From best to worst."""

    VALID = "valid"
    UNFINISHED = "unfinished"
    CHEAT = "cheat"
    INVALID = "invalid"


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    header: Header | None = None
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
    on_the_word_of: tuple[Seat, ...] = ()  # voted a silent seat out before the game was over
    abandoned: bool = False  # a cheat made agreement impossible, so the scores as they stood decide
    check_words: str = ""
    spoke: tuple[Seat, ...] = ()  # signed something here; another seat's entry may be copied from an older table


def report_on(judge: Judge, convictions: tuple[Conviction, ...], moments: tuple[Moment, ...] = ()) -> Report:
    protocol, finished = judge.protocol, judge.round is None
    return Report(
        Verdict.CHEAT if convictions else Verdict.VALID if finished else Verdict.UNFINISHED,
        judge.header,
        protocol.result.scores if protocol.result else protocol.game.state.scores,
        protocol.result.winners if protocol.result and finished else (),
        judge.steps,
        finished,
        judge.awaited,
        tuple(judge.outs),
        convictions,
        protocol.open_keys,
        moments=moments,
    )


def read_header(file: BinaryIO, games: Games) -> Header:
    try:
        return Header(next(read_records(file)), games)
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
    except BatchFailed:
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
            header = read_header(self.file, self.games)
        except Problem as problem:
            return Report(Verdict.INVALID, flaw=problem.text)
        judge = Judge(header, self.secrets or {}, checking)
        self.number, self.offset = 1, self.file.tell()
        try:
            for record in self._records():
                self._take(judge, record)
                if self.secrets is None:
                    judge.protocol.moments.clear()
            if not judge.round and self.file.tell() > self.offset:
                raise Damaged
        except (Damaged, Malformed):
            judge.settle()  # a record only seems out of place if a false mix before it was taken on trust
            flaw = Text(
                "Record {number}, at byte {offset}, is damaged, forged or out of place.",
                number=self.number,
                offset=self.offset,
            )
            return Report(Verdict.INVALID, header, steps=judge.steps, flaw=flaw)
        judge.settle()
        return report_on(judge, tuple(self.convictions.values()), tuple(judge.protocol.moments))

    def _records(self) -> Iterator[bytes]:
        for record in read_records(self.file):
            yield record
            self.number, self.offset = self.number + 1, self.file.tell()
            self.progress(self.offset)

    def _take(self, judge: Judge, record: bytes) -> None:
        if is_evidence(record):
            return self._convict(judge, read_evidence(judge.header, record))
        message = read_message(judge.header, record)
        if message.kind is Kind.VOTE or self.votes:
            return self._count(judge, message)
        if message.position != judge.position or (message.seat,) != judge.awaited[:1]:
            if message.seat in judge.heard:
                return self._convict(judge, tuple(sorted((message, judge.heard[message.seat]), key=lambda m: m.raw)))
            return self._convict(judge, (message,))
        try:
            judge.accept(message)
        except Cheating:
            self._convict(judge, (message,))
        return None

    def _count(self, judge: Judge, vote: Message) -> None:
        voters = read_ballot(vote).voters(judge.seats)
        self.votes.append(vote)
        if (
            judge.heard
            or not judge.round
            or vote.position != judge.position
            or tuple(v.seat for v in self.votes) != voters[: len(self.votes)]
        ):
            raise Malformed
        if len(self.votes) == len(voters):
            for conviction in judge.remove(self.votes):
                self.convictions.setdefault(conviction.seat, conviction)
            self.votes = []

    def _convict(self, judge: Judge, evidence: tuple[Message, ...]) -> None:
        conviction = judge.convict(evidence)
        if not conviction or conviction.seat in self.convictions:
            raise Malformed
        self.convictions[conviction.seat] = conviction
