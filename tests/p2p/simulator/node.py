"""A simulated computer: its seats with their screens, and its parties with their disks."""

import random
from functools import lru_cache
from io import BytesIO
from itertools import chain, count

from p2p.judge.message import Message
from p2p.judge.records import frame
from p2p.judge.verify import verify
from p2p.party.local_seat import LocalSeat
from p2p.party.machine import PartyMachine, Save, Send, Sync
from p2p.party.restore import restore, take_transcript
from p2p.storage.journal import journal_entry, read_journal
from p2p.wire.encoding import unpack


@lru_cache(1024)
def message_in(packet):
    """None for evidence, and for a journal's other records."""
    return unpack(Message, packet) if packet.startswith(b"\x98") else None


class SimulatedSeat:
    """What one seat's player sees, and the orders that they can give."""

    def __init__(self, node, party, seat, control):
        self.node, self.party, self.seat = node, party, seat
        self.local = LocalSeat(seat, node.world.header.players[seat].kind, control)

    @property
    def asked(self):
        return self.party.machine and self.party.machine.answering.choosers[self.seat].question

    @property
    def waiting(self):
        return self.party.machine.waiting

    @property
    def shown(self):
        return [moment.event_for(self.seat) for moment in self.party.shown]

    def answer(self, notation, asked=None):
        chooser = self.party.machine.answering.choosers[self.seat]
        chooser.answer(asked or self.asked, self.node.world.rules.parse(notation))
        self.node.run()

    def drop(self, *seats, wanted=True):
        for seat in seats:
            self.party.machine.wish(self.seat, seat, wanted, self.node.world.now)
        self.node.run()

    def change(self, **fields):
        """Sets some fields of the `LocalSeat`, as a node does when its player steps away or a phone sleeps."""
        for name, value in fields.items():
            assert hasattr(self.local, name)
            setattr(self.local, name, value)
        self.node.run()

    def give_up(self):
        self.change(leaving=True)


class SimulatedParty:
    """One machine, with a disk that can tear. `shown` holds the moments that it has let its screens show."""

    def __init__(self, node, party):
        self.node, self.world, self.party = node, node.world, party
        self.machine = None
        self.disk, self.synced = b"", 0
        self.notices, self.shown, self.received = [], [], set()

    @property
    def judge(self):
        return self.machine.judge

    @property
    def is_done(self):
        return self.machine.chain.is_over or self.party not in self.judge.parties

    @property
    def is_leaving(self):
        seats = (each for each in self.node.seats if each.party is self and each.seat in self.judge.seats)
        return all(each.local.leaving for each in seats)

    def boot(self, own, imported):
        world, node = self.world, self.node
        seats, dice = {each.seat: each.local for each in node.seats}, random.Random(world.dice.random())
        self.machine = node.make(world.header, self.party, world.keys[self.party], seats, dice, world.now)
        records = list(read_journal(BytesIO(self.disk)))
        self.disk = b"".join(map(journal_entry, records))
        self.synced, self.shown, self.received = len(self.disk), [], set()  # as `Journal.read` does
        if node.crashed:
            restore(self.machine, records, own)
        take_transcript(self.machine, imported)

    def lose_power(self):
        """What was not synced may be there in part, and may be followed by rubbish."""
        dice = self.world.dice
        kept = dice.choice((self.synced, dice.randint(self.synced, len(self.disk))))
        self.disk, self.machine = self.disk[:kept] + dice.choice([b"", b"", bytes(40)]), None

    def work(self):
        machine, now = self.machine, self.world.now
        busy = machine.work(now)
        if (
            not (busy or machine.over)
            and self.is_done
            and not (machine.judge.round and self.party in machine.ballots.leaves)
        ):
            machine.report()
            machine.finish(now)
        self.flush()
        if self.machine is machine:  # a node shows nothing until it has emptied the outbox
            self.shown += machine.judge.protocol.moments[len(self.shown) : machine.chain.final_moments]
        return busy

    def flush(self):
        node = self.node
        while self.machine and self.machine.outbox:
            match self.machine.outbox.popleft():
                case Sync():
                    self.synced = len(self.disk)
                    continue
                case Save(record):
                    self.disk += journal_entry(record)
                    if (message := message_in(record)) and message.party == self.party:
                        self.world.on_saved(self, message)
                case Send(party, packet):
                    self.world.send(self.party, party, packet)
                case notice:
                    self.notices.append(notice)
            if node.crash_after is not None:
                node.crash_after -= 1
                if node.crash_after < 0:
                    node.crash(node.down_for)
                    return

    def records(self):
        """Those of its transcript, after the header."""
        return list(chain.from_iterable(self.machine.chain.sections(to_the_tip=True)))

    def transcript(self):
        return b"".join(map(frame, [self.world.header.raw, *self.records()]))

    def report(self):
        return verify(BytesIO(self.transcript()), {self.world.rules.name: self.world.rules})


class SimulatedNode:
    """One computer: one party, or in formats 1 and 2 one for each seat. Tests mostly look at its first."""

    def __init__(self, world, computer, controls):
        header, seats = world.header, world.header.seats_on(computer)
        self.world, self.computer = world, computer
        parties = {party: SimulatedParty(self, party) for party in header.parties_of(seats)}
        self.parties = list(parties.values())
        self.seats = [SimulatedSeat(self, parties[header.party_of[seat]], seat, controls[seat]) for seat in seats]
        self.make = PartyMachine
        self.crash_after = None  # so many more things from the outbox
        self.down_for = 0.0
        self.alarm = self.woken_at = None
        self.crashed = self.dead = False

    @property
    def machine(self):
        return self.parties[0].machine

    @property
    def judge(self):
        return self.machine.judge

    @property
    def chain(self):
        return self.machine.chain

    @property
    def shown(self):
        return self.seats[0].shown

    def transcript(self):
        return self.parties[0].transcript()

    def report(self):
        return self.parties[0].report()

    def boot(self, own=(), imported=()):
        if self.dead or self.machine:
            return
        for seat in self.seats:
            seat.local.wishes, seat.local.hints = {}, 0
        for party in self.parties:
            party.boot(own, imported)
        self.alarm = None
        self.run()

    def crash(self, down_for=None):
        """A power cut."""
        for party in self.parties:
            party.lose_power()
        self.crash_after, self.crashed = None, True
        self.world.note_trouble([self.computer], down_for)
        if down_for is not None:
            self.world.later(down_for, self.boot)

    def die(self):
        self.dead = True
        self.crash()

    def leave(self):
        for seat in self.seats:
            seat.local.leaving = True
        self.run()

    def wake(self):
        self.woken_at = None
        self.run()

    def run(self):
        world, machine = self.world, self.machine
        for turns in count():
            assert turns < 5000, "the machine never comes to rest"
            world.on_work(self)
            busy = [party.work() for party in self.parties if self.machine is machine is not None]
            if not machine or self.machine is not machine:
                return
            if not any(busy):
                break
        world.on_rest(self)
        wake_at = min(party.machine.wake_at for party in self.parties)
        if self.alarm is None or not world.now < self.alarm <= wake_at:
            self.alarm = alarm = max(wake_at, world.now + 1e-6)
            world.later(alarm - world.now, lambda: self._ring(machine, alarm))

    def _ring(self, machine, alarm):
        if self.machine is machine and self.alarm == alarm:
            self.alarm = None  # rounding can make it ring just early, and then it must be set again
            self.run()
