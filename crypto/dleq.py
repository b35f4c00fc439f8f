"""Chaum and Pedersen's proof that two points have the same logarithm, exactly as BIP 374 (0.2.0) specifies it.

Statement: A = a·G and C = a·B. Witness: a.

    prover      R1 = k·G    R2 = k·B    e = H(A, B, C, G, R1, R2, m)    s = k + e·a
    verifier    R1 = s·G − e·A    R2 = s·B − e·C    e = H(A, B, C, G, R1, R2, m)
"""

import secrets
from hashlib import sha256

from crypto.group import ORDER, SCALAR_SIZE, G, Invalid, Point, encode, public_sum

PROOF_SIZE = 2 * SCALAR_SIZE


def prove(a: int, A: Point, B: Point, C: Point, message: bytes, G: Point = G, r: bytes | None = None) -> bytes:
    """`G` and `r` are arguments for the sake of the BIP's test vectors."""
    if not (0 < a < ORDER and B):
        raise Invalid("a zero key or the identity")
    mask = _tagged("aux", secrets.token_bytes(32) if r is None else r)
    k = _tagged("nonce", (a ^ mask).to_bytes(SCALAR_SIZE) + encode(A, C) + message) % ORDER
    e = _tagged("challenge", encode(A, B, C, G, k * G, k * B) + message)
    return e.to_bytes(SCALAR_SIZE) + encode(k + e * a)


def verify(A: Point, B: Point, C: Point, proof: bytes, message: bytes, G: Point = G) -> None:
    e, s = int.from_bytes(proof[:SCALAR_SIZE]), int.from_bytes(proof[SCALAR_SIZE:])
    if len(proof) != PROOF_SIZE or s >= ORDER:
        raise Invalid("a malformed proof")
    R1 = s * G + public_sum([(-e, A)])  # the generator has tables, which beat the general method
    R2 = public_sum([(s, B), (-e, C)])
    if not all((A, B, C, G, R1, R2)):
        raise Invalid("the identity in a proof")
    if e != _tagged("challenge", encode(A, B, C, G, R1, R2) + message):
        raise Invalid("a false proof of equal logarithms")


def _tagged(name: str, data: bytes) -> int:
    tag = sha256(f"BIP0374/{name}".encode()).digest()
    return int.from_bytes(sha256(tag + tag + data).digest())
