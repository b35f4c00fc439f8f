"""A second prover for the shuffle argument, written from docs/proofs.md. It proves whatever it is told to."""

from itertools import accumulate

from crypto.cards import Locked, encode_cards
from crypto.group import ORDER, G, encode, hash_to_point, public_sum, random_scalar
from crypto.hashing import digest


def randoms(count):
    return [random_scalar() for _ in range(count)]


def com(values, r):
    return public_sum((value, hash_to_point("generator", j)) for j, value in enumerate((r, *values)))


def running_products(values):
    return list(accumulate(values, lambda a, b: a * b % ORDER))


class Prover:
    """Honest as it stands, and it leaves the cards in order. A forger changes `D`, or overrides a part of the witness.

    `unhashed` names a value to leave out of the challenges.
    """

    def __init__(self, context, X, C, unhashed=None):
        self.context, self.X, self.C, self.unhashed = context, X, C, unhashed
        self.rho = randoms(len(C))
        self.D = [card + Locked(rho * G, rho * X) for card, rho in zip(C, self.rho, strict=True)]

    def committed_b(self, powers):
        return powers

    def multiplied_b(self, powers):
        """The b of the product argument."""
        return self.committed_b(powers)

    def applied_b(self, powers):
        """The b that weighs the outputs."""
        return self.committed_b(powers)

    def products(self, v, wanted):
        return running_products(v)

    def data(self):
        N, D, X = len(self.C), self.D, self.X
        a, d, b0 = range(1, N + 1), randoms(N), randoms(N)
        delta = [d[0], *randoms(N - 2), 0]
        rA, rB, rd, s1, sx, r0, t0 = randoms(7)
        statement = self._hashed(context=self.context, X=bytes(X), C=encode_cards(self.C), D=encode_cards(D))
        self._state = digest("shuffle", *statement)

        cA = com(a, rA)
        x = self._challenge(cA=cA)
        powers = [pow(x, i, ORDER) for i in a]
        cB = com(self.committed_b(powers), rB)
        y, z = self._challenge(cB=cB), self._challenge()

        v = [y * i + b_i - z for i, b_i in zip(a, self.multiplied_b(powers), strict=True)]
        p = self.products(v, running_products(y * i + powers[i - 1] - z for i in a)[-1])
        b = self.applied_b(powers)
        third = {
            "cd": com(d, rd),
            "cdelta": com([-delta[j] * d[j + 1] for j in range(N - 1)], s1),
            "cDelta": com([delta[j + 1] - v[j + 1] * delta[j] - p[j] * d[j + 1] for j in range(N - 1)], sx),
            "c0": com(b0, r0),
            "E1": public_sum([(t0, G), *zip(b0, (card.c1 for card in D), strict=True)]),
            "E2": public_sum([(t0, X), *zip(b0, (card.c2 for card in D), strict=True)]),
        }
        e = self._challenge(**third)
        t = t0 - e * sum(rho * b_j for rho, b_j in zip(self.rho, b, strict=True))
        vectors = (
            e * value + mask for pair in ((v, d), (p, delta), (b, b0)) for value, mask in zip(*pair, strict=True)
        )
        return encode_cards(D) + encode(
            cA, cB, *third.values(), e * (y * rA + rB) + rd, e * sx + s1, e * rB + r0, t, *vectors
        )

    def _challenge(self, **sent):
        self._state = digest("shuffle-challenge", *self._hashed(state=self._state), encode(*self._hashed(**sent)))
        return int.from_bytes(self._state) % ORDER

    def _hashed(self, **values):
        return [value for name, value in values.items() if name != self.unhashed]
