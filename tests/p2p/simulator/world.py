"""Real seats on a made-up network, with made-up disks and a made-up clock. One seed fixes everything."""

import heapq
import random
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import chain, count
from unittest.mock import patch

from p2p.judge.events import Moment
from p2p.judge.keys import SeatKeys
from p2p.judge.message import STEP_KINDS, Message
from p2p.judge.verify import verify
from p2p.notices import Asked, AskOver, Waiting
from p2p.seat.machine import Save, SeatMachine, Send
from p2p.seat.restore import restore
from p2p.storage.journal import journal_entry, read_journal
from p2p.wire.encoding import unpack
from tests.p2p.judge.lockstep import make_header, transcript_of


@contextmanager
def seeded_secrets(seed):
    """The product has no way to seed its proofs, so this replaces the system's randomness underneath it."""
    with patch("random._urandom", random.Random(f"secrets {seed}").randbytes), patch("crypto.shuffle._spares", {}):
        yield


def message_in(packet):
    """None for evidence and for a whole block."""
    return unpack(Message, packet) if packet.startswith(b"\x98") else None


@dataclass
class Weather:
    delay: float = 0.001
    jitter: float = 0.0  # which reorders
    loss: float = 0.0
    duplicates: float = 0.0


class SimulatedNode:
    """One seat's machine, with a disk that can tear and a screen that remembers."""

    def __init__(self, world, seat, control):
        self.world, self.seat, self.control = world, seat, control
        self.make = SeatMachine
        self.machine = None
        self.disk, self.synced = b"", 0
        self.crash_after = None  # so many more things from the outbox
        self.down_for = self.down_until = 0.0
        self.notices, self.shown, self.asked = [], [], None
        self.alarm = self.waiting = self.woken_at = None
        self.leaving = self.crashed = self.dead = False

    @property
    def judge(self):
        return self.machine.judge

    def boot(self, own=(), imported=()):
        if self.dead or self.machine:
            return
        world = self.world
        self.machine = self.make(
            world.header, self.seat, world.keys[self.seat], self.control, random.Random(world.dice.random()), world.now
        )
        records = list(read_journal(BytesIO(self.disk)))
        self.disk = b"".join(map(journal_entry, records))
        self.synced = min(self.synced, len(self.disk))
        if self.crashed:
            restore(self.machine, records, own, imported)
        self.shown, self.asked, self.alarm = [], None, None
        if self.leaving:
            self.machine.leave()
        self.run()

    def crash(self, down_for=None):
        """A power cut: what was not synced may be there in part, and may be followed by rubbish."""
        dice = self.world.dice
        self.disk = self.disk[: dice.randint(self.synced, len(self.disk))] + dice.choice([b"", b"", bytes(40)])
        self.machine = self.crash_after = self.asked = None
        self.crashed = True
        self.down_until = max(self.down_until, self.world.now + (down_for or 0))
        self.world.troubled_until = max(self.world.troubled_until, self.down_until)
        if down_for is not None:
            self.world.later(down_for, self.boot)

    def die(self):
        self.dead = True
        self.crash()

    def leave(self):
        self.leaving = True
        if self.machine:
            self.machine.leave()
            self.run()

    def wake(self):
        self.woken_at = None
        self.run()

    def run(self):
        world, machine = self.world, self.machine
        for turns in count():
            assert turns < 5000, "the machine never comes to rest"
            world.on_work(self)
            if not machine or self.machine is not machine:
                return
            busy = machine.work(world.now)
            self.flush()
            if not busy or self.machine is not machine:
                break
        if self.machine is machine and (self.alarm is None or not world.now < self.alarm <= machine.wake_at):
            self.alarm = alarm = max(machine.wake_at, world.now + 1e-6)
            world.later(alarm - world.now, lambda: self.machine is machine and self.alarm == alarm and self.run())

    def flush(self):
        while self.machine and self.machine.outbox:
            match item := self.machine.outbox.popleft():
                case Save(record, _):
                    self.disk += journal_entry(record)
                case Send(seat, packet):
                    self.world.send(self.seat, seat, packet)
                case notice:
                    self.hear(notice)
            if self.crash_after is not None:
                self.crash_after -= 1
                if self.crash_after < 0:
                    return self.crash(self.down_for)
            if isinstance(item, Save) and item.sync:
                self.synced = len(self.disk)
        return None

    def hear(self, notice):
        self.notices.append(notice)
        match notice:
            case Moment():
                self.shown.append(notice.event)
            case Waiting():
                self.waiting = notice
            case Asked():
                self.asked = notice
            case AskOver():
                self.asked = None

    def answer(self, notation, asked=None):
        self.machine.chooser.answer(asked or self.asked, self.world.rules.parse(notation))
        self.run()

    def transcript(self):
        return transcript_of(
            [self.world.header.raw, *chain.from_iterable(self.machine.history.sections(to_the_tip=True))]
        )

    def report(self):
        return verify(BytesIO(self.transcript()), {self.world.rules.name: self.world.rules})


