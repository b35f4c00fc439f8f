"""One seed, one game of up to six seats in bad weather: cheats, leavers, crashes, splits, sleeping phones and bots.

python -m tests.p2p.simulator.storm FIRST_SEED COUNT [real]

Without `real` the proofs are stand-ins, and 29 games in 30 are one of the two tiny ones. With it, half are.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from hashlib import sha256
from math import inf
from random import Random

from p2p.config import Control
from p2p.judge.evidence import Offence
from p2p.judge.header import SeatKind
from tests.p2p.cheats import CHEATS
from tests.p2p.simulator.cheater import Cheater
from tests.p2p.simulator.mischief import Mischief
from tests.p2p.simulator.oracle import Oracle
from tests.p2p.simulator.players import Player
from tests.p2p.simulator.stand_ins import stand_in_proofs
from tests.p2p.simulator.tricks import TRICKS
from tests.p2p.simulator.world import Weather, seeded_secrets, small_world

VARIANTS = ("", "", "copy-cat", "random")
LEVELS = ("normal", "scripted")
ANYWHERE = [cheat for cheat in CHEATS if cheat.offence in (Offence.FALSE_MIX, Offence.FALSE_SHARE, Offence.OUT_OF_TURN)]


class Storm:
    """Draws a table and its troubles from a seed. A mishap befalls one computer when it reaches some step."""

    def __init__(self, seed, *, real):
        dice = self.dice = Random(seed)
        self.game = dice.choice(("spicy", "spicy", "ginny-o", *["tiny", "tiny", "tiny-trick"] * (1 if real else 29)))
        self.world = world = self.set_table(seed)
        self.length = {"tiny": 9, "tiny-trick": 11}.get(self.game, 36) + len(world.parties)
        self.seen, self.mishaps = Counter([self.game, f"format {world.header.version}"]), []
        cheats = self.plant_cheats(real=real) if dice.random() < 0.55 else []
        self.oracle = Oracle(world, [party.party for node in cheats for party in node.parties])
        people = (seat for seat in world.seats if seat.local.control is Control.PERSON)
        self.players = {seat: Player(seat, dice, think=dice.choice((0.05, 1.0))) for seat in people}
        if world.weather.loss:
            self.oracle.conduct.excuse(range(len(world.nodes)))
        kinds = [self.crash] * 4 + [self.split, self.leave, self.sleep, self.step_away] * 2
        kinds += [self.die, self.blackout, self.give_up, self.dawdle, self.flaky_network]
        for _ in range(dice.randrange(5)):
            self.mishaps.append((dice.randrange(self.length), dice.choice(world.nodes), dice.choice(kinds)))
        self.mishaps_in_a_vote = self.plan_a_troubled_vote() if len(world.nodes) > 2 and dice.random() < 0.35 else []
        if not cheats and len(world.nodes) > 2 and dice.random() < 0.3:
            self.break_a_link()
        self.oracle.on_work, world.on_rest = self.strike, self.let_people_look

    def set_table(self, seed):
        dice, game = self.dice, self.game
        seats = dice.choice((2, 3, 3, 4) if game == "ginny-o" else (2, 3, 4, 4, 5, 5, 6, 6))
        options = {"patience": dice.choice(("5", "5", "12")), "open-hands": dice.choice(("no", "no", "yes"))}
        options["window"] = dice.choice(("0", "0.5"))
        if game == "spicy":
            options["variants"] = dice.choice(VARIANTS)
        weather = Weather(*map(dice.choice, ((0.001, 0.15), (0, 0.02, 0.6), (0, 0, 0, 0.05, 0.25), (0, 0, 0.2))))
        weather.drowsy = dice.random() < 0.85
        version = 3 if game == "tiny-trick" else dice.choice((1, 2, 2, *[3] * 12))
        lent = dice.sample(range(seats), dice.randint(1, seats // 2)) if dice.random() < 0.55 else []
        owners = [seat for seat in range(seats) if seat not in lent]
        bots = {seat: dice.choice(owners) for seat in lent if version == 1 or dice.random() < 0.4}
        # A phone that maps to itself is at a computer that only lends.
        phones = {seat: dice.choice((*owners, *owners, seat)) for seat in lent if seat not in bots}
        has_people = dice.random() < 0.5
        controls = [
            Control.PERSON
            if seat in phones or (seat in owners and has_people and dice.random() < 0.7)
            else dice.choice(LEVELS)
            for seat in range(seats)
        ]
        return small_world(
            game, controls, options, seed=seed, weather=weather, version=version, bots=bots, phones=phones
        )

    def plant_cheats(self, *, real):
        """Returns their computers."""
        dice, world = self.dice, self.world
        cheats = dice.sample(world.nodes, 2 if len(world.nodes) > 2 and dice.random() < 0.4 else 1)
        if len(world.nodes) == 1:
            return []
        if world.header.version == 1 or (real and dice.random() < 0.3):
            if not real or len(cheats[0].parties) > 1:
                return []
            cheat = dice.choice(
                [cheat for cheat in ANYWHERE if cheat.game == ("ginny-o" if self.game == "ginny-o" else "spicy")]
            )
            cheats[0].make = partial(Cheater, offence=cheat.offence, speak=cheat.speak)
            return cheats[:1]
        accomplices = [party.party for node in cheats for party in node.parties]
        script = None
        for node in cheats:
            script = script if script and dice.random() < 0.3 else self.write_script(accomplices)
            node.make = partial(Mischief, world=world, script=script, accomplices=accomplices)
        self.seen[f"cheating computers: {len(cheats)}"] += 1
        return cheats

    def write_script(self, accomplices):
        dice, script = self.dice, {}
        honest = [party.party for party in self.world.parties if party.party not in accomplices]
        for _ in range(dice.randint(1, 3)):
            trick, moment = dice.choice(TRICKS), dice.randrange(self.length + 4)
            victims = honest if trick.to_all else sorted(dice.sample(honest, dice.randint(1, len(honest))))
            if trick.in_a_vote:
                moment, node = dice.randrange(4), self.world.parties[dice.choice(honest)].node
                occasion = dice.choice((self.die, self.cut_off, self.cut_off, self.leave))
                self.mishaps.append((dice.randrange(2, self.length - 3), node, occasion))
            script.setdefault(moment, []).append((trick, victims))
        return script

    def plan_a_troubled_vote(self):
        """Gives the table cause for a ballot. Returns the mishaps that befall computers as soon as they have halted."""
        dice, nodes = self.dice, self.world.nodes
        occasion = dice.choice((self.cut_off, self.cut_off, self.flaky_network, self.die, self.leave))
        self.mishaps.append((dice.randrange(self.length - 2), dice.choice(nodes), occasion))
        kinds = (self.crash, self.crash, self.cut_off, self.cut_off, self.go_deaf, self.go_deaf, self.die, self.leave)
        return [(dice.choice(nodes), dice.choice(kinds)) for _ in range(dice.randint(1, 3))]

    def break_a_link(self):
        one, other = self.dice.sample(range(len(self.world.nodes)), 2)
        self.world.blocked += [(one, other), (other, one)][: self.dice.randint(1, 2)]
        self.oracle.conduct.excuse([one, other])

    def let_people_look(self, node):
        for seat in node.seats:
            if seat in self.players:
                self.players[seat].look()

    def strike(self, node):
        for mishap in list(self.mishaps):
            step, victim, befall = mishap
            if victim is node and node.machine and node.judge.round and node.judge.steps >= step:
                self.mishaps.remove(mishap)
                self.seen[befall.__name__] += 1
                befall(node)
        for mishap in list(self.mishaps_in_a_vote):
            victim, befall = mishap
            if victim is node and node.machine and node.machine.attempts.halted_at:
                self.mishaps_in_a_vote.remove(mishap)
                self.seen[f"{befall.__name__} in a vote"] += 1
                befall(node)

    def crash(self, node):
        node.crash_after, node.down_for = self.dice.randrange(12), self.dice.choice((0.1, 2, 8, 20))

    def blackout(self, node):
        for each in self.world.nodes:
            if each.machine:
                each.crash(self.dice.uniform(0, 6))

    def die(self, node):
        node.die()

    def cut_off(self, node):
        """For long enough that a vote begins. Some computer may crash in the middle of it."""
        self.world.split([node.computer], self.dice.choice((5.5, 7, 9, 15)))
        if self.dice.random() < 0.4:
            self.world.later(self.dice.uniform(4, 6), partial(self.crash, self.dice.choice(self.world.nodes)))

    def go_deaf(self, node):
        """For a while its packets go out, and none come in."""
        world, seconds = self.world, self.dice.choice((2, 5, 20))
        links = [(other.computer, node.computer) for other in world.nodes if other is not node]
        world.blocked += links
        world.note_trouble([node.computer], seconds)
        world.later(seconds, lambda: [world.blocked.remove(link) for link in links])

    def split(self, node):
        computers = range(len(self.world.nodes))
        side = self.dice.sample(computers, self.dice.randint(1, max(1, len(computers) - 1)))
        seconds = self.dice.choice((1, 4, 7, 15))
        for part in [[each] for each in computers] if self.dice.random() < 0.25 else [side]:
            self.world.split(part, seconds)

    def flaky_network(self, node):
        """One computer after another drops off, each at about the time when the others vote on the one before."""
        start = 0.0
        for _ in range(self.dice.randint(2, 5)):
            side = [self.dice.choice(self.world.nodes).computer]
            self.world.later(start, partial(self.world.split, side, self.dice.uniform(4, 16)))
            start += self.dice.uniform(3, 6)
        self.world.note_trouble([], start)

    def leave(self, node):
        self.world.later(0, node.leave)
        self.oracle.conduct.excuse([node.computer])
        if self.dice.random() < 0.5:  # a real node goes home a little later
            self.world.later(3, partial(self.world.split, [node.computer]))
            self.world.note_trouble([], 3)

    def give_up(self, node):
        self.world.later(0, self.dice.choice(node.seats).give_up)
        if len(node.parties) == len(node.seats):
            self.oracle.conduct.excuse([node.computer])

    def step_away(self, node):
        """Some of those who step away come back."""
        for seat in self.players:
            if seat.node is node or self.dice.random() < 0.3:
                self.world.later(0, partial(seat.change, stand_in=self.dice.choice(LEVELS)))
                if self.dice.random() < 0.5:
                    self.for_a_while(self.dice.uniform(1, 20), partial(seat.change, stand_in=None))

    def sleep(self, node):
        phones = [seat for seat in self.players if seat.local.kind is SeatKind.PHONE]
        for seat in self.dice.sample(phones, min(len(phones), self.dice.randint(1, 2))):
            seconds = self.dice.choice((4, 7, inf, inf))
            self.world.later(0, partial(seat.change, asleep=True))
            self.oracle.conduct.excuse_seat(seat, seconds)
            if seconds < inf:
                self.for_a_while(seconds, partial(seat.change, asleep=False))

    def dawdle(self, node):
        for seat in self.dice.sample(list(self.players), min(1, len(self.players))):
            seconds = self.dice.choice((6, 15))
            self.players[seat].distracted_until = self.world.now + seconds
            self.oracle.conduct.excuse_seat(seat, seconds)
            self.for_a_while(seconds, seat.node.run)

    def for_a_while(self, seconds, end):
        self.world.note_trouble([], seconds)
        self.world.later(seconds, end)

    def play(self):
        self.oracle.run_out()
        reports, progress = self.oracle.check(), self.oracle.progress
        stall = "waiting: for a fellow voter" if progress.could_go_on(bound=False) else "waiting: no majority"
        self.seen[stall if progress.unfinished() else "ended"] += 1
        outs = {
            (out.reason, self.world.header.party_of[out.seat] in party.judge.parties)
            for party, report in reports.items()
            for out in report.outs
        }
        self.seen.update(f"out{' alone' if is_alone else ''}: {reason}" for reason, is_alone in outs)
        self.seen.update({each.offence.value for report in reports.values() for each in report.convictions})
        self.seen["abandoned"] += any(report.abandoned for report in reports.values())
        self.seen["an attempt was declined"] += bool(self.oracle.sent("decline"))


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
