"""Seats that cheat once, over the same network as everyone else."""

from p2p.judge.evidence import Offence, is_evidence
from p2p.judge.message import Kind, sign
from p2p.judge.rounds import Speaker
from p2p.seat.machine import SeatMachine, Send


class Cheater(SeatMachine):
    """`speak` is one of the cheats. A cheat hands in no evidence, least of all against itself."""

    def __init__(self, *arguments, offence, speak, deceived=()):
        super().__init__(*arguments)
        self.offence, self.speak, self.deceived = offence, speak, deceived
        self.cheated = False
        self._swap = {}

    def work(self, now):
        judge = self.judge
        if self.offence is Offence.OUT_OF_TURN and not self.cheated and judge.round:
            me = Speaker(self.seat, self._keys, judge.position.context(self.header.id, self.seat))
            if content := self.speak(judge.round, me, judge):
                self.cheated = True
                self.outbox.extend(Send(seat, self._signed(content)) for seat in self.peers)
        busy = super().work(now)
        items = [self._two_faced(item) for item in self.outbox if not (type(item) is Send and is_evidence(item.packet))]
        self.outbox.clear()
        self.outbox.extend(items)
        return busy

    def _write(self, round, me):
        content = None if self.cheated or self.offence is Offence.OUT_OF_TURN else self.speak(round, me, self.judge)
        self.cheated |= content is not None
        if content and self.offence is Offence.DOUBLE_SIGNATURE:
            honest = round.write(me)
            self.cheated = honest != content
            self._swap[self._signed(honest)] = self._signed(content)
            return honest
        return content or round.write(me)

    def _signed(self, content):
        return sign(self._keys.signing, self.header.id, self.judge.position, self.seat, *content).raw

    def _two_faced(self, item):
        if type(item) is Send and item.seat in self.deceived and item.packet in self._swap:
            return Send(item.seat, self._swap[item.packet])
        return item


def say_it_twice(after, *, valid=True):
    """From some step on. Proofs are random, so most honest speeches differ from themselves."""

    def speak(round, me, judge):
        if judge.steps < after:
            return None
        return round.write(me) if valid else (Kind.MOVE, b"nonsense")

    return speak
