"""Who is enough to go on without a silent seat. Silence proves nothing, so it takes a majority of computers.

Any two sets of seats that pass `is_majority` have a seat in common, so both sides of a split cannot go on.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache

from engine.contract import Seat


def is_majority(
    computer_of: Sequence[int], seats: Collection[Seat], voters: Collection[Seat], bots: Collection[Seat] = ()
) -> bool:
    """`seats` were in at the epoch's start. It takes over half of their computers, or half with most of the seats."""
    return _is_majority(tuple(computer_of), tuple(seats), frozenset(voters), frozenset(bots))


def dominant_computer(computer_of: Sequence[int]) -> int | None:
    """The computer that could vote all the others out on its own, if there is one."""
    seats = range(len(computer_of))
    for computer in set(computer_of):
        own = [seat for seat in seats if computer_of[seat] == computer]
        if len(own) < len(seats) and is_majority(computer_of, seats, own):
            return computer
    return None


@lru_cache(256)  # a stalled seat asks the same few questions at every packet
def _is_majority(
    computer_of: tuple[int, ...], seats: tuple[Seat, ...], voters: frozenset[Seat], bots: frozenset[Seat]
) -> bool:
    computers = [
        {seat for seat in seats if computer_of[seat] == each} for each in {computer_of[seat] for seat in seats}
    ]
    voting = [own for own in computers if _votes(own - bots or own, voters)]
    weight = sum(len(own & voters) for own in voting)
    return 2 * len(voting) > len(computers) or (2 * len(voting) == len(computers) and 2 * weight > len(seats))


def _votes(people: set[Seat], voters: frozenset[Seat]) -> bool:
    """A computer's one vote goes where most of its people go, and the last breaks a tie. Bots count only if alone."""
    voting = len(people & voters)
    return 2 * voting > len(people) or (2 * voting == len(people) and max(people) in voters)
