"""Real members on a made-up network, with made-up disks and a made-up clock. One seed fixes everything."""

import heapq
import random
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from unittest.mock import patch

from engine.options import read_options
from p2p.judge.blame import is_evidence
from p2p.judge.events import Moment
from p2p.judge.header import PRODUCT, Header, HeaderFieldsV1, PlayerV1, write_settings
from p2p.judge.keys import SeatKeys
from p2p.judge.message import ASIDES, Message
from p2p.judge.options import all_options
from p2p.judge.records import frame
from p2p.judge.verify import verify
from p2p.notices import Asked, AskOver, Rewound
from p2p.seat.machine import Save, SeatMachine, Send
from p2p.storage.journal import journal_entry, read_journal
from p2p.wire.encoding import pack, unpack


@contextmanager
def seeded_secrets(seed):
    """The product has no way to seed its proofs, so this replaces the system's randomness underneath it."""
    with patch("random._urandom", random.Random(f"secrets {seed}").randbytes), patch("crypto.shuffle._spares", {}):
        yield


@dataclass
class Weather:
    delay: float = 0.001
    jitter: float = 0.0  # which reorders
    loss: float = 0.0
    duplicates: float = 0.0


class Computer:
    def __init__(self, world, seat, control):
        self.world, self.seat, self.control = world, seat, control
        self.make = SeatMachine
        self.machine = None
        self.disk, self.synced = b"", 0
        self.crash_after = None  # so many more things from the outbox
        self.down_for = 0.0
        self.notices, self.shown, self.asked = [], [], None
        self.alarm = None
        self.leaving = self.crashed = False

    @property
    def judge(self):
        return self.machine.judge

    def boot(self):
        world = self.world
        self.machine = self.make(
            world.header, self.seat, world.keys[self.seat], self.control, random.Random(world.dice.random()), world.now
        )
        records = list(read_journal(BytesIO(self.disk)))
        self.disk = b"".join(map(journal_entry, records))
        if self.crashed:
            self.machine.restore(records)
        self.shown, self.asked, self.alarm = [], None, None
        if self.leaving:
            self.machine.leave(world.now)
        self.run()

    def crash(self, down_for=None):
        """A power cut: what was not synced may be there in part, and may be followed by rubbish."""
        dice = self.world.dice
        self.disk = self.disk[: dice.randint(self.synced, len(self.disk))] + dice.choice([b"", b"", bytes(40)])
        self.machine = self.crash_after = self.asked = None
        self.crashed = True
        if down_for is not None:
            self.world.later(down_for, self.boot)

    def leave(self):
        self.leaving = True
        if self.machine:
            self.machine.leave(self.world.now)
            self.run()

    def run(self):
        world, machine = self.world, self.machine
        while self.machine is machine:
            busy = machine.work(world.now)
            self.flush()
            if self.machine is machine:
                world.on_work(self)
            if not busy:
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
            case Rewound(kept):
                del self.shown[kept:]
            case Asked():
                self.asked = notice
            case AskOver():
                self.asked = None

    def answer(self, notation, asked=None):
        self.machine.chooser.answer(asked or self.asked, self.world.rules.parse(notation))
        self.run()

    def transcript(self):
        """The header, the checked steps, and any evidence that no ballot holds yet."""
        history = self.machine.history
        records = [record for place in range(history.checked) for record in history.records_at(place)]
        return b"".join(map(frame, (self.world.header.raw, *records, *history.last_records())))

    def report(self):
        return verify(BytesIO(self.transcript()), {self.world.rules.name: self.world.rules})


class World:
    def __init__(self, rules, controls, options=(), seed=0, weather=None, bots=()):
        """`bots` are the seats that seat 0's computer is said to run."""
        self.rules, self.dice, self.weather = rules, random.Random(seed), weather or Weather()
        self.keys = [SeatKeys(self.dice.randbytes(32)) for _ in controls]
        players = tuple(
            PlayerV1(f"P{seat}", 0 if seat in bots else seat, keys.entry(self.dice.randbytes(32)))
            for seat, keys in enumerate(self.keys)
        )
        settings = write_settings(rules, read_options(all_options(rules), dict(options)))
        header = HeaderFieldsV1(PRODUCT, 1, rules.name, rules.version, settings, players)
        self.header = Header(pack(header), {rules.name: rules})
        self.computers = [Computer(self, seat, control) for seat, control in enumerate(controls)]
        self.now, self._queue, self._order = 0.0, [], count()
        self.blocked = []  # of (sender, receiver) pairs, once for each cause
        self.signed = defaultdict(set)  # what has been on the wire, by seat and slot
        self.on_work = lambda computer: None
        self.tamper = lambda sender, receiver, packet: packet
        for computer in self.computers:
            self.later(0, computer.boot)

    def later(self, seconds, action):
        heapq.heappush(self._queue, (self.now + seconds, next(self._order), action))

    def split(self, side, seconds=None):
        pairs = [(a, b) for a in range(len(self.keys)) for b in range(len(self.keys)) if (a in side) != (b in side)]
        self.blocked += pairs
        if seconds:
            self.later(seconds, lambda: [self.blocked.remove(pair) for pair in pairs])

    def send(self, sender, receiver, packet):
        if not is_evidence(packet) and (message := unpack(Message, packet)).kind not in ASIDES:
            self.signed[message.seat, message.position.slot].add(message)
        weather, packet = self.weather, self.tamper(sender, receiver, packet)
        if packet is None or (sender, receiver) in self.blocked or self.dice.random() < weather.loss:
            return
        for _ in range(1 + (self.dice.random() < weather.duplicates)):
            self.later(
                weather.delay + weather.jitter * self.dice.random(), lambda: self.deliver(sender, receiver, packet)
            )

    def deliver(self, sender, receiver, packet):
        if (computer := self.computers[receiver]).machine:
            computer.machine.receive(sender, packet, self.now)
            computer.run()

    def run(self, seconds=600.0, until=None):
        """Returns whether `until` came true; by default, that the game is over on every computer that is on."""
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
        running = [each for each in self.computers if each.machine and (seats is None or each.seat in seats)]
        return all(not each.judge.round or each.seat not in each.judge.seats for each in running)
