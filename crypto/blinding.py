"""Multiplying a list of locked cards by one secret scalar, so that they decrypt to tags: equal for equal cards, and
telling nothing else (Jakobsson and Juels's plaintext equality test, done for a whole list).

Statement: A = b·G, and Q_i = b·P_i for every half P_i of every card. Witness: b.

Both sides hash the statement to 128-bit weights w_i, and one BIP 374 proof shows that Σ w_i·Q_i = b·Σ w_i·P_i.
If any Q_i is wrong, that holds with probability at most 2^-128.
"""

from collections.abc import Sequence

from crypto import dleq
from crypto.batch import WEIGHT_BITS
from crypto.cards import Locked, from_halves, halves
from crypto.group import G, Point, decode, encode, public_sum, random_scalar
from crypto.hashing import digest


def blind(context: bytes, cards: Sequence[Locked]) -> bytes:
    b = random_scalar()
    A, P = b * G, halves(cards)
    Q = [b * point for point in P]
    return encode(A, *Q) + dleq.prove(b, A, *_fold(context, A, P, Q), context)


def read_blinded(context: bytes, cards: Sequence[Locked], data: bytes) -> list[Locked]:
    [A, *Q], _ = decode(data[: -dleq.PROOF_SIZE], points=1 + 2 * len(cards))
    dleq.verify(A, *_fold(context, A, halves(cards), Q), data[-dleq.PROOF_SIZE :], context)
    return from_halves(Q)


def _fold(context: bytes, A: Point, P: Sequence[Point], Q: Sequence[Point]) -> tuple[Point, Point]:
    seed = digest("blinding", context, bytes(A), encode(*P), encode(*Q))
    weights = [int.from_bytes(digest("blinding-weight", seed, i)[: WEIGHT_BITS // 8]) for i in range(len(P))]
    return public_sum(zip(weights, P, strict=True)), public_sum(zip(weights, Q, strict=True))
