"""A seat's card key: the proof that it knows the secret, and the shares that put its lock on a card or take it off.

The proof of knowledge is Schnorr's. Statement: X = x·G. Witness: x.

    prover      R = k·G    e = H(context, X, R)    s = k + e·x
    verifier    s·G = R + e·X
"""

from collections.abc import Sequence

from crypto import dleq, folding
from crypto.cards import Locked
from crypto.group import POINT_SIZE, G, Invalid, Point, decode, encode, public_sum, random_scalar
from crypto.hashing import digest

SHARE_SIZE = POINT_SIZE + dleq.PROOF_SIZE


class CardKey:
    def __init__(self, secret: int) -> None:
        self.secret = secret
        self.public = secret * G

    def prove(self, context: bytes) -> bytes:
        k = random_scalar()
        R = k * G
        return encode(R, k + _challenge(context, self.public, R) * self.secret)

    def shares(self, context: bytes, cards: Sequence[Locked]) -> bytes:
        """x·c1 for each card, and one proof for them all."""
        P = [card.c1 for card in cards]
        S = [self.secret * point for point in P]
        if len(cards) == 1:  # nothing to fold
            return encode(*S) + dleq.prove(self.secret, self.public, P[0], S[0], context)
        return encode(*S) + folding.prove("shares", context, self.secret, self.public, P, S)


def verify_key(context: bytes, X: Point, proof: bytes) -> None:
    [R], [s] = decode(proof, points=1, scalars=1)
    if public_sum([(s, G), (-_challenge(context, X, R), X)]) != R:
        raise Invalid("a false proof of a key")


def read_shares(context: bytes, X: Point, cards: Sequence[Locked], data: bytes) -> list[Point]:
    P, proof = [card.c1 for card in cards], data[-dleq.PROOF_SIZE :]
    S, _ = decode(data[: -dleq.PROOF_SIZE], points=len(cards))
    if len(cards) == 1:
        dleq.verify(X, P[0], S[0], proof, context)
    else:
        folding.verify("shares", context, X, P, S, proof)
    return S


def read_shares_singly(context: bytes, X: Point, cards: Sequence[Locked], data: bytes) -> list[Point]:
    """Each share with a proof of its own, as version 1 of the protocol has them."""
    if len(data) != len(cards) * SHARE_SIZE:
        raise Invalid("the wrong number of shares")
    starts = range(0, len(data), SHARE_SIZE)
    return [
        read_shares(context, X, [card], data[at : at + SHARE_SIZE])[0] for card, at in zip(cards, starts, strict=True)
    ]


def _challenge(context: bytes, X: Point, R: Point) -> int:
    return int.from_bytes(digest("key-proof", context, bytes(X), bytes(R)))
