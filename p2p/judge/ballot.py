"""A ballot proposes to go on without some seats, from one position. Every seat that stays must vote for it."""

from dataclasses import dataclass
from functools import lru_cache

from p2p.judge.events import Reason
from p2p.wire.encoding import Malformed, unpack


@dataclass(frozen=True)
class Out:
    """A seat that a ballot removes, and why."""

    seat: int
    reason: Reason
    proof: bytes = b""  # a leaver's own `leave` message; in version 1, also the evidence against a cheat


@dataclass(frozen=True)
class Ballot:
    voters: tuple[int, ...]  # the seats that stay
    outs: tuple[Out, ...]

    def gives(self, reason: Reason) -> bool:
        """Whether it removes any seat for this reason."""
        return any(out.reason is reason for out in self.outs)


@lru_cache(64)
def read_ballot(data: bytes, players: int) -> Ballot:
    ballot = unpack(Ballot, data)
    if not ballot.voters or list(ballot.voters) != [seat for seat in range(players) if seat in ballot.voters]:
        raise Malformed
    return ballot
