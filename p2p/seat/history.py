"""One node's chain of steps. Messages arrive in any order, and it brings them before the judge in the right one."""

from collections.abc import Callable, Collection, Mapping, Sequence

from engine.contract import Seat
from p2p.judge.blame import Cheating, Conviction
from p2p.judge.header import Header
from p2p.judge.judge import BatchFailed, Checking, Judge
from p2p.judge.message import Kind, Message, Slot, StepPosition
from p2p.wire import limits

Link = Sequence[Message]  # or the votes that carried a ballot


class History:
    """`keep` is given each record as it takes effect, so that the same records in that order restore it.

    For that to hold, a step takes only messages that were received for it, and none that another record quotes.
    """

    def __init__(self, header: Header, secrets: Mapping[Seat, int], keep: Callable[[bytes], None]) -> None:
        self._secrets, self._keep = secrets, keep
        self.judge = Judge(header, secrets, Checking.BY_SHUFFLE)
        self.steps: list[Link] = []
        self.checked = 0  # the steps after these are mixes whose equations wait for the end of their shuffle
        self.convictions: dict[Seat, Conviction] = {}
        self.forks: set[Slot] = set()  # where some seat signed twice
        self._exhibits: dict[Seat, tuple[int, Conviction]] = {}  # each stands before the ballot at that place
        self._signed: dict[tuple[Slot, Seat], Message] = {}
        self._waiting: dict[tuple[Slot, Seat], Message] = {}

    @property
    def accused(self) -> list[Conviction]:
        """The convictions of seats that are still at the table."""
        return [conviction for seat, conviction in self.convictions.items() if seat in self.judge.seats]

    @property
    def on_record(self) -> tuple[Conviction, ...]:
        """The convictions that a reader of our transcript finds."""
        exhibits = {seat: conviction for seat, (_, conviction) in self._exhibits.items()}
        return tuple((self.convictions | exhibits).values())

    def records_at(self, place: int) -> list[bytes]:
        """A step as the transcript has it."""
        exhibits = [conviction.raw for at, conviction in self._exhibits.values() if at == place]
        return exhibits + [message.raw for message in self.steps[place]]

    def last_records(self) -> list[bytes]:
        """The evidence that follows the checked steps, until a ballot holds it."""
        return [conviction.raw for conviction in self.accused if conviction.seat not in self._exhibits]

    def receive(self, message: Message) -> bool:
        """Take a signed message for any step. Returns whether it is news."""
        judge, slot = self.judge, message.position.slot
        key = slot, message.seat
        if not judge.round or message.seat not in judge.seats:
            return False
        if known := self._signed.get(key):
            if known.raw != message.raw:
                self._accuse(sorted((known, message), key=lambda each: each.raw))
                due = message.position == self.judge.position and message.seat in self.judge.awaited
                if due and (key not in self._waiting or self._waiting[key].position != message.position):
                    self._waiting[key] = message  # the first was no good, and others may have gone on with this
            return False
        if slot < judge.position.slot:
            self._accuse_if_ours(message)
            return False
        if slot > judge.position.slot and not self._has_room_for(message):
            return False
        self._signed[key] = self._waiting[key] = message
        return True

    def receive_evidence(self, evidence: Sequence[Message]) -> None:
        if self.judge.round:
            self.settle()
            if len(evidence) == 1:
                self.receive(evidence[0])
            else:
                self._accuse(evidence)

    def advance(self) -> bool:
        """Judge one message, if any is due."""
        judge = self.judge
        due = (self._waiting.get((judge.position.slot, seat)) for seat in judge.seats)
        message = next((message for message in due if message and message.position == judge.position), None)
        if not message or not judge.round:
            return False
        key = judge.position.slot, message.seat
        del self._waiting[key]
        if message.seat not in judge.awaited:
            self._accuse([message])
            return True
        try:
            step = judge.accept(message)
        except Cheating:
            self._accuse([message])
        except BatchFailed:
            self._waiting[key] = message
            self._find_false_mix()
        else:
            self._keep(message.raw)
            if step:
                self._append(step)
        return True

    def settle(self) -> None:
        try:
            self.judge.settle()
        except BatchFailed:
            self._find_false_mix()
        self.checked = len(self.steps)

    def carry(self, votes: Link) -> None:
        """Go on without a ballot's seats, from a position of this chain. Raises `Malformed`, and changes nothing, if
        the votes do not allow it."""
        place = self.place_of(votes[0].position)
        judge = self.judge if place == len(self.steps) else self._replay(self.steps[:place])
        gone = [conviction for seat, conviction in self.convictions.items() if seat not in judge.seats]
        known = [conviction for each in self.convictions.values() if (conviction := judge.convict(each.evidence))]
        proven = judge.remove(votes)
        for vote in votes:
            self._keep(vote.raw)
        self.judge, self.steps = judge, self.steps[:place]
        self.convictions = {conviction.seat: conviction for conviction in (*gone, *proven)}
        self._keep_on_record(known)
        self._append(votes)

    def place_of(self, position: StepPosition) -> int:
        """How many steps come before a position that the table has been at."""
        places = (place for place in reversed(range(len(self.steps))) if self.steps[place][0].position == position)
        return len(self.steps) if position == self.judge.position else next(places)

    def last_signed(self, seat: Seat, before: int) -> int:
        """The place of the seat's latest message. It shares this history up to there."""
        return next((at for at in reversed(range(before)) if any(each.seat == seat for each in self.steps[at])), 0)

    def shared_by(self, seats: Collection[Seat], before: int) -> int:
        return min(self.last_signed(seat, before) for seat in seats)

    def is_within_reach(self, position: StepPosition, voters: Collection[Seat]) -> bool:
        """Whether a ballot may take us back there. Any further, and a cheat could undo a game that it was losing.

        Every voter has at least the steps that all share in our history, and judges by those what they share.
        """
        place = self.place_of(position)
        signed_off = any(step[0].kind is Kind.END for step in self.steps[place + 1 :])
        return not signed_off and place >= self.shared_by(voters, self.shared_by(voters, len(self.steps)))

    def seats_in(self, epoch: int) -> tuple[Seat, ...]:
        """Everyone, and then the voters of the ballot that began each epoch."""
        everyone = tuple(range(len(self.judge.header.players)))
        return [everyone, *dict.fromkeys(out.voters for out in self.judge.outs)][min(epoch, self.judge.position.epoch)]

    def _append(self, step: Link) -> None:
        self.steps.append(step)
        if self.judge.settled:
            self.checked = len(self.steps)
        for key in [key for key in self._waiting if key[0] < self.judge.position.slot]:
            del self._signed[key]
            self._accuse_if_ours(self._waiting.pop(key))

    def _has_room_for(self, message: Message) -> bool:
        sizes = [len(each.raw) for each in self._waiting.values() if each.seat == message.seat]
        return len(sizes) < limits.EARLY_MESSAGES and sum(sizes) + len(message.raw) <= limits.EARLY_BYTES

    def _accuse_if_ours(self, message: Message) -> None:
        """A message for a step that ended without it: out of turn, unless it was built on another history."""
        if self.judge.has_been_at(message.position):
            self._accuse([message])

    def _accuse(self, evidence: Sequence[Message]) -> None:
        self.settle()
        if not (conviction := self.judge.convict(evidence)):
            return
        (epoch, step), here = evidence[0].position.slot, self.judge.position
        if len(evidence) == 2 and epoch == here.epoch and step <= here.step + limits.EARLY_MESSAGES:
            self.forks.add((epoch, step))
        earlier = self.convictions.get(conviction.seat)
        # A double signature is the better proof: it holds at any step of any history.
        if not earlier or len(earlier.evidence) < len(evidence):
            self.convictions[conviction.seat] = conviction
            self._keep(conviction.raw)

    def _find_false_mix(self) -> None:
        trusted, self.steps = self.steps[self.checked :], self.steps[: self.checked]
        self.judge = self._replay(self.steps)
        self.judge.checking = Checking.AT_ONCE
        for [mix] in trusted:
            try:
                self.steps.append(self.judge.accept(mix))
            except Cheating:
                self._accuse([mix])
                break
        self.judge.checking, self.checked = Checking.BY_SHUFFLE, len(self.steps)

    def _replay(self, steps: Sequence[Link]) -> Judge:
        """A judge only moves forward, so going back takes a new one."""
        judge = Judge(self.judge.header, self._secrets, Checking.IN_BULK)
        for step in steps:
            if step[0].kind is Kind.VOTE:
                judge.remove(step)
            else:
                for message in step:
                    judge.accept(message)
        judge.settle()
        judge.checking = Checking.BY_SHUFFLE
        return judge

    def _keep_on_record(self, known: Sequence[Conviction]) -> None:
        """After a ballot. Evidence that held before it, and would prove nothing after it, stays in front of it."""
        place = len(self.steps)
        self._exhibits = {seat: exhibit for seat, exhibit in self._exhibits.items() if exhibit[0] < place}
        for conviction in known:
            if self.judge.convict(conviction.evidence):
                self.convictions[conviction.seat] = conviction
            elif conviction.seat not in self.convictions:
                self._exhibits.setdefault(conviction.seat, (place, conviction))
