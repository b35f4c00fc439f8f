"""`verify`, on whole games between normal bots, and on a game made ten times as long."""

import tracemalloc

from engine.ginny_o.moves import Discard, Draw
from p2p.judge.judge import Checking
from p2p.judge.verify import Verdict
from tests.benchmark.unit import Row, cost, in_M, repeated
from tests.p2p.judge.lockstep import Lockstep


def played(game, players, options=(), **more):
    return Lockstep(game, players, dict(options), checking=Checking.IN_BULK, **more).play()


def timings(lockstep, times=3):
    transcript = lockstep.transcript
    assert lockstep.verify(transcript).verdict is Verdict.VALID
    return repeated(lambda: lockstep.verify(transcript), times)


def peak(lockstep):
    transcript = lockstep.transcript
    tracemalloc.start()
    lockstep.verify(transcript)
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most


def discard(view):
    return Discard(cards=view.hand[:1]) if view.state.drawn else Draw()


def rows():
    for work, game, players, target in (
        ("six-seat Spicy", "spicy", 6, 11_000),
        ("four-seat Ginny-O", "ginny-o", 4, 22_000),
    ):
        times = [each for _ in range(15) for each in timings(played(game, players))]
        yield in_M(f"`verify` a {work} game, median of 15 games", times, target)
        yield in_M("the same, the slowest", times, None, max)

    usual, long = (played("ginny-o", 4, {"stall-rounds": rounds}, choose=discard) for rounds in ("3", "37"))
    growth = len(long.transcript) / len(usual.transcript)
    work = f"`verify` a transcript {growth:.1f} times as long ({len(long.transcript) / 10**6:.1f} MB)"
    yield Row(f"{work}: time", cost(timings(long)) / cost(timings(usual, 9)), "times")
    yield Row(f"{work}: peak memory", peak(long) / peak(usual), "times")
