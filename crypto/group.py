"""The group secp256k1, written additively. Only this module talks to libsecp256k1.

`k * P` takes the same time for every `k`, so it is safe for secrets. `public_sum` is faster, and is for public
scalars only. Arithmetic is total: zero and the identity are ordinary values here, and only decoding refuses them.
"""

import secrets
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import count
from typing import Any

from btclib_secp256k1 import ecdh, ffi, keys, lib
from btclib_secp256k1.context import ctx

from crypto.hashing import digest

ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
POINT_SIZE = 33
SCALAR_SIZE = 32
_BUCKETS_PAY_FROM = {128: 128, 256: 400}  # points in one sum, by the scalars' bits
_blank = partial(ffi.new, ffi.typeof("secp256k1_pubkey *"))


class Invalid(Exception):
    """Bytes from someone else that do not decode, or a proof that does not hold."""


class Point:
    """An element of the group, with the operators that the proofs' equations use."""

    __slots__ = ("_encoded", "_raw")

    def __init__(self, raw: Any, encoded: bytes | None = None) -> None:
        self._raw = raw  # libsecp256k1's form, which has both coordinates; None is the identity
        self._encoded = encoded

    @staticmethod
    def decode(data: bytes) -> "Point":
        raw = _blank()
        if len(data) != POINT_SIZE or not lib.secp256k1_ec_pubkey_parse(ctx, raw, data, POINT_SIZE):
            raise Invalid("not a point on the curve")
        return Point(raw, data)

    def __bytes__(self) -> bytes:
        """SEC 1, compressed. The identity is all zeros, which can be hashed but never decodes."""
        if self._encoded is None:
            self._encoded = keys.serialize(self._raw) if self else bytes(POINT_SIZE)
        return self._encoded

    def __bool__(self) -> bool:
        return self._raw is not None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Point) and bytes(self) == bytes(other)

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __repr__(self) -> str:
        return f"Point({bytes(self).hex()})"

    def __add__(self, other: "Point") -> "Point":
        return total((self, other))

    def __neg__(self) -> "Point":
        if not self:
            return self
        raw = _blank(self._raw[0])
        lib.secp256k1_ec_pubkey_negate(ctx, raw)
        return Point(raw)

    def __sub__(self, other: "Point") -> "Point":
        return self + -other

    def __rmul__(self, scalar: int) -> "Point":
        scalar %= ORDER
        if not scalar or not self:
            return IDENTITY
        if self is G:
            return Point(keys.parse(keys.pubkey_from_prvkey(scalar, False)))
        return Point(keys.parse(ecdh.shared_point(keys.serialize(self._raw, False), scalar, False)))


IDENTITY = Point(None)
G = Point(keys.parse(keys.pubkey_from_prvkey(1)))


def total(points: Iterable[Point]) -> Point:
    return Point(_add([point._raw for point in points]))


def secret_sum(scalars: Iterable[int], points: Iterable[Point]) -> Point:
    return total(scalar * point for scalar, point in zip(scalars, points, strict=True))


def public_sum(terms: Iterable[tuple[int, Point]]) -> Point:
    """Σ k·P, in time that depends on the scalars."""
    reduced = [(k, point._raw) for scalar, point in terms if (k := scalar % ORDER) and point._raw is not None]
    bits = 256 if any(k >> 128 for k, _ in reduced) else 128  # the weights of a folded proof are short
    if len(reduced) >= _BUCKETS_PAY_FROM[bits]:
        return Point(_bucket_sum(reduced, bits))
    products = []
    for k, raw in reduced:
        products.append(_blank(raw[0]))
        lib.secp256k1_ec_pubkey_tweak_mul(ctx, products[-1], k.to_bytes(SCALAR_SIZE))
    return Point(_add(products))


def _bucket_sum(terms: Sequence[tuple[int, Any]], bits: int) -> Any:
    """Pippenger's method, from long additions, which cost the library a hundredth of a multiplication a point."""
    width = min(len(terms).bit_length() - 5, 8)
    digits, mask, result = range(1 << width), (1 << width) - 1, None
    for shift in reversed(range(0, bits, width)):
        buckets: list[list[Any]] = [[] for _ in digits]
        for k, raw in terms:
            buckets[k >> shift & mask].append(raw)
        sums = [None, *map(_combine, buckets[1:])]
        for bit in reversed(range(width)):
            result = _add([result, result, *(sums[digit] for digit in digits if digit >> bit & 1)])
    return result


def _add(raws: list[Any]) -> Any:
    return _combine([raw for raw in raws if raw is not None])


def _combine(raws: list[Any]) -> Any:
    if len(raws) < 2:
        return raws[0] if raws else None
    result = _blank()
    return result if lib.secp256k1_ec_pubkey_combine(ctx, result, raws, len(raws)) else None


def hash_to_point(tag: str, index: int) -> Point:
    """A point whose logarithm nobody knows, by trial. The inputs are public, so the number of trials may be too."""
    for trial in count():
        try:
            return Point.decode(b"\x02" + digest(tag, index, trial))
        except Invalid:
            continue
    raise AssertionError


def random_scalar() -> int:
    return secrets.randbelow(ORDER - 1) + 1


def encode(*values: Point | int) -> bytes:
    """Points and scalars, end to end."""
    return b"".join(
        (value % ORDER).to_bytes(SCALAR_SIZE) if isinstance(value, int) else bytes(value) for value in values
    )


def decode(data: bytes, points: int, scalars: int = 0) -> tuple[list[Point], list[int]]:
    """Exactly so many points and then so many scalars, none of them the identity or zero."""
    middle = points * POINT_SIZE
    if len(data) != middle + scalars * SCALAR_SIZE:
        raise Invalid("the wrong length")
    numbers = [int.from_bytes(data[at : at + SCALAR_SIZE]) for at in range(middle, len(data), SCALAR_SIZE)]
    if not all(0 < number < ORDER for number in numbers):
        raise Invalid("a scalar out of range")
    return [Point.decode(data[at : at + POINT_SIZE]) for at in range(0, middle, POINT_SIZE)], numbers