class World:
    def __init__(self, rules, controls, options=(), seed=0, weather=None, **seating):
        self.rules, self.dice, self.weather = rules, random.Random(seed), weather or Weather()
        self.keys = [SeatKeys(self.dice.randbytes(32)) for _ in controls]
        identities = [self.dice.randbytes(32) for _ in controls]
        self.header = make_header(rules, self.keys, dict(options), identities=identities, **seating)
        self.nodes = [SimulatedNode(self, seat, control) for seat, control in enumerate(controls)]
        self.now, self._queue, self._order = 0.0, [], count()
        self.blocked = []  # of (sender, receiver) pairs, once for each cause
        self.signed = defaultdict(set)  # what has been on the wire, by seat and slot
        self.troubled_until = 0.0  # when the last split ends, and the last crashed node is back
        self.sent_at = {}
        self.wire = {}  # every packet that was sent, and the message that it is, if it is one
        self.on_work = lambda node: None
        self.tamper = lambda sender, receiver, packet: packet
        for node in self.nodes:
            self.later(0, node.boot)

    def later(self, seconds, action):
        heapq.heappush(self._queue, (self.now + seconds, next(self._order), action))

    def split(self, side, seconds=None):
        pairs = [(a, b) for a in range(len(self.keys)) for b in range(len(self.keys)) if (a in side) != (b in side)]
        self.blocked += pairs
        if seconds:
            self.troubled_until = max(self.troubled_until, self.now + seconds)
            self.later(seconds, lambda: [self.blocked.remove(pair) for pair in pairs])

    def send(self, sender, receiver, packet):
        if packet not in self.wire:
            message = self.wire[packet] = message_in(packet)
            self.sent_at[packet] = self.now
            if message and message.kind in STEP_KINDS:
                self.signed[message.seat, message.position.slot].add(message)
        weather, packet = self.weather, self.tamper(sender, receiver, packet)
        if packet is None or (sender, receiver) in self.blocked or self.dice.random() < weather.loss:
            return
        for _ in range(1 + (self.dice.random() < weather.duplicates)):
            self.later(
                weather.delay + weather.jitter * self.dice.random(), partial(self._arrive, sender, receiver, packet)
            )

    def _arrive(self, sender, receiver, packet):
        """As a real node does, it reads all that has come before it acts."""
        node = self.nodes[receiver]
        self.deliver_quietly(sender, receiver, packet)
        if node.machine and node.woken_at != self.now:
            node.woken_at = self.now
            self.later(0, node.wake)

    def deliver(self, sender, receiver, packet):
        if (node := self.nodes[receiver]).machine:
            node.machine.receive(sender, packet, self.now)
            node.run()

    def deliver_quietly(self, sender, receiver, packet):
        """The node gets no chance to act on it yet."""
        if machine := self.nodes[receiver].machine:
            machine.receive(sender, packet, self.now)

    def is_connected(self, seats):
        """Through each other, in both directions."""
        reached = {min(seats)}
        for _ in seats:
            reached |= {b for a in reached for b in seats if (a, b) not in self.blocked and (b, a) not in self.blocked}
        return reached == set(seats)

    def run_out(self, oracle):
        """Until every honest node is done, or the table has stood still for longer than anyone's patience.

        While the oracle still expects progress, it waits ten times as long.
        """
        still_for = max(self.header.options["patience"], 5) + self.header.options["window"] + 4.5
        state, since = None, 0.0
        while self.now < 900:
            self.wait(0.5)
            now = [(len(node.machine.history.blocks), node.machine.voting.voters) for node in oracle.running]
            state, since = now, max(since if now == state else self.now, self.troubled_until)
            still = self.now - since
            if still > (still_for if oracle.unfinished() else 1.4) and (still > 10 * still_for or not oracle.is_owed()):
                return

    def run(self, seconds=600.0, until=None):
        """Returns whether `until` came true; by default, that the game is over on every node that is on."""
        until, end = until or self.is_over, self.now + seconds
        while self._queue and self._queue[0][0] <= end:
            self.now, _, action = heapq.heappop(self._queue)
            action()
            if self.now and until():
                return True
        self.now = end
        return False

    def wait(self, seconds):
        self.run(seconds, lambda: False)

    def is_over(self, seats=None):
        running = [each for each in self.nodes if each.machine and (seats is None or each.seat in seats)]
        return all(each.machine.history.is_over or each.seat not in each.judge.seats for each in running)
