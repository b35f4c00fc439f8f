"""A mix, with Bayer and Groth's argument ("Efficient Zero-Knowledge Argument for Correctness of a Shuffle", 2012).

This is the shuffle argument of section 3 with one row (m = 1). Its product argument is then the single-value one of
section 5.3, and its multi-exponentiation argument (section 4) is a plain sigma protocol.

Statement: a key X, inputs C_1…C_N and outputs D_1…D_N. Witness: π and ρ with D_j = C_π(j) + (ρ_j·G, ρ_j·X).
With com(v; r) = Σ v_j·G_j + r·H, and d, δ, b0, t0 and every r and s random (but δ_1 = d_1 and δ_N = 0):

    cA = com(a; rA)    a_j = π(j)                                              → x
    cB = com(b; rB)    b_j = x^a_j                                             → y, z
    cd = com(d; rd)    v_j = y·a_j + b_j − z    p_j = v_1 ⋯ v_j
    cδ = com(−δ_j·d_(j+1); s1)
    cΔ = com(δ_(j+1) − v_(j+1)·δ_j − p_j·d_(j+1); sx)
    c0 = com(b0; r0)   E = (t0·G, t0·X) + Σ b0_j·D_j                           → e
    v' = e·v + d       p' = e·p + δ       b' = e·b + b0
    r' = e·(y·rA + rB) + rd    s' = e·sx + s1    rB' = e·rB + r0    t' = t0 − e·Σ ρ_j·b_j

The verifier checks:

    1. p'_1 = v'_1  and  p'_N = e·Π (y·i + x^i − z)
    2. com(v'; r') = e·(y·cA + cB − z·Σ G_j) + cd
    3. com(e·p'_(j+1) − p'_j·v'_(j+1); s') = e·cΔ + cδ
    4. com(b'; rB') = e·cB + c0
    5. (t'·G, t'·X) + Σ b'_j·D_j = E + e·Σ x^i·C_i

One card has no order to hide, so its proof is only that the halves of D − C have one logarithm to G and to X.
"""

import secrets
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from crypto import dleq
from crypto.batch import Equation
from crypto.cards import Locked, encode_cards, from_halves
from crypto.group import ORDER, POINT_SIZE, G, Invalid, Point, decode, encode, hash_to_point, random_scalar, secret_sum
from crypto.hashing import digest


class _Blank:
    """The prover's secrets, and the commitments that need neither the key nor the cards: half of its work."""

    def __init__(self, size: int) -> None:
        self.a: list[int] = []
        self.rho = _random(size)
        self.rho_G = [rho * G for rho in self.rho]
        if size > 1:
            self.d, self.b0 = _random(size), _random(size)
            self.delta = [self.d[0], *_random(size - 2), 0]
            self.rA, self.rd, self.s1, self.r0 = _random(4)
            self.cd = _com(self.d, self.rd)
            self.cdelta = _com([-self.delta[j] * self.d[j + 1] for j in range(size - 1)], self.s1)
            self.c0 = _com(self.b0, self.r0)

    def draw_order(self, first: Sequence[int]) -> None:
        rest = [position for position in range(len(self.rho)) if position not in first]
        secrets.SystemRandom().shuffle(rest)
        self.a = [position + 1 for position in (*first, *rest)]
        if len(self.a) > 1:
            self.cA = _com(self.a, self.rA)


_spares: dict[int, _Blank] = {}


def expect_mix(size: int) -> None:
    """Makes a blank now, before there is a key. The next mix of that size takes it away, so it is used only once."""
    if size not in _spares:
        blank = _Blank(size)
        blank.draw_order(())
        _spares[size] = blank


