"""Multiplying a list of locked cards by one secret scalar, so that they decrypt to tags: equal for equal cards, and
telling nothing else (Jakobsson and Juels's plaintext equality test, done for a whole list).

Statement: A = b·G, and Q_i = b·P_i for every half P_i of every card. Witness: b. The proof is in `folding`.
"""

from collections.abc import Sequence

from crypto import dleq, folding
from crypto.cards import Locked, from_halves, halves
from crypto.group import G, decode, encode, random_scalar


def blind(context: bytes, cards: Sequence[Locked]) -> bytes:
    b = random_scalar()
    A, P = b * G, halves(cards)
    Q = [b * point for point in P]
    return encode(A, *Q) + folding.prove("blinding", context, b, A, P, Q)


def read_blinded(context: bytes, cards: Sequence[Locked], data: bytes) -> list[Locked]:
    [A, *Q], _ = decode(data[: -dleq.PROOF_SIZE], points=1 + 2 * len(cards))
    folding.verify("blinding", context, A, halves(cards), Q, data[-dleq.PROOF_SIZE :])
    return from_halves(Q)
