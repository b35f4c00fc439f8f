"""M, the time of one point multiplication. It is timed again beside every row, since a computer's speed wanders."""

from dataclasses import dataclass
from statistics import median
from time import perf_counter

from btclib_secp256k1.keys import pubkey_from_prvkey, pubkey_tweak_mul

from crypto.group import random_scalar


@dataclass(frozen=True)
class Row:
    work: str
    value: float
    unit: str
    target: float | None = None
    seconds: float | None = None

    def __str__(self):
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        time = f" ({self.seconds * 1000:,.0f} ms)" if self.seconds else ""
        target = f"{self.target:,.6g}{', missed' if self.value > self.target else ''}" if self.target else ""
        return f"| {self.work} | {value} {self.unit}{time} | {target} |"


def timed(work):
    start = perf_counter()
    work()
    return perf_counter() - start


def typical(work, times=7):
    return median(timed(work) for _ in range(times))


def percentile_99(times):
    return sorted(times)[int(0.99 * len(times))]


def M():
    point = pubkey_from_prvkey(random_scalar().to_bytes(32), compressed=False)
    scalars = [random_scalar().to_bytes(32) for _ in range(200)]
    return typical(lambda: [pubkey_tweak_mul(point, scalar, compressed=False) for scalar in scalars]) / len(scalars)


def in_M(work, seconds, target=None):
    return Row(work, seconds / M(), "M", target, seconds)


def a_card(work, seconds, cards, target=None):
    return Row(work, seconds / cards / M(), "M a card", target)
