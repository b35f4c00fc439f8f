"""What a room costs its host, with every node a real process on this computer."""

import time
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from tests.benchmark.unit import Row
from tests.processes.nodes import Room

WATCHERS, GAMES, RUNS = 16, 100, 3


@contextmanager
def nodes():
    with TemporaryDirectory() as folder, closing(Room(Path(folder))) as room:
        yield room


def processor_time(node):
    return sum(psutil.Process(node.process.pid).cpu_times()[:2])


def cost_of_a_game(watchers):
    """For the host, who plays and also feeds every watcher. The scripted moves make each game equally long."""
    with nodes() as room:
        host, *guests = room.table(("spicy", "--stay", "--set", "first=P0"), ("--stay",), ("--stay",))
        audience = [room.sit("watch", host.expect("listening")["address"]) for _ in range(watchers)]
        for node in audience:
            node.expect("lobby")
        time.sleep(1)
        before = processor_time(host)
        host.say("start")
        for node in (host, *guests):
            node.play()
        for node in (host, *audience):
            node.expect("end")
        return processor_time(host) - before


def over_many_games():
    """The host's memory and open files between games, after a tenth of them and after all."""
    with nodes() as room:
        playing = ("--stay", "--auto", "easy")
        host, guest = room.table(
            ("spicy", "--bots", 1, "--set", "worlds-end=2", "--set", "window=0", *playing), playing
        )
        process = psutil.Process(host.process.pid)
        for number in range(1, GAMES + 1):
            host.say("start")
            host.expect("tally", games=number), guest.expect("tally", games=number)
            if number in (GAMES // 10, GAMES):
                time.sleep(2)
                files = process.num_fds() if hasattr(process, "num_fds") else process.num_handles()
                yield process.memory_info().rss, files


def rows():
    ratios = [cost_of_a_game(WATCHERS) / cost_of_a_game(0) for _ in range(RUNS)]
    yield Row(
        f"a playing host's processor time with {WATCHERS} watchers, median of {RUNS}",
        median(ratios),
        "times that with none",
        1.2,
    )
    (memory, files), (later_memory, later_files) = over_many_games()
    span = f"after {GAMES} games in one room"
    yield Row(f"the host's memory {span}", later_memory / memory, f"times that after {GAMES // 10}", 1.1)
    yield Row(f"the host's open files {span}", later_files / files, f"times those after {GAMES // 10}", 1)
