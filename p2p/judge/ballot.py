"""A ballot proposes to go on without some seats, from one step. Every other seat must vote for it to be carried."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from crypto.hashing import digest
from engine.contract import Seat
from p2p.judge.events import Reason
from p2p.judge.message import Kind, Message
from p2p.wire.encoding import unpack


@dataclass(frozen=True)
class Out:
    seat: int
    reason: Reason
    proof: bytes  # the seat's own leave message, or the evidence against it, or nothing for silence


@dataclass(frozen=True)
class Ballot:
    attempt: int  # makes a ballot new, since one that was refused stays refused
    outs: tuple[Out, ...]

    @property
    def seats(self) -> frozenset[Seat]:
        return frozenset(out.seat for out in self.outs)

    def voters(self, seats: Sequence[Seat]) -> tuple[Seat, ...]:
        """The first of them is the one who proposes."""
        return tuple(seat for seat in seats if seat not in self.seats)


def read_ballot(vote: Message) -> Ballot:
    return unpack(Ballot, *vote.parts(Kind.VOTE, 1))


def ballot_id(vote: Message) -> bytes:
    return digest("ballot", vote.epoch, vote.step, vote.history, *vote.body)


def has_quorum(seats: int, reasons: Collection[Reason]) -> bool:
    """Silence proves nothing, so it takes a majority: two halves of a split network cannot both have one.

    One seat that has left or been convicted does not count. That is safe, and lets two of four go on when one has
    left and one has crashed. Discounting two would not be: they might have voted on the other side before leaving.
    """
    voters = seats - len(reasons)
    if Reason.SILENT not in reasons:
        return voters > 0
    return 2 * voters > seats - any(reason is not Reason.SILENT for reason in reasons)
