"""One proof that a whole list of points was multiplied by the same secret.

Statement: A = a·G, and Q_i = a·P_i for every i. Witness: a.

Both sides hash the statement to 128-bit weights w_i, and one BIP 374 proof shows that Σ w_i·Q_i = a·Σ w_i·P_i.
If any Q_i is wrong, that holds with probability at most 2^-128.
"""

from collections.abc import Sequence

from crypto import dleq
from crypto.batch import WEIGHT_BITS
from crypto.group import Point, encode, public_sum
from crypto.hashing import digest


def prove(tag: str, context: bytes, a: int, A: Point, P: Sequence[Point], Q: Sequence[Point]) -> bytes:
    folded = public_sum(zip(_weights(tag, context, A, P, Q), P, strict=True))
    return dleq.prove(a, A, folded, a * folded, context)


def verify(tag: str, context: bytes, A: Point, P: Sequence[Point], Q: Sequence[Point], proof: bytes) -> None:
    w = _weights(tag, context, A, P, Q)
    dleq.verify(A, public_sum(zip(w, P, strict=True)), public_sum(zip(w, Q, strict=True)), proof, context)


def _weights(tag: str, context: bytes, A: Point, P: Sequence[Point], Q: Sequence[Point]) -> list[int]:
    seed = digest(tag, context, bytes(A), encode(*P), encode(*Q))
    return [int.from_bytes(digest(f"{tag}-weight", seed, i)[: WEIGHT_BITS // 8]) for i in range(len(P))]