class Mix:
    """The prover. Making one does all the work that needs no input, so a seat can do that while it waits.

    `first` lists the positions that go on top, in order. The rest are shuffled. If they are not known yet, it is None,
    and `put_on_top` must follow.
    """

    def __init__(self, X: Point, size: int, first: Sequence[int] | None = ()) -> None:
        self._X, self._used = X, False
        spare = _spares.pop(size, None) if first == () else None
        self._blank = blank = spare or _Blank(size)
        if first is not None and not spare:
            self.put_on_top(first)
        self._masks = [Locked(rho_G, rho * X) for rho, rho_G in zip(blank.rho, blank.rho_G, strict=True)]

    def put_on_top(self, first: Sequence[int]) -> None:
        self._blank.draw_order(first)

    def apply(self, context: bytes, C: Sequence[Locked]) -> tuple[list[Locked], bytes]:
        """The outputs, and the bytes that `read_mix` reads: the outputs and then the proof."""
        if self._used:
            raise RuntimeError("a second proof with the same randomness would give the permutation away")
        self._used = True
        D = [C[i - 1] + mask for i, mask in zip(self._blank.a, self._masks, strict=True)]
        statement = _statement(context, self._X, C, D)
        if len(C) == 1:
            proof = dleq.prove(self._blank.rho[0], self._masks[0].c1, self._X, self._masks[0].c2, statement)
        else:
            proof = self._argue(statement, D)
        return D, encode_cards(D) + proof

    def _argue(self, statement: bytes, D: Sequence[Locked]) -> bytes:
        blank, N = self._blank, len(D)
        a, d, delta, b0 = blank.a, blank.d, blank.delta, blank.b0
        rB, sx, t0 = _random(3)
        challenges = _Challenges(statement)

        x = challenges.next(blank.cA)
        powers = _powers(x, N)
        b = [powers[i - 1] for i in a]
        cB = _com(b, rB)

        y, z = challenges.next(cB), challenges.next()
        v = [(y * a[j] + b[j] - z) % ORDER for j in range(N)]
        p = list(accumulate(v, _times))
        cDelta = _com([delta[j + 1] - v[j + 1] * delta[j] - p[j] * d[j + 1] for j in range(N - 1)], sx)
        E1 = t0 * G + secret_sum(b0, (card.c1 for card in D))
        E2 = t0 * self._X + secret_sum(b0, (card.c2 for card in D))

        third = (blank.cd, blank.cdelta, cDelta, blank.c0, E1, E2)
        e = challenges.next(*third)
        return encode(
            blank.cA,
            cB,
            *third,
            e * (y * blank.rA + rB) + blank.rd,
            e * sx + blank.s1,
            e * rB + blank.r0,
            t0 - e * sum(rho * b_j for rho, b_j in zip(blank.rho, b, strict=True)),
            *(e * v[j] + d[j] for j in range(N)),
            *(e * p[j] + delta[j] for j in range(N)),
            *(e * b[j] + b0[j] for j in range(N)),
        )


def read_mix(context: bytes, X: Point, C: Sequence[Locked], data: bytes) -> tuple[list[Locked], list[Equation]]:
    """The verifier. The outputs are a mix of `C` only if the equations hold, which a `Batch` must still check."""
    N = len(C)
    cut = 2 * N * POINT_SIZE
    D = from_halves(decode(data[:cut], points=2 * N)[0])
    statement = _statement(context, X, C, D)
    if N == 1:
        dleq.verify(D[0].c1 - C[0].c1, X, D[0].c2 - C[0].c2, data[cut:], statement)
        return D, []

    [cA, cB, cd, cdelta, cDelta, c0, E1, E2], [r, s, rB, t, *vectors] = decode(data[cut:], points=8, scalars=4 + 3 * N)
    v, p, b = vectors[:N], vectors[N : 2 * N], vectors[2 * N :]
    challenges = _Challenges(statement)
    x = challenges.next(cA)
    y, z = challenges.next(cB), challenges.next()
    e = challenges.next(cd, cdelta, cDelta, c0, E1, E2)

    powers = _powers(x, N)
    *_, product = accumulate((y * i + power - z for i, power in enumerate(powers, 1)), _times)
    if p[0] != v[0] or p[-1] != e * product % ORDER:
        raise Invalid("a false shuffle argument")
    weights = [-e * power for power in powers]
    return D, [
        [*_terms([v_j + e * z for v_j in v], r), (-e * y, cA), (-e, cB), (-1, cd)],
        [*_terms([e * p[j + 1] - p[j] * v[j + 1] for j in range(N - 1)], s), (-e, cDelta), (-1, cdelta)],
        [*_terms(b, rB), (-e, cB), (-1, c0)],
        [(t, G), (-1, E1), *zip(b + weights, (card.c1 for card in (*D, *C)), strict=True)],
        [(t, X), (-1, E2), *zip(b + weights, (card.c2 for card in (*D, *C)), strict=True)],
    ]


class _Challenges:
    """Fiat–Shamir: each challenge hashes the one before it, and so the statement and all that the prover has sent."""

    def __init__(self, statement: bytes) -> None:
        self._state = statement

    def next(self, *sent: Point) -> int:
        self._state = digest("shuffle-challenge", self._state, encode(*sent))
        return int.from_bytes(self._state) % ORDER


def _statement(context: bytes, X: Point, C: Sequence[Locked], D: Sequence[Locked]) -> bytes:
    return digest("shuffle", context, bytes(X), encode_cards(C), encode_cards(D))


@cache
def generator(index: int) -> Point:
    """H for 0, and G_j for j from 1."""
    return hash_to_point("generator", index)


def _terms(values: Sequence[int], r: int) -> list[tuple[int, Point]]:
    return [(scalar, generator(j)) for j, scalar in enumerate((r, *values))]


def _com(values: Sequence[int], r: int) -> Point:
    return secret_sum((r, *values), map(generator, range(len(values) + 1)))


def _powers(x: int, count: int) -> list[int]:
    return list(accumulate([x] * count, _times))


def _times(a: int, b: int) -> int:
    return a * b % ORDER


def _random(count: int) -> list[int]:
    return [random_scalar() for _ in range(count)]
