"""`stats` against `games`, as whole commands, in a home with 2,000 finished games among twenty friends."""

import tempfile
from pathlib import Path
from time import perf_counter

from p2p.storage.home import Home
from tests.benchmark.unit import Row
from tests.cli.homes import game_of, keep, won_by
from tests.cli.running import start

GAMES = 2000
FRIENDS = [bytes([number]) * 32 for number in range(1, 21)]


def fill(home):
    """Each game is cut short by leavers. Its length costs nothing once it has been summarised."""
    me = Home(home).identity()
    for number in range(GAMES):
        friends = (FRIENDS[(number + place) % len(FRIENDS)] for place in range(3))
        keep(home, won_by(game_of(me, *friends, game=("spicy", "ginny-o")[number % 2]), number % 4), started=number)


def seconds(home, command):
    begun, process = perf_counter(), start(home, command)
    _, complaints = process.communicate()
    assert (process.returncode, complaints) == (0, b"")
    return perf_counter() - begun


def rows():
    with tempfile.TemporaryDirectory() as folder:
        fill(home := Path(folder))
        seconds(home, "stats")  # as the end of each game would have, it keeps the summaries
        times = [(seconds(home, "stats"), seconds(home, "games")) for _ in range(5)]
    stats, games = map(min, zip(*times, strict=True))
    yield Row(f"`stats` on {GAMES:,} games, against `games`", stats / games, "times", 2, stats)
