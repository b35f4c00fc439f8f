"""One party's chain of steps and ballots. Messages arrive in any order, and reach the judge in the right one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress

from engine.contract import Seat
from p2p.judge.contradictions import SignedMessages
from p2p.judge.evidence import Cheating, Conviction, Unproven, pair
from p2p.judge.header import Header, Party
from p2p.judge.judge import BatchFailed, Checking, Judge
from p2p.judge.message import STEP_KINDS, Kind, Message, Position, Slot, read_message
from p2p.party.journal_records import Block, write_block
from p2p.wire import limits
from p2p.wire.encoding import Malformed


def is_ballot(block: Block) -> bool:
    return block[0].kind is Kind.VOTE


class Chain:
    """Holds the blocks, a judge that has read all of them, and the evidence against cheats.

    `receive` queues a message, and `advance` hands the next one that is due to the judge. A height is a number of
    blocks. Those below `final` never change, and a ballot can take the place of the few above it.

    `save` is given each record as it takes effect, so that the same records in that order restore everything.
    """

    def __init__(self, header: Header, secrets: Mapping[Seat, int], save: Callable[[bytes], None]) -> None:
        self.header, self._secrets, self._save = header, secrets, save
        self.judge = Judge(header, secrets, Checking.BY_SHUFFLE)
        self.blocks: list[Block] = []
        self.positions = [self.judge.position]  # at each height
        self.heights = {self.judge.position: 0}
        self.final = 0
        self.checked = 0  # the blocks above it are mixes whose proofs are checked when their shuffle ends
        self.abandon: Message | None = None  # ours
        self.revision = 0  # rises whenever the checked blocks or the evidence change
        self.signed = SignedMessages(header)
        self.spoke_as_final: dict[Party, Position] = {}  # each party's latest step that needs every acknowledgement
        self._records: list[list[bytes]] = []  # each block's, as a transcript holds them
        self._moments = [0]  # how many had happened at each height
        self._last_steps: set[Position] = set()  # where one more step would end the game
        self._evidence_at: dict[Party, int] = {}  # before which block it goes in the transcript
        self._waiting: dict[tuple[Slot, Party], Message] = {}
        self._replayed_for: set[tuple[Position, Party]] = set()
        self._earlier_judges: dict[int, Judge] = {}  # by height
        self._earlier_judges_revision = 0

    @property
    def convictions(self) -> dict[Party, Conviction]:
        return self.judge.convictions

    @property
    def height(self) -> int:
        return len(self.blocks)

    @property
    def is_over(self) -> bool:
        return not self.judge.round or bool(self.abandon)

    @property
    def has_convict(self) -> bool:
        """Whether a convicted party is still in."""
        return any(party in self.judge.parties for party in self.convictions)

    @property
    def final_moments(self) -> int:
        """How many of the judge's moments can no longer be undone."""
        return self._moments[-1 if self.is_over else self.final]

    def sections(self, *, to_the_tip: bool = False) -> list[list[bytes]]:
        """The transcript after its header: each final block with the evidence before it, and then what follows them.

        Evidence may refer to a block that is not yet final, so once there is any, every checked block is included.
        """
        height = self.checked if to_the_tip or self.is_over or self.convictions else self.final
        sections = [*self._records[:height], [self.abandon.raw] if self.abandon else []]
        for party, conviction in reversed(self.convictions.items()):
            at = self._evidence_at[party]
            sections[at] = [conviction.raw, *sections[at]]
        return sections

    def receive(self, message: Message) -> bool:
        """Takes a message for any step. Returns whether it is news."""
        if message.kind not in STEP_KINDS or message in self.signed:
            return False
        contradicts = self.cross_check(message)  # which can cut the chain
        judge, slot = self.judge, message.position.slot
        if slot < judge.position.slot or self.is_over:
            self._accuse_if_out_of_turn(message)
            self._finish_behind_a_ballot(message)
        elif message.party in judge.parties and (message.position == judge.position or self._has_room_for(message)):
            if not contradicts:
                self._waiting[slot, message.party] = message
                self.signed.add(message)
            elif message.position == judge.position and message.party in judge.awaited:
                # The others may have taken this one. It is judged at once, so that no other version can keep it out.
                with suppress(Unproven):
                    self._accept(message)
        return message in self.signed

    def recall(self, message: Message) -> None:
        """Takes a message from the journal, which may hold it a second time after the chain went back."""
        judge = self.judge
        if not self.receive(message) and message.position == judge.position and message.party in judge.awaited:
            self._waiting[message.position.slot, message.party] = message

    def cross_check(self, message: Message) -> bool:
        """Convicts the message's party if it has signed something else that rules this out."""
        if earlier := self.signed.contradicted_by(message):
            self._accuse(pair(earlier, message))
        elif message.kind not in STEP_KINDS:
            self.signed.add(message)
        return bool(earlier)

    def receive_evidence(self, evidence: Sequence[Message]) -> None:
        if len(evidence) != 1:
            self._accuse(evidence)
            return
        [message] = evidence
        if message.kind not in STEP_KINDS:
            return
        self.receive(message)
        self.check_deferred()
        height, key = self.heights.get(message.position), (message.position, message.party)
        if height == self.height:
            self._accuse(evidence)
        elif height is not None and is_ballot(self.blocks[height]) and message.party not in self.convictions:
            self.signed.add(message)
            if key not in self._replayed_for and (
                self.judge.format.binds_evidence or message.party in self.judge.parties
            ):
                self._replayed_for.add(key)  # a ballot replaced its step, so checking it takes a replay up to there
                self._add_conviction(self._replay(height).find_conviction(evidence))

    def has_waiting(self, party: Party) -> bool:
        message = self._waiting.get((self.judge.position.slot, party))
        return bool(message and message.position == self.judge.position and not self.is_over)

    def advance(self) -> bool:
        """Judges one message, if any is due."""
        judge = self.judge
        for party in judge.parties if self._waiting and not self.is_over else ():
            message = self._waiting.get((judge.position.slot, party))
            if message and message.position == judge.position:
                with suppress(Unproven):
                    if party in judge.awaited:
                        self._accept(message)
                    else:
                        self._accuse_if_out_of_turn(message)
                    self._waiting.pop((message.position.slot, party), None)
                    return True
        return False

    def put_in(self, block: Block) -> bool:
        """Puts a ballot or the last step at its position, in place of what stands there. Returns whether it holds."""
        self.check_deferred()
        if (height := self.heights.get(block[0].position)) is None:
            return False
        judge = self.judge_at(height) if is_ballot(block) else self._replay(height)
        try:
            _judge_block(judge, block)
        except (Malformed, Cheating, Unproven):
            return False
        self._save(write_block(block))
        self._cut(height, judge)
        self._append(block)
        return True

    def judge_at(self, height: int) -> Judge:
        """A judge that has read the chain up to this height. Below the tip, that takes a replay."""
        if height == self.height:
            return self.judge
        if self._earlier_judges_revision != self.revision:
            self._earlier_judges, self._earlier_judges_revision = {}, self.revision
        judge = self._earlier_judges.get(height)
        if not judge or judge.position != self.positions[height]:
            judge = self._earlier_judges[height] = self._replay(height)
        return judge

    def doubtful_heights(self) -> list[int]:
        """Where the chain may have forked: the steps that are not final, and hold a message by a two-faced party."""
        if len(self.convictions) > 1 and len(set(self.judge.parties) - self.convictions.keys()) == 1:
            return []  # we have nobody to agree with, and going back could undo a conviction that we need
        two_faced = {party for party, conviction in self.convictions.items() if len(conviction.evidence) == 2}
        epoch_start = self.height - self.judge.position.step
        heights = range(max(self.final, epoch_start), self.height)
        return [height for height in heights if any(message.party in two_faced for message in self.blocks[height])]

    def convicted_at(self, position: Position) -> Collection[Party]:
        """The parties whose conviction would still hold if the chain ended at this position."""
        return [
            party
            for party, conviction in self.convictions.items()
            if len(conviction.evidence) == 2 or conviction.evidence[0].position.slot <= position.slot
        ]

    def go_back(self, height: int) -> None:
        self.check_deferred()  # a replay must not meet a false mix
        if height < self.height:
            self._cut(height, self._replay(height))
        self.judge.restart_step()

    def check_deferred(self) -> None:
        """Checks the mixes whose proofs were put off. If one is false, cuts the chain there and convicts its party."""
        try:
            self.judge.check_deferred()
        except BatchFailed:
            self._find_false_mix()
        self._note_checked()

    def end_with(self, abandon: Message) -> None:
        if self.judge.may_abandon(abandon):
            self.abandon = abandon
            self.revision += 1

    def _accept(self, message: Message) -> bool:
        needs_acks = bool(self.judge.round and self.judge.round.needs_acks)
        try:
            step = self.judge.accept(message)
        except Cheating:
            self._accuse([message])
            return False
        except BatchFailed:
            self._find_false_mix()
            return self.judge.position == message.position and self._accept(message)
        self._save(message.raw)
        if needs_acks:
            self.spoke_as_final[message.party] = message.position
        if step:
            self._append(step)
        self.signed.add(message)  # in place of any version that was still waiting
        for each in step:
            # Its quote may be a second claim, or one that was never sent.
            if each.kind is Kind.YIELD and not any(each.body[0] == other.raw for other in step):
                self.cross_check(read_message(self.header, each.body[0]))
        return True

    def _finish_behind_a_ballot(self, message: Message) -> None:
        """A complete last step ends the game even where we have a ballot, since its signers may have gone home."""
        position = message.position
        if position in self._last_steps and position in self.heights and not self.is_over:
            self.signed.add(message)
            judge = self.judge_at(self.heights[position])  # it keeps the sound versions, which may not be the first
            for each in (message, *(self.signed.step(party, position.slot) for party in judge.awaited)):
                if each and each.position == judge.position and each.party in judge.awaited:
                    with suppress(Cheating, Unproven):
                        if step := judge.accept(each):
                            self.put_in(step)

    def _append(self, block: Block) -> None:
        judge = self.judge
        for party in judge.convictions:  # a ballot of format 1 brings its own evidence
            self._evidence_at.setdefault(party, self.height)
        self.blocks.append(block)
        self._records.append([message.raw for message in block])
        self.positions.append(judge.position)
        self.heights[judge.position] = self.height
        self._moments.append(len(judge.protocol.moments))
        if judge.round and judge.round.is_last:
            self._last_steps.add(judge.position)
        self._note_checked()
        for key in [key for key in self._waiting if key[0] < judge.position.slot]:
            message = self._waiting.pop(key)
            if message not in block:
                self.signed.forget(message)
                self._accuse_if_out_of_turn(message)

    def _note_checked(self) -> None:
        if self.judge.all_checked and self.checked != self.height:
            self.checked = self.height
            self.revision += 1

    def _cut(self, height: int, judge: Judge) -> None:
        """Forgets what lies above this height. `judge` has read none of that."""
        for position in self.positions[height + 1 :]:
            del self.heights[position]
        del self.blocks[height:], self._records[height:], self.positions[height + 1 :], self._moments[height + 1 :]
        self._evidence_at = {
            party: min(at, height) for party, at in self._evidence_at.items() if party in judge.convictions
        }
        self.judge, self.checked, self.final = judge, min(self.checked, height), min(self.final, height)
        self.revision += 1

    def _replay(self, height: int) -> Judge:
        """A new judge that has read the chain up to this height, since a judge cannot go backwards.

        It has those of our convictions that still hold there.
        """
        judge = Judge(self.header, self._secrets, Checking.IN_BULK)
        for at, block in enumerate(self.blocks[:height]):
            judge.convictions |= {
                party: each for party, each in self.convictions.items() if self._evidence_at[party] == at
            }
            _judge_block(judge, block)
        judge.check_deferred()
        judge.checking = Checking.BY_SHUFFLE
        for party, conviction in self.convictions.items():
            if judge.find_conviction(conviction.evidence):
                judge.convictions[party] = conviction
        return judge

    def _find_false_mix(self) -> None:
        """A batch has failed, so judge the unchecked mixes again one by one, and convict the first false one."""
        trusted = self.blocks[self.checked :]
        self._cut(self.checked, self._replay(self.checked))
        self.judge.checking = Checking.AT_ONCE
        for [mix] in trusted:
            try:
                self._append(self.judge.accept(mix))
            except Cheating:
                self._accuse([mix])
                break
        self.judge.checking = Checking.BY_SHUFFLE

    def _has_room_for(self, message: Message) -> bool:
        sizes = [len(each.raw) for each in self._waiting.values() if each.party == message.party]
        return len(sizes) < limits.EARLY_MESSAGES and sum(sizes) + len(message.raw) <= limits.EARLY_BYTES

    def _accuse_if_out_of_turn(self, message: Message) -> None:
        if message.party not in self.judge.speakers_at.get(message.position, [message.party]):
            self._accuse([message])

    def _accuse(self, evidence: Sequence[Message]) -> None:
        self.check_deferred()
        self._add_conviction(self.judge.find_conviction(evidence))

    def _add_conviction(self, conviction: Conviction | None) -> None:
        """Keeps one conviction for each party.

        Two contradictory messages replace a single false one, because they prove cheating on any chain.
        """
        if not conviction or self.abandon:
            return
        party, earlier = conviction.party, self.convictions.get(conviction.party)
        if earlier and (len(earlier.evidence) >= len(conviction.evidence) or party not in self.judge.parties):
            return
        self.convictions[party] = conviction
        if conviction.holds_anywhere:
            self._evidence_at.setdefault(party, self.height)
        else:
            self._evidence_at[party] = self.heights[conviction.evidence[0].position]
        self.revision += 1
        self._save(conviction.raw)


def _judge_block(judge: Judge, block: Block) -> None:
    if is_ballot(block):
        judge.carry_ballot(block)
    elif tuple(message.party for message in block) != judge.awaited:
        raise Malformed
    else:
        for message in block:
            judge.accept(message)
