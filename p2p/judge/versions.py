"""All that differs between the versions of the protocol, apart from the header. A game keeps its version for good."""

from collections.abc import Sequence
from dataclasses import dataclass

from crypto.cards import Locked
from crypto.group import Point
from crypto.keys import CardKey, read_shares, read_shares_singly
from engine.contract import Seat
from p2p.judge.ballot import Ballot, Out, read_ballot
from p2p.judge.events import Reason
from p2p.judge.header import Header
from p2p.judge.message import Kind, Message, StepPosition
from p2p.judge.quorum import is_majority
from p2p.wire.encoding import pack, unpack


class Version2:
    """The rules of the current protocol, where they differ from version 1."""

    binds_evidence = True  # votes can be evidence, a seat that is out can be convicted, and `end` names the convicted
    always_acknowledged = True  # a seat's own message or transcript shows that all had acknowledged that position

    def __init__(self, header: Header) -> None:
        self._computer_of = [player.computer for player in header.players]
        self._bots = header.bots

    def write_shares(self, key: CardKey, context: bytes, cards: Sequence[Locked]) -> bytes:
        return key.shares(context, cards)

    def read_shares(self, context: bytes, key: Point, cards: Sequence[Locked], data: bytes) -> list[Point]:
        return read_shares(context, key, cards, data)

    def write_ballot(self, ballot: Ballot) -> bytes:
        return pack(ballot)

    def read_ballot(self, vote: Message, seats: Sequence[Seat]) -> Ballot:
        return read_ballot(vote.parts(Kind.VOTE, 1)[0], len(self._computer_of))

    def has_quorum(self, seats: Sequence[Seat], ballot: Ballot) -> bool:
        return not ballot.gives(Reason.SILENT) or is_majority(self._computer_of, seats, ballot.voters, self._bots)

    def epoch_after(self, epoch: int, ballot: Ballot) -> int:
        """The number of seats that are out, so that a message's epoch tells which ballots came before it."""
        return len(self._computer_of) - len(ballot.voters)

    def leave_position(self, latest: StepPosition, epoch_start: StepPosition) -> StepPosition:
        return latest

    def may_leave_at(self, position: StepPosition) -> bool:
        return True


@dataclass(frozen=True)
class BallotV1:
    attempt: int
    outs: tuple[Out, ...]


class Version1:
    """The rules of the first release, for its transcripts and its unfinished games."""

    binds_evidence = False  # and a ballot quotes the evidence that it rests on
    always_acknowledged = False  # the first release had no acknowledgements

    def write_shares(self, key: CardKey, context: bytes, cards: Sequence[Locked]) -> bytes:
        return b"".join(key.shares(context, [card]) for card in cards)

    def read_shares(self, context: bytes, key: Point, cards: Sequence[Locked], data: bytes) -> list[Point]:
        return read_shares_singly(context, key, cards, data)

    def write_ballot(self, ballot: Ballot) -> bytes:
        return pack(BallotV1(0, ballot.outs))

    def read_ballot(self, vote: Message, seats: Sequence[Seat]) -> Ballot:
        outs = unpack(BallotV1, *vote.parts(Kind.VOTE, 1)).outs
        return Ballot(tuple(seat for seat in seats if all(out.seat != seat for out in outs)), outs)

    def has_quorum(self, seats: Sequence[Seat], ballot: Ballot) -> bool:
        """A majority of seats, bots included. One seat that has left or been convicted is not counted."""
        discounted = any(out.reason is not Reason.SILENT for out in ballot.outs)
        return not ballot.gives(Reason.SILENT) or 2 * len(ballot.voters) > len(seats) - discounted

    def epoch_after(self, epoch: int, ballot: Ballot) -> int:
        return epoch + 1

    def leave_position(self, latest: StepPosition, epoch_start: StepPosition) -> StepPosition:
        return epoch_start

    def may_leave_at(self, position: StepPosition) -> bool:
        return position.step == 0


Version = Version1 | Version2


def version_of(header: Header) -> Version:
    return Version1() if header.version == 1 else Version2(header)
