"""One node's chain of steps and ballots. Messages arrive in any order, and reach the judge in the right one."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress

from engine.contract import Seat
from p2p.judge.contradictions import SignedMessages
from p2p.judge.events import Reason
from p2p.judge.evidence import Cheating, Conviction, Unproven, pair
from p2p.judge.header import Header
from p2p.judge.judge import BatchFailed, Checking, Judge
from p2p.judge.message import STEP_KINDS, Kind, Message, Slot, StepPosition, read_message
from p2p.seat.packets import GO_BACK, Block, is_ballot, write_block
from p2p.wire import limits
from p2p.wire.encoding import Malformed, pack


class History:
    """Holds the chain of blocks, a judge that has read all of them, and the evidence against cheats.

    `receive` queues a message, and `advance` hands the next one that is due to the judge. A height is a number of
    blocks. Those below `final_height` never change. The few above it can still be cut off, if a cheat forked the chain.

    `save` is given each record as it takes effect, so that the same records in that order restore everything.
    """

    def __init__(self, header: Header, secrets: Mapping[Seat, int], save: Callable[[bytes], None]) -> None:
        self.header, self._secrets, self._save = header, secrets, save
        self.judge = Judge(header, secrets, Checking.BY_SHUFFLE)
        self.blocks: list[Block] = []
        self.positions = [self.judge.position]  # at each height
        self.heights = {self.judge.position: 0}
        self.side_blocks: dict[StepPosition, Block] = {}  # not on our chain, by the position that each leads to
        self.final_height = 0
        self.acknowledged_aside: set[StepPosition] = set()  # cut off, and then found to have every ack
        self.checked_height = 0  # the blocks above it are mixes whose proofs are checked when their shuffle ends
        self.abandoned: Message | None = None
        self.revision = 0  # rises whenever the checked blocks or the evidence change
        self._records: list[list[bytes]] = []  # each block's, as a transcript holds them
        self._moments = [0]  # how many had happened at each height
        self._last_steps: set[StepPosition] = set()  # where one more step would end the game
        self._evidence_at: dict[Seat, int] = {}  # before which block it goes in the transcript; by default, last
        self._signed = SignedMessages(header)
        self._waiting: dict[tuple[Slot, Seat], Message] = {}
        self._retried: set[tuple[StepPosition, Seat]] = set()

    @property
    def convictions(self) -> dict[Seat, Conviction]:
        return self.judge.convictions

    @property
    def is_over(self) -> bool:
        return not self.judge.round or bool(self.abandoned)

    @property
    def final_moments(self) -> int:
        """How many of the judge's moments can no longer be undone."""
        return self._moments[-1 if self.is_over else self.final_height]

    def sections(self, *, to_the_tip: bool = False) -> list[list[bytes]]:
        """The transcript after its header: each final block with the evidence that it needs, and then other evidence.

        Evidence may refer to a block that is not yet final, so once there is any, every checked block is included.
        """
        height = self.checked_height if to_the_tip or self.is_over or self.convictions else self.final_height
        sections = [*self._records[:height], [self.abandoned.raw] if self.abandoned else []]
        for seat, conviction in sorted(self.convictions.items(), reverse=True):
            at = self._evidence_at.get(seat, -1)
            sections[at] = [conviction.raw, *sections[at]]
        return sections

    def receive(self, message: Message) -> bool:
        """Take a message for any step. Returns whether it is news."""
        judge, slot = self.judge, message.position.slot
        if message.kind not in STEP_KINDS or message in self._signed:
            return False
        contradicts = self.cross_check(message)
        if slot < judge.position.slot or self.is_over:
            self._accuse_if_out_of_turn(message)
        elif message.seat in judge.seats and (message.position == judge.position or self._has_room_for(message)):
            # If a seat signed twice, we still judge the message that fits our position: the others may have taken it.
            if not contradicts or (message.position == judge.position and message.seat in judge.awaited):
                self._waiting[slot, message.seat] = message
            self._signed.add(message)
        return message in self._signed

    def recall(self, message: Message) -> None:
        """Take a message from the journal, which may hold it a second time after the chain went back."""
        if not self.receive(message) and message.position == self.judge.position and message.seat in self.judge.awaited:
            self._waiting[message.position.slot, message.seat] = message

    def cross_check(self, message: Message) -> bool:
        """Convicts the message's seat if it has signed something else that rules this out."""
        if earlier := self._signed.contradicted_by(message):
            self._accuse(pair(earlier, message))
        elif message.kind not in STEP_KINDS:
            self._signed.add(message)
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
        height, key = self.heights.get(message.position), (message.position, message.seat)
        if height == len(self.blocks):
            self._accuse(evidence)
        elif height is not None and is_ballot(self.blocks[height]) and message.seat not in self.convictions:
            self._signed.add(message)
            if key not in self._retried and (self.judge.version.binds_evidence or message.seat in self.judge.seats):
                self._retried.add(key)  # a ballot replaced its step, so checking it takes a replay up to there
                self._add_conviction(self._replay(height).find_conviction(evidence))

    def has_waiting(self, seat: Seat) -> bool:
        message = self._waiting.get((self.judge.position.slot, seat))
        return bool(message and message.position == self.judge.position and not self.is_over)

    def advance(self) -> bool:
        """Judge one message, if any is due."""
        judge = self.judge
        for seat in judge.seats if self._waiting and not self.is_over else ():
            message = self._waiting.get((judge.position.slot, seat))
            if message and message.position == judge.position:
                with suppress(Unproven):
                    if seat in judge.awaited:
                        self._accept(message)
                    else:
                        self._accuse_if_out_of_turn(message)
                    self._waiting.pop((message.position.slot, seat), None)
                    return True
        return False

    def extend(self, block: Block) -> bool:
        """Put a block in at its position, in place of any blocks above that. A refused block cuts nothing off."""
        for message in block:
            self.cross_check(message)
        if self.heights.get(block[0].position) != len(self.blocks):
            self.check_deferred()  # a replay must not meet a false mix
        if (height := self.heights.get(block[0].position)) is None:
            return False
        if is_ballot(block):
            return self._carry(block, height)
        if [message.seat for message in block] != list(self.judge.speakers_at[block[0].position]):
            return False
        if height < len(self.blocks) and not self._would_accept(block, height):
            return False
        self.go_back(height)
        if any(message not in block for message in self.judge.heard.values()):
            self._save(GO_BACK + pack(height))
            self.judge.restart_step()
        with suppress(Unproven):
            return all(map(self._accept, [message for message in block if message.seat not in self.judge.heard]))
        return False

    def ends_the_game(self, block: Block) -> bool:
        """Whether this is the game's last step, complete, at a position where our chain may have a ballot instead."""
        position = block[0].position
        return not is_ballot(block) and position in self._last_steps

    def position_after(self, block: Block) -> StepPosition:
        position, version = block[0].position, self.judge.version
        if not is_ballot(block):
            return position.after_step(block)
        ballot = version.read_ballot(block[0], [vote.seat for vote in block])
        if ballot.voters != tuple(vote.seat for vote in block):
            raise Malformed
        return position.after_ballot(version.epoch_after(position.epoch, ballot), block[0])

    def add_side_block(self, block: Block) -> None:
        """Remembers a block that is not on our chain, because a voter's trail passes through it."""
        self.side_blocks[self.position_after(block)] = block
        for message in block:
            self.cross_check(message)
            self._signed.add(message)

    def block_to(self, position: StepPosition) -> Block | None:
        height = self.heights.get(position)
        return self.blocks[height - 1] if height else self.side_blocks.get(position)

    def is_on_chain(self, block: Block) -> bool:
        return self.position_after(block) in self.heights

    def seats_at(self, height: int) -> Sequence[Seat]:
        epoch_start = height - self.positions[height].step
        return [vote.seat for vote in self.blocks[epoch_start - 1]] if epoch_start else range(len(self.header.players))

    def forkers(self, branches: Sequence[StepPosition]) -> Iterator[Conviction]:
        """Those who signed differently in the blocks that lead to these positions."""
        for messages in zip(*(self.block_to(branch) or () for branch in branches), strict=False):
            different = sorted({message.raw: message for message in messages}.values(), key=lambda each: each.raw)
            if len(different) > 1 and (conviction := self.judge.find_conviction(different[:2])):
                yield conviction

    def would_lose_evidence(self, height: int, against: Collection[Seat]) -> bool:
        """Whether going back to this height would cut off the step in which one of these seats cheated."""
        single = [
            each.evidence[0] for seat, each in self.convictions.items() if seat in against and not each.evidence[1:]
        ]
        return any(self.heights[message.position] > height for message in single)

    def go_back(self, height: int) -> None:
        if height < len(self.blocks):
            self.check_deferred()  # a replay must not meet a false mix
        if height < len(self.blocks):
            self._save(GO_BACK + pack(height))
            self._cut(height, self._replay(height))

    def check_deferred(self) -> None:
        """Checks the mixes whose proofs were put off. If one is false, cuts the chain there and convicts its seat."""
        try:
            self.judge.check_deferred()
        except BatchFailed:
            self._find_false_mix()
        self._note_checked()

    def trust_signed_blocks(self) -> None:
        """After a restart: a position is final if every seat has spoken at or after it, even if we lost the acks."""
        self.check_deferred()
        last = {message.seat: height for height, block in enumerate(self.blocks) for message in block}
        self.final_height = max(self.final_height, min(last.get(seat, 0) for seat in self.judge.seats))

    def abandon(self, message: Message) -> None:
        if self.judge.may_abandon(message):
            self.abandoned = message
            self.judge.on_the_word_of.add(message.seat)
            self.revision += 1

    def _accept(self, message: Message) -> bool:
        round = self.judge.round
        assert round
        try:
            step = self.judge.accept(message)
        except Cheating:
            self._accuse([message])
            return False
        except BatchFailed:
            self._find_false_mix()
            return self.judge.position == message.position and self._accept(message)
        self._save(message.raw)
        self._signed.add(message)
        if message.seat in self._secrets and round.needs_acks and self.judge.version.always_acknowledged:
            self.final_height = max(self.final_height, len(self.blocks))  # we speak only at a final position
        if step:
            self._append(step)
        for each in step:
            if each.kind is Kind.YIELD:  # its quote may be a second claim, or one that was never sent
                self.cross_check(read_message(self.header, each.body[0]))
        return True

    def _would_accept(self, step: Block, height: int) -> bool:
        judge = self._replay(height)
        judge.checking = Checking.AT_ONCE
        with suppress(Cheating, Unproven):
            return bool([judge.accept(message) for message in step][-1])
        return False

    def _carry(self, votes: Block, height: int) -> bool:
        self.check_deferred()
        if votes[0].position not in self.heights or not self._is_worth_a_replay(votes[0], height):
            return False
        judge = self.judge if height == len(self.blocks) else self._replay(height)
        known = dict(judge.convictions)
        try:
            ballot = judge.read_ballot(votes[0])
            judge.carry_ballot(votes)
        except Malformed:
            return False
        self._save(write_block(votes))
        if judge is not self.judge:
            self._cut(height, judge)
        for out in ballot.outs:
            if out.seat in judge.convictions and (out.reason is Reason.CONVICTED or out.seat in known):
                self._evidence_at.setdefault(out.seat, height)
        self._append(votes)
        return True

    def _is_worth_a_replay(self, vote: Message, height: int) -> bool:
        """The checks of a ballot that need no replay. Without them any seat could keep us replaying the game."""
        version, seats = self.judge.version, self.seats_at(height)
        with suppress(Malformed):
            ballot = version.read_ballot(vote, seats)
            return (
                sorted([*ballot.voters, *(out.seat for out in ballot.outs)]) == list(seats)
                and version.has_quorum(seats, ballot)
                and (not version.binds_evidence or all(map(self.judge.upholds, ballot.outs)))
            )
        return False

    def _append(self, block: Block) -> None:
        judge = self.judge
        for seat in b"".join(message.body[1] for message in block if message.kind is Kind.END and message.body[1:]):
            self._evidence_at.setdefault(seat, len(self.blocks))
        self.blocks.append(block)
        self._records.append([message.raw for message in block])
        self.positions.append(judge.position)
        self.heights[judge.position] = len(self.blocks)
        self._moments.append(len(judge.protocol.moments))
        if judge.round and judge.round.is_last:
            self._last_steps.add(judge.position)
        self._note_checked()
        for key in [key for key in self._waiting if key[0] < judge.position.slot]:
            message = self._waiting.pop(key)
            if message not in block:
                self._signed.forget(message)
                self._accuse_if_out_of_turn(message)

    def _note_checked(self) -> None:
        if self.judge.all_checked and self.checked_height != len(self.blocks):
            self.checked_height = len(self.blocks)
            self.revision += 1

    def _cut(self, height: int, judge: Judge) -> None:
        for block, position in zip(self.blocks[height:], self.positions[height + 1 :], strict=True):
            self.side_blocks[position] = block
            del self.heights[position]
        del self.blocks[height:], self._records[height:], self.positions[height + 1 :], self._moments[height + 1 :]
        self._evidence_at = {seat: at for seat, at in self._evidence_at.items() if at < height}
        for seat, conviction in judge.convictions.items():
            if not conviction.holds_anywhere:
                self._evidence_at.setdefault(seat, height)
        self.judge, self.checked_height, self.final_height = (
            judge,
            min(self.checked_height, height),
            min(self.final_height, height),
        )
        self.revision += 1

    def _replay(self, height: int) -> Judge:
        """A new judge that has read the chain up to this height, since a judge cannot go backwards.

        It has those of our convictions that still hold there.
        """
        judge = Judge(self.header, self._secrets, Checking.IN_BULK)
        for at in range(height + 1):
            judge.convictions |= {
                seat: self.convictions[seat] for seat, its in self._evidence_at.items() if its == at < height
            }
            if at < height and is_ballot(self.blocks[at]):
                judge.carry_ballot(self.blocks[at])
            elif at < height:
                for message in self.blocks[at]:
                    judge.accept(message)
        judge.check_deferred()
        judge.checking = Checking.BY_SHUFFLE
        for seat, conviction in self.convictions.items():
            if judge.find_conviction(conviction.evidence):
                judge.convictions[seat] = conviction
        return judge

    def _find_false_mix(self) -> None:
        """A batch has failed, so judge the unchecked mixes again one by one, and convict the first false one."""
        trusted = self.blocks[self.checked_height :]
        self._cut(self.checked_height, self._replay(self.checked_height))
        self.judge.checking = Checking.AT_ONCE
        for [mix] in trusted:
            try:
                self._append(self.judge.accept(mix))
            except Cheating:
                self._accuse([mix])
                break
        self.judge.checking = Checking.BY_SHUFFLE

    def _has_room_for(self, message: Message) -> bool:
        sizes = [len(each.raw) for each in self._waiting.values() if each.seat == message.seat]
        return len(sizes) < limits.EARLY_MESSAGES and sum(sizes) + len(message.raw) <= limits.EARLY_BYTES

    def _accuse_if_out_of_turn(self, message: Message) -> None:
        if message.seat not in self.judge.speakers_at.get(message.position, [message.seat]):
            self._accuse([message])

    def _accuse(self, evidence: Sequence[Message]) -> None:
        self.check_deferred()
        self._add_conviction(self.judge.find_conviction(evidence))

    def _add_conviction(self, conviction: Conviction | None) -> None:
        """Keeps one conviction for each seat.

        Two contradictory messages replace a single false one, because they prove cheating on any chain.
        """
        if not conviction or self.abandoned:
            return
        seat, earlier = conviction.seat, self.convictions.get(conviction.seat)
        if earlier and (len(earlier.evidence) >= len(conviction.evidence) or seat not in self.judge.seats):
            return
        self.convictions[seat] = conviction
        if not conviction.holds_anywhere:
            self._evidence_at[seat] = self.heights[conviction.evidence[0].position]
        elif self._evidence_at.get(seat) == len(self.blocks):
            del self._evidence_at[seat]
        self.revision += 1
        self._save(conviction.raw)
