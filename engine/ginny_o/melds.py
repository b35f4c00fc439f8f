"""Sets and runs. There are few enough to list them all, in every order that they can lie in."""

from collections.abc import Iterator
from itertools import permutations

from engine.contract import Card
from engine.ginny_o.tiles import RANK, RANKS, SUIT, SUITS, MeldKind
from engine.text import Text

SHORTEST = 3
LONGEST = 13
Faces = tuple[Card, ...]


def _sets() -> Iterator[Faces]:
    for rank in RANKS:
        for length in (3, 4):
            yield from permutations([rank + suit for suit in SUITS], length)


def _runs() -> Iterator[Faces]:
    for suit in SUITS:
        ladder = tuple(rank + suit for rank in (*RANKS, "A"))
        for length in range(SHORTEST, LONGEST + 1):
            for low in range(len(ladder) - length + 1):
                yield ladder[low : low + length]
                yield ladder[low : low + length][::-1]


MELDS: dict[Faces, MeldKind] = dict.fromkeys(_sets(), MeldKind.SET) | dict.fromkeys(_runs(), MeldKind.RUN)


def flaw(faces: Faces) -> Text:
    """The rule that three or more tiles break, when they are no meld."""
    ranks = [RANK[face] for face in faces]
    if len(set(ranks)) == 1:
        return Text("a set is three or four tiles, all of different suits")
    if len({SUIT[face] for face in faces}) > 1:
        return Text("a set is of one rank, and a run is of one suit")
    if len(faces) > LONGEST:
        return Text("a run is at most 13 tiles long")
    if any(ranks[at : at + 3] in ([13, 1, 2], [2, 1, 13]) for at in range(len(ranks))):
        return Text("no run goes round the corner from king to two")
    return Text("a run goes in rank order, with no rank missing")
