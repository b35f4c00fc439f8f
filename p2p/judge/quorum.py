"""Who is enough to go on without a silent seat. Silence proves nothing, so it takes a majority of computers.

Any two sets of seats that pass `is_majority` have a seat in common, so both sides of a split cannot go on.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache

from engine.contract import Seat


def is_majority(computer_of: Sequence[int], seats: Collection[Seat], voters: Collection[Seat]) -> bool:
    """`seats` were in at the epoch's start. It takes over half of their computers, or half with most of the seats."""
    return _is_majority(tuple(computer_of), tuple(seats), frozenset(voters))


def dominant_computer(computer_of: Sequence[int]) -> int | None:
    """The computer that could vote all the others out on its own, if there is one."""
    seats = range(len(computer_of))
    for computer in set(computer_of):
        own = [seat for seat in seats if computer_of[seat] == computer]
        if len(own) < len(seats) and is_majority(computer_of, seats, own):
            return computer
    return None


@lru_cache(256)  # a stalled seat asks the same few questions at every packet
def _is_majority(computer_of: tuple[int, ...], seats: tuple[Seat, ...], voters: frozenset[Seat]) -> bool:
    computers = {computer_of[seat] for seat in seats}
    votes = sum(_votes([seat for seat in seats if computer_of[seat] == computer], voters) for computer in computers)
    return 2 * votes > len(computers) or (2 * votes == len(computers) and 2 * len(voters) > len(seats))


def _votes(own: Sequence[Seat], voters: Collection[Seat]) -> bool:
    """A computer's one vote goes where most of its seats go, and its last seat breaks a tie."""
    voting = sum(seat in voters for seat in own)
    return 2 * voting > len(own) or (2 * voting == len(own) and max(own) in voters)
