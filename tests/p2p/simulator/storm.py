"""One seed, one game in bad weather, and all that must hold after it.

python -m tests.p2p.simulator.storm FIRST_SEED COUNT
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from hashlib import sha256
from random import Random

from engine.contract import Advice
from engine.text import IllegalMove, Text
from p2p.judge.ballot import has_quorum
from p2p.judge.blame import Offence
from p2p.judge.events import Reason
from p2p.judge.message import Kind
from p2p.judge.verify import Verdict
from tests.p2p.cheats import CHEATS
from tests.p2p.judge.short import kind_of_step, play_and_challenge, put_tiles_back, thinned
from tests.p2p.simulator.cheater import Cheater, say_it_twice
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
    if game == "spicy":
        rules, script, own = thinned(game, 6 * len(controls) + 6), play_and_challenge, {"worlds-end": "4"}
    else:
        rules, script, own = thinned(game, 7 * len(controls) + 5), put_tiles_back, {"stall-rounds": "1"}
    rules = replace(rules, bots={**rules.bots, "scripted": lambda seat, dice: Scripted(script)})
    return World(rules, controls, own | dict(options), **more)


class Storm:
    def __init__(self, seed):
        dice = self.dice = Random(seed)
        game = dice.choice(("spicy", "spicy", "ginny-o"))
        self.players = dice.choice((2, 3, 3, 4, 4, 5, 6) if game == "spicy" else (2, 3, 3, 4))
        options = {"patience": dice.choice(("5", "12", "60")), "open-hands": dice.choice(("no", "no", "yes"))}
        if game == "spicy":
            options["variants"] = dice.choice(VARIANTS)
        weather = Weather(*(dice.choice(each) for each in ((0.001, 0.15), (0, 0.02, 0.6), (0, 0.05, 0.25), (0, 0.2))))
        levels = [dice.choice(("normal", "scripted")) for _ in range(self.players)]
        self.world = small_world(game, levels, options, seed=seed, weather=weather)
        self.cheat, self.dead = None, set()
        self.seen = Counter([game])
        self.mishaps = [
            (dice.randrange(40), dice.randrange(self.players), dice.choice(self.kinds_of_mishap()))
            for _ in range(dice.randrange(7))
        ]
        if dice.random() < 0.35:
            self.plant_cheat(game)
        elif self.players > 2 and dice.random() < 0.3:
            one, other = dice.sample(range(self.players), 2)
            self.world.blocked += [(one, other), (other, one)][: dice.choice((1, 2))]
        self.blocked_for_good = set(self.world.blocked)
        self.world.on_work = self.strike

    def kinds_of_mishap(self):
        return [self.crash] * 5 + [self.split] * 3 + [self.leave, self.die, self.blackout]

    def plant_cheat(self, game):
        dice, self.cheat = self.dice, self.dice.randrange(self.players)
        if dice.random() < 0.6:
            others = [seat for seat in range(self.players) if seat != self.cheat]
            how = {
                "offence": Offence.DOUBLE_SIGNATURE,
                "speak": say_it_twice(dice.randrange(30), valid=dice.random() < 0.7),
                "deceived": dice.sample(others, dice.randint(1, max(1, len(others) - 1))),
            }
        else:
            cheat = dice.choice([cheat for cheat in ANYWHERE if cheat.game == game])
            how = {"offence": cheat.offence, "speak": cheat.speak}
        self.world.computers[self.cheat].make = partial(Cheater, **how)

    def strike(self, computer):
        for mishap in list(self.mishaps):
            step, seat, befall = mishap
            if seat == computer.seat and computer.machine and computer.judge.round and computer.judge.steps >= step:
                self.mishaps.remove(mishap)
                self.seen[befall.__name__] += 1
                befall(computer)

    def crash(self, computer):
        voting = computer.machine.history.accused or computer.machine.leavers
        self.seen[f"crash at {'vote' if voting else kind_of_step(computer.judge)}"] += 1
        computer.crash_after, computer.down_for = self.dice.randrange(8), self.dice.choice((0.1, 2, 8, 20))

    def blackout(self, computer):
        for each in self.world.computers:
            if each.machine:
                each.crash(self.dice.uniform(0, 6))

    def split(self, computer):
        side = self.dice.sample(range(self.players), self.dice.randint(1, self.players - 1))
        self.world.split(side, self.dice.choice((1, 4, 7, 30)))

    def leave(self, computer):
        self.world.later(0, computer.leave)

    def die(self, computer):
        self.dead.add(computer.seat)
        computer.crash()

    def play(self):
        world = self.world
        honest = [each for each in world.computers if each.seat != self.cheat]

        def is_over():
            alive = [each for each in honest if each.seat not in self.dead]
            staying = [each.seat for each in alive if not each.leaving]
            return all(each.machine for each in alive) and world.is_over(staying)

        finished = world.run(200, is_over) or self.is_rightly_stuck(honest) or world.run(600, is_over)
        assert finished or self.is_rightly_stuck(honest), "deadlock"
        self.seen["finished" if is_over() else "no majority"] += 1
        self.check([each for each in honest if each.machine])

    def is_rightly_stuck(self, honest):
        """Going on needs a majority that can reach each other, and a vote once given cannot be taken back."""
        waiting = [each for each in honest if each.machine and not each.leaving and not self.world.is_over([each.seat])]
        if not waiting:
            return False
        machines = [each.machine for each in waiting]
        judge = max((machine.judge for machine in machines), key=lambda judge: judge.position.slot)
        proven = {seat for machine in machines for seat in (*machine.leavers, *machine.history.convictions)}
        gone = self.dead | proven | {each.seat for each in self.world.computers if each.leaving} | {self.cheat}
        gone |= {seat for machine in machines for seat in machine._agenda.held}
        reasons = [Reason.LEFT if seat in proven else Reason.SILENT for seat in judge.seats if seat in gone]
        bridges = set(range(self.players)) - self.dead - {seat for pair in self.blocked_for_good for seat in pair}
        cut = self.blocked_for_good and not bridges - gone
        return bool(cut) or not has_quorum(len(judge.seats), reasons)

    def check(self, running):
        world = self.world
        for (seat, slot), messages in world.signed.items():
            assert seat == self.cheat or len(messages) == 1, f"seat {seat} signed twice at {slot}"
        for each in running:
            assert all(blamed.seat == self.cheat for blamed in each.machine.history.on_record), (
                "an honest seat was blamed"
            )
            assert each.shown == [moment.event for moment in each.judge.protocol.moments], "a screen went astray"
        ended = [each for each in running if not each.judge.round and each.seat in each.judge.seats]
        results = {each.judge.protocol.result for each in ended}
        assert len(results if self.cheat is None else {result.scores for result in results}) <= 1, "two endings"
        # A seat whose last signature was lost may have finished, while the others signed the same result without it.
        ended = [each for each in ended if all(each.seat in other.judge.seats for other in running)]
        assert self.cheat is not None or len({each.transcript() for each in ended}) <= 1, "transcripts differ"
        for each in {each.transcript(): each for each in running}.values():
            report = each.report()
            assert report.verdict is not Verdict.INVALID, f"seat {each.seat}: {report.flaw}"
            assert report.convictions == each.machine.history.on_record
            assert report.finished == (not each.judge.round)
        for each in ended[:1]:
            self.check_no_move_is_lost(each.machine.history)
            self.seen.update(f"out: {out.reason}" for out in each.judge.outs)

    def check_no_move_is_lost(self, history):
        """All that a remaining seat signed is in the transcript, but for the steps that a ballot cut off."""
        kept = {message for step in history.steps for message in step}
        cut_at = {step[0].epoch: step[0].step for step in history.steps if step[0].kind is Kind.VOTE}
        for (seat, (epoch, step)), messages in self.world.signed.items():
            if seat != self.cheat and seat in history.judge.seats and step < cut_at.get(epoch, step + 1):
                assert messages <= kept, f"seat {seat} lost its message at {epoch, step}"


def storm(seed):
    """Returns what happened, and a hash of every message that was signed."""
    with seeded_secrets(seed):
        weathered = Storm(seed)
        weathered.play()
    signatures = sorted(message.signature for each in weathered.world.signed.values() for message in each)
    return weathered.seen, sha256(b"".join(signatures)).hexdigest()


def attempt(seed):
    try:
        return storm(seed)[0]
    except Exception as error:
        print(f"seed {seed}: {error!r}", flush=True)
        return Counter(["FAILED"])


if __name__ == "__main__":
    first, games = map(int, sys.argv[1:])
    with ProcessPoolExecutor() as pool:
        totals = sum(pool.map(attempt, range(first, first + games)), Counter())
    print(*(f"{count:6} {name}" for name, count in sorted(totals.items())), sep="\n")
    sys.exit(bool(totals["FAILED"]))
