"""A seat's card key: the proof that it knows the secret, and the shares that put its lock on a card or take it off.

The proof of knowledge is Schnorr's. Statement: X = x·G. Witness: x.

    prover      R = k·G    e = H(context, X, R)    s = k + e·x
    verifier    s·G = R + e·X
"""

from collections.abc import Sequence

from crypto import dleq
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
        """x·c1 for each card, each with its proof."""
        parts = []
        for card in cards:
            share = self.secret * card.c1
            parts += [bytes(share), dleq.prove(self.secret, self.public, card.c1, share, context)]
        return b"".join(parts)


def verify_key(context: bytes, X: Point, proof: bytes) -> None:
    [R], [s] = decode(proof, points=1, scalars=1)
    if public_sum([(s, G), (-_challenge(context, X, R), X)]) != R:
        raise Invalid("a false proof of a key")


def read_shares(context: bytes, X: Point, cards: Sequence[Locked], data: bytes) -> list[Point]:
    if len(data) != len(cards) * SHARE_SIZE:
        raise Invalid("the wrong number of shares")
    shares = []
    for card, at in zip(cards, range(0, len(data), SHARE_SIZE), strict=True):
        shares.append(Point.decode(data[at : at + POINT_SIZE]))
        dleq.verify(X, card.c1, shares[-1], data[at + POINT_SIZE : at + SHARE_SIZE], context)
    return shares


def _challenge(context: bytes, X: Point, R: Point) -> int:
    return int.from_bytes(digest("key-proof", context, bytes(X), bytes(R)))
