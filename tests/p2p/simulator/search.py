"""Every way in which one cheat can deviate up to `depth` times, in the tiny game with two or three seats.

python -m tests.p2p.simulator.search SEATS DEPTH

A deviation is a trick of `mischief`, or a mishap to an honest seat, at any moment and against any set of victims.
Between deviations every packet arrives at once. The storms add reordering, loss, more seats and a second cheat.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import combinations

from tests.p2p.simulator.mischief import LONG, TRICKS, Mischief
from tests.p2p.simulator.oracle import Oracle
from tests.p2p.simulator.stand_ins import stand_in_proofs
from tests.p2p.simulator.tiny_game import TINY
from tests.p2p.simulator.world import World, seeded_secrets


def a_victim_leaves(cheat, message, victims):
    cheat.world.later(0, cheat.world.nodes[victims[0]].leave)


def a_victim_crashes(cheat, message, victims):
    cheat.world.later(0, partial(cheat.world.nodes[victims[0]].crash, down_for=0.5))


def a_victim_is_cut_off(cheat, message, victims):
    cheat.oracle.trouble(cheat.peers, LONG)
    cheat.world.split(victims, LONG)


MISHAPS = (a_victim_leaves, a_victim_crashes, a_victim_is_cut_off)


def deviations(seats, cheat):
    others = tuple(seat for seat in range(seats) if seat != cheat)
    subsets = [each for size in range(1, seats) for each in combinations(others, size)]
    tricks = [(trick, victims) for trick in TRICKS for victims in ([others] if hasattr(trick, "to_all") else subsets)]
    return tricks + [(mishap, (victim,)) for mishap in MISHAPS for victim in others]


def play(seats, cheat, plan):
    """`plan` lists (moment, place in `deviations`). Returns how many moments the cheat had."""
    world = World(TINY, ["normal"] * seats, {"patience": "5", "window": "0"})
    oracle, script, choices = Oracle(world, [cheat]), {}, deviations(seats, cheat)
    for moment, choice in plan:
        script.setdefault(moment, []).append(choices[choice])

    def make(*arguments):
        machine = Mischief(*arguments, world=world, script=script)
        machine.oracle = oracle
        return machine

    world.nodes[cheat].make = make
    try:
        world.run_out(oracle)
        oracle.check()
    except AssertionError as error:
        steps = [(moment, choices[choice][0].__name__, choices[choice][1]) for moment, choice in plan]
        raise AssertionError(f"{error}: seat {cheat} of {seats}, {steps}") from error
    return world.nodes[cheat].machine.moments


def explore(seats, cheat, depth, plan=()):
    """Plays the plan and all that extend it. Returns the number of games."""
    moments = play(seats, cheat, plan)
    return 1 + sum(
        explore(seats, cheat, depth - 1, longer) for longer in extensions(seats, cheat, plan, moments) if depth
    )


def extensions(seats, cheat, plan, moments):
    every = ((moment, choice) for moment in range(moments) for choice in range(len(deviations(seats, cheat))))
    return [(*plan, each) for each in every if not plan or each > plan[-1]]


def search(seats, cheat, depth, plan=()):
    with seeded_secrets(0), stand_in_proofs():
        return explore(seats, cheat, depth, plan)


def attempt(seats, depth, start):
    try:
        return search(seats, start[0], depth - 1, start[1])
    except AssertionError as error:
        print(error, flush=True)
        return None


if __name__ == "__main__":
    seats, depth = map(int, sys.argv[1:])
    with seeded_secrets(0), stand_in_proofs():
        starts = [(s, plan) for s in range(seats) for plan in extensions(seats, s, (), play(seats, s, ()))]
    with ProcessPoolExecutor() as pool:
        games = list(pool.map(partial(attempt, seats, depth), starts))
    print(f"{sum(filter(None, games))} games, {games.count(None)} failures")
    sys.exit(None in games)
