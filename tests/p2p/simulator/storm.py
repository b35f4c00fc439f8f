"""One seed, one game of up to six seats in bad weather: cheats, leavers, crashes, splits and shared computers.

python -m tests.p2p.simulator.storm FIRST_SEED COUNT [real]

Without `real` the proofs are stand-ins, and 29 games in 30 are the tiny one. With it, half are.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from hashlib import sha256
from random import Random

from engine.contract import Advice
from engine.text import IllegalMove, Text
from p2p.judge.evidence import Offence
from tests.p2p.cheats import CHEATS
from tests.p2p.judge.short import play_and_challenge, put_tiles_back, thinned
from tests.p2p.simulator.cheater import Cheater
from tests.p2p.simulator.mischief import TRICKS, Mischief
from tests.p2p.simulator.oracle import Oracle
from tests.p2p.simulator.stand_ins import stand_in_proofs
from tests.p2p.simulator.tiny_game import TINY
from tests.p2p.simulator.world import Weather, World, seeded_secrets

VARIANTS = ("", "", "copy-cat", "random")
ANYWHERE = [cheat for cheat in CHEATS if cheat.offence in (Offence.FALSE_MIX, Offence.FALSE_SHARE, Offence.OUT_OF_TURN)]


class Scripted:
    """A bot that reaches every kind of step."""

    def __init__(self, script):
        self._script = script

    def choose(self, view):
        move = self._script(view)
        try:
            view.check(move)
        except IllegalMove:
            move = view.moves()[-1]
        return Advice(move, Text(""))

    def see(self, event):
        pass


def small_world(game, controls, options=(), **more):
    """The real rules with a thin deck, which makes a game some ten times cheaper."""
    if game == "tiny":
        return World(TINY, controls, options, **more)
    if game == "spicy":
        rules, script, own = thinned(game, 6 * len(controls) + 6), play_and_challenge, {"worlds-end": "4"}
    else:
        rules, script, own = thinned(game, 7 * len(controls) + 5), put_tiles_back, {"stall-rounds": "1"}
    rules = replace(rules, bots={**rules.bots, "scripted": lambda seat, dice: Scripted(script)})
    return World(rules, controls, own | dict(options), **more)


class Storm:
    """Draws a table and its troubles from a seed. A mishap befalls all the seats of one computer."""

    def __init__(self, seed, *, real):
        dice = self.dice = Random(seed)
        game = dice.choice(("spicy", "spicy", "ginny-o", *["tiny"] * (3 if real else 87)))
        seats = dice.choice((2, 3, 3, 4) if game == "ginny-o" else (2, 3, 3, 4, 4, 5, 6))
        options = {"patience": dice.choice(("5", "5", "12")), "open-hands": dice.choice(("no", "no", "yes"))}
        if game == "spicy":
            options["variants"] = dice.choice(VARIANTS)
        weather = Weather(*map(dice.choice, ((0.001, 0.15), (0, 0.02, 0.6), (0, 0, 0.05, 0.25), (0, 0, 0.2))))
        version = 1 if dice.random() < 0.1 else 2
        lent = dice.sample(range(1, seats), dice.randint(1, seats - 1)) if dice.random() < 0.3 else []
        bots, phones = ([], lent) if version > 1 and dice.random() < 0.4 else (lent, [])
        levels = [dice.choice(("normal", "scripted")) for _ in range(seats)]
        seating = {"version": version, "bots": bots, "phones": phones}
        self.world = world = small_world(game, levels, options, seed=seed, weather=weather, **seating)
        self.computers = [world.header.seats_on(number) for number in range(len(world.header.computers))]
        self.seen = Counter([game, f"version {version}"])
        length = 8 + seats if game == "tiny" else 40
        self.oracle = Oracle(world, self.plant_cheats(game, length, real=real) if dice.random() < 0.55 else ())
        if weather.loss:
            self.oracle.trouble(range(seats))
        kinds = [self.crash] * 4 + [self.split] * 2 + [self.leave, self.leave, self.die, self.blackout]
        self.mishaps = [
            (dice.randrange(length), dice.randrange(seats), dice.choice(kinds)) for _ in range(dice.randrange(5))
        ]
        if not self.oracle.cheats and len(self.computers) > 2 and dice.random() < 0.3:
            self.break_a_link()
        world.on_work = self.strike

    def plant_cheats(self, game, length, *, real):
        dice, world = self.dice, self.world
        cheats = dice.choice(self.computers)
        if len(cheats) > 2:
            return ()
        if world.header.version == 1 or (real and dice.random() < 0.3):
            if not real or (world.header.version == 1 and len(cheats) > 1):
                return ()
            cheat = dice.choice([cheat for cheat in ANYWHERE if cheat.game == game.replace("tiny", "spicy")])
            world.nodes[cheats[0]].make = partial(Cheater, offence=cheat.offence, speak=cheat.speak)
            return cheats
        singles = [each for each in self.computers if len(each) == 1 and each != cheats]
        if len(cheats) == 1 and len(singles) > 1 and dice.random() < 0.5:
            cheats += dice.choice(singles)
        honest = [seat for seat in range(len(world.nodes)) if seat not in cheats]
        for seat in cheats if honest else ():
            script = {}
            for _ in range(dice.randint(1, 3)):
                trick = dice.choice(TRICKS)
                victims = (
                    honest if hasattr(trick, "to_all") else sorted(dice.sample(honest, dice.randint(1, len(honest))))
                )
                script.setdefault(dice.randrange(length + 4), []).append((trick, victims))
            world.nodes[seat].make = partial(Mischief, world=world, script=script, accomplices=cheats)
        self.seen[f"cheats: {len(cheats)}"] += 1
        return cheats

    def break_a_link(self):
        one, other = self.dice.sample(self.computers, 2)
        self.world.blocked += [(a, b) for a in one for b in other]
        self.world.blocked += [(b, a) for a in one for b in other if self.dice.random() < 0.5]
        self.oracle.trouble(one + other)

    def strike(self, node):
        for mishap in list(self.mishaps):
            step, seat, befall = mishap
            if seat == node.seat and node.machine and node.judge.round and node.judge.steps >= step:
                self.mishaps.remove(mishap)
                self.seen[befall.__name__] += 1
                befall([self.world.nodes[each] for each in next(own for own in self.computers if seat in own)])

    def crash(self, nodes):
        down_for = self.dice.choice((0.1, 2, 8, 20))
        for node in nodes:
            node.crash_after, node.down_for = self.dice.randrange(12), down_for

    def blackout(self, nodes):
        for node in self.world.nodes:
            if node.machine:
                node.crash(self.dice.uniform(0, 6))

    def split(self, nodes):
        side = self.dice.sample(self.computers, self.dice.randint(1, max(1, len(self.computers) - 1)))
        seconds = self.dice.choice((1, 4, 7, 15))
        self.oracle.trouble(range(len(self.world.nodes)), seconds)
        for part in self.computers if self.dice.random() < 0.25 else [[seat for computer in side for seat in computer]]:
            self.world.split(part, seconds)

    def leave(self, nodes):
        for node in nodes[: self.dice.choice((1, len(nodes)))]:
            self.oracle.trouble([node.seat])
            self.world.later(0, node.leave)

    def die(self, nodes):
        for node in nodes:
            self.oracle.trouble([node.seat])
            node.die()

    def play(self):
        self.world.run_out(self.oracle)
        reports = self.oracle.check().values()
        stall = "waiting: bound by a halt" if self.oracle.could_go_on(bound=False) else "waiting: no majority"
        self.seen[stall if self.oracle.unfinished() else "ended"] += 1
        self.seen.update({f"out: {out.reason}" for report in reports for out in report.outs})
        self.seen.update({each.offence.value for report in reports for each in report.convictions})
        self.seen["abandoned"] += any(report.abandoned for report in reports)


def storm(seed, *, real=False):
    """Returns what happened, and a hash of every packet that was sent."""
    with seeded_secrets(seed), nullcontext() if real else stand_in_proofs():
        weathered = Storm(seed, real=real)
        weathered.play()
    return weathered.seen, sha256(b"".join(weathered.world.wire)).hexdigest()


def attempt(seed, *, real):
    try:
        return storm(seed, real=real)[0]
    except Exception as error:
        print(f"seed {seed}: {error!r}", flush=True)
        return Counter(["FAILED"])


if __name__ == "__main__":
    first, games = map(int, sys.argv[1:3])
    with ProcessPoolExecutor() as pool:
        seeds = range(first, first + games)
        totals = sum(pool.map(partial(attempt, real="real" in sys.argv), seeds, chunksize=5), Counter())
    print(*(f"{count:6} {name}" for name, count in sorted(totals.items())), sep="\n")
    sys.exit(bool(totals["FAILED"]))
