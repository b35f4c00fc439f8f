"""Checking many equations between points at the price of one.

Each equation says that some Σ k·P is the identity. The batch multiplies each by a fresh random weight and adds them
up, so a point that occurs in many is multiplied once. If any equation is false, the sum is the identity with
probability at most 2^-128 (Bellare, Garay and Rabin's small-exponents test).
"""

import secrets
from collections.abc import Iterable

from crypto.group import Point, public_sum

Equation = Iterable[tuple[int, Point]]
WEIGHT_BITS = 128


class Batch:
    def __init__(self, equations: Iterable[Equation] = ()) -> None:
        self._points: dict[bytes, Point] = {}
        self._scalars: dict[bytes, int] = {}
        self.add(equations)

    def __len__(self) -> int:
        return len(self._points)

    def add(self, equations: Iterable[Equation]) -> None:
        for equation in equations:
            weight = secrets.randbits(WEIGHT_BITS)
            for scalar, point in equation:
                name = bytes(point)
                self._points[name] = point
                self._scalars[name] = self._scalars.get(name, 0) + weight * scalar

    def holds(self) -> bool:
        return not public_sum(zip(self._scalars.values(), self._points.values(), strict=True))
