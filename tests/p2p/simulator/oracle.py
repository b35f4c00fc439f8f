"""What must hold of a simulated table, judged from the wire, the screens and the transcripts.

It has its own idea of a majority and of a rightful stall, and asks the product for neither.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import combinations
from math import inf

import msgpack

from engine.contract import HandEvent
from p2p.judge.ballot import Ballot, Out
from p2p.judge.compare import compare
from p2p.judge.events import Reason, WentOut
from p2p.judge.judge import Checking, Judge
from p2p.judge.message import STEP_KINDS, Kind, sign
from p2p.judge.verify import Verdict, verify
from p2p.wire.encoding import Malformed, pack


def is_majority(header, seats, voters):
    if header.version == 1:
        return 2 * len(voters) > len(seats)
    computers = defaultdict(list)
    for seat in seats:
        computers[header.players[seat].computer].append(seat)
    votes, weight = Counter(), 0
    for own in computers.values():
        people = [seat for seat in own if header.players[seat].kind != "bot"] or own
        # The last of them weighs a little more than the others.
        in_favour = sum((1.5 if seat == people[-1] else 1) * (1 if seat in voters else -1) for seat in people) > 0
        votes[in_favour] += 1
        weight += in_favour * len(set(own) & set(voters))
    return (votes[True], 2 * weight) > (votes[False], len(seats))


def voters_in(halt):
    return set(msgpack.unpackb(halt.body[0])[0])


def final_chain(node):
    """Up to the result, since ballots after it may differ."""
    history = node.machine.history
    ends = [height for height, block in enumerate(history.blocks) if block[0].kind is Kind.END]
    return history.positions[: min([history.final_height, *ends]) + 1]


def public(event):
    return (
        replace(event, cards=())
        if isinstance(event, HandEvent)
        else replace(event, offence=None)
        if isinstance(event, WentOut)
        else event
    )


class Oracle:
    """Call `trouble` for every honest seat that is given a reason to be unheard or late."""

    def __init__(self, world, cheats=()):
        self.world, self.cheats, self.troubled = world, set(cheats), defaultdict(float)
        self.honest = [node for node in world.nodes if node.seat not in self.cheats]
        self.games = {world.rules.name: world.rules}

    @property
    def running(self):
        return [node for node in self.honest if node.machine]

    def trouble(self, seats, seconds=inf):
        for seat in seats:
            self.troubled[seat] = max(self.troubled[seat], self.world.now + seconds)

    def sent(self, *kinds, by=None):
        by = {node.seat for node in self.honest} if by is None else by
        return [each for each in self.world.wire.values() if each and each.kind in kinds and each.seat in by]

    def unfinished(self):
        return [node for node in self.running if not (node.leaving or self.world.is_over([node.seat]))]

    def could_go_on(self, *, bound=True):
        """Whether some honest seats that are waiting could carry a ballot, given what they have already signed."""
        waiting = {node.seat: node for node in self.unfinished()}
        halts = self.sent(Kind.HALT) if bound else []
        left = {leave.seat for leave in self.sent(Kind.LEAVE) if self.world.nodes[leave.seat].machine}
        for size in range(1, len(waiting) + 1):
            for voters in map(set, combinations(waiting, size)):
                seats = min((waiting[seat].judge.seats for seat in voters), key=len)
                if not voters <= set(seats) or any(not voters <= voters_in(h) for h in halts if h.seat in voters):
                    continue
                proven = {seat for voter in voters for seat in waiting[voter].judge.convictions}
                proven |= set() if self.cheats else left  # a fork can strand a leave on the branch that is cut off
                enough = set(seats) <= voters | proven or is_majority(self.world.header, seats, voters)
                if enough and self.world.is_connected(voters):
                    return True
        return False

    def uninformed(self):
        finished = [node.seat for node in self.running if not node.judge.round and node.seat in node.judge.seats]
        return [
            node.seat for node in self.unfinished() if any(self.world.is_connected({node.seat, s}) for s in finished)
        ]

    def is_owed(self):
        return self.could_go_on() or self.uninformed()

    def check(self):
        for node in self.running:
            node.machine.report()  # as a real node does before its last write, since that checks the deferred mixes
        for node in self.honest:
            self.troubled[node.seat] = max(self.troubled[node.seat], node.down_until)
        transcripts = {node.seat: node.transcript() for node in self.running}
        found = {data: verify(BytesIO(data), self.games, secrets={}) for data in set(transcripts.values())}
        reports = {seat: found[data] for seat, data in transcripts.items()}
        self.check_signatures(reports)
        agreed = self.check_agreement(transcripts, reports)
        self.check_nothing_is_undone(reports, agreed)
        self.check_votes()
        self.check_forgeries()
        self.check_progress()
        return reports

    def check_signatures(self, reports):
        for (seat, slot), messages in self.world.signed.items():
            assert seat in self.cheats or len(messages) == 1, f"seat {seat} signed twice at {slot}"
        for seat, report in reports.items():
            convicted = {each.seat for each in report.convictions}
            assert report.verdict is not Verdict.INVALID, f"the transcript of seat {seat} is invalid"
            assert convicted <= self.cheats, "an honest seat is convicted"
            assert not convicted & set(report.winners), "a convicted seat wins"
            live = self.world.nodes[seat].machine.report()
            assert (live.verdict, live.scores, live.winners) == (report.verdict, report.scores, report.winners)
            assert {each.seat for each in live.convictions} == convicted, "a conviction is not in the transcript"

    def check_agreement(self, transcripts, reports):
        """Returns whether all honest seats are on one chain."""
        agreed = True
        for one, other in combinations(self.running, 2):
            ours, theirs = reports[one.seat], reports[other.seat]
            convictions = (*ours.convictions, *theirs.convictions)
            if ours.finished and theirs.finished:
                convicted = {each.seat for each in convictions}
                winners = {ours.winners, theirs.winners}
                same = ours.scores == theirs.scores and (len(winners) == 1 or convicted & set().union(*winners))
            else:
                shorter, longer = sorted((final_chain(one), final_chain(other)), key=len)
                same = shorter == longer[: len(shorter)]
            if not same or ours.abandoned or theirs.abandoned:
                agreed = False
                conflict = compare(BytesIO(transcripts[one.seat]), BytesIO(transcripts[other.seat]), self.games)
                named = {each.seat for each in convictions if same or each.offence == "conflicting-votes"}
                named |= set(conflict.cheats if conflict else ()) | self.forked_for_a_leaver(one, other, convictions)
                assert named, f"seats {one.seat} and {other.seat} have parted, and no cheat is named"
                assert named <= self.cheats, "two transcripts together blame an honest seat"
        return agreed

    def forked_for_a_leaver(self, one, other, convictions):
        """Two cheats can acknowledge a step only to a seat that is out, and show the players a fork of it.

        Returns the seats that are convicted of signing that very step twice.
        """
        if len(self.cheats) < 2 or all(node.seat in node.judge.seats for node in (one, other)):
            return set()
        shared = [ours for ours, theirs in zip(final_chain(one), final_chain(other), strict=False) if ours == theirs]
        twice = (each for each in convictions if each.offence == "double-signature")
        return {each.seat for each in twice if each.evidence[0].position.slot == shared[-1].slot}

    def check_nothing_is_undone(self, reports, agreed):
        for node in self.running:
            report, history = reports[node.seat], node.machine.history
            events = [public(moment.event) for moment in report.moments]
            shown = [public(event) for event in node.shown]
            after_the_game = history.judge.protocol.result and shown[: len(events)] == events
            assert shown == events[: len(shown)] or after_the_game, f"seat {node.seat} showed something that was undone"
            for end in self.sent(Kind.END, by={node.seat}):
                assert tuple(msgpack.unpackb(end.body[0])[0]) == report.scores, "a signed result has changed"
            if not (agreed and report.finished):
                continue
            kept = {message for block in history.blocks for message in block}
            for message in self.sent(Kind.OPEN, Kind.MOVE, by=set(node.judge.seats) - self.cheats):
                shows_a_card = message.kind is Kind.OPEN or message.body[0].startswith((b"show", b"place"))
                assert message in kept or not shows_a_card, f"a card that seat {message.seat} showed was taken back"
            if len(self.cheats) < 2:  # two can acknowledge in secret, and then claim a fork
                self.check_acknowledged_steps(history)

    def check_acknowledged_steps(self, history):
        acks = defaultdict(set)
        for ack in self.sent(Kind.ACK, by=range(len(self.world.nodes))):
            acks[ack.position].add(ack.seat)
        for position, seats in acks.items():
            everyone = len(self.world.nodes) - position.epoch
            if len(seats) >= everyone and position.step and self.world.header.version > 1:
                result_is_signed = position.slot > history.judge.position.slot
                assert position in history.heights or result_is_signed, "a step that all acknowledged was undone"

    def check_votes(self):
        """The first halt against an honest seat comes while it is in trouble, or just after."""
        first = {}
        for halt in self.sent(Kind.HALT):
            for seat, reason, _ in msgpack.unpackb(halt.body[0])[1]:
                if reason == "silent" and seat not in self.cheats:
                    first.setdefault(seat, (self.world.sent_at[halt.raw], halt.seat))
        for seat, (when, voter) in first.items():
            # Cheats can hold the others' requests until the table moves on, and a seat that is bound elsewhere is late.
            bound = any(halt.seat == seat for halt in self.sent(Kind.HALT))
            slack = inf if self.cheats or bound else 5
            # One that has itself halted against the voter will never answer it again.
            estranged = any(
                halt.seat == seat and voter not in voters_in(halt) and self.world.sent_at[halt.raw] < when
                for halt in self.sent(Kind.HALT)
            )
            assert estranged or (self.troubled[seat] and when < self.troubled[seat] + slack), (
                f"seat {voter} voted against a seat that was playing"
            )

    def check_forgeries(self):
        """At every position, the cheats try a ballot of their own against all the honest seats."""
        if not (self.cheats and self.running) or self.world.header.version == 1:
            return
        header, history = (
            self.world.header,
            max((node.machine.history for node in self.running), key=lambda h: h.checked_height),
        )
        leaves = {leave.seat: leave for leave in self.sent(Kind.LEAVE)}
        last = {
            message.seat: message.position.slot for message in sorted(self.sent(*STEP_KINDS), key=lambda m: m.position)
        }
        judge = Judge(header, {}, Checking.IN_BULK)
        judge.convictions |= history.convictions
        for block in history.blocks[: history.checked_height]:
            voters = tuple(seat for seat in judge.seats if seat in self.cheats)
            others = [seat for seat in judge.seats if seat not in voters]
            outs = [Out(s, Reason.LEFT, leaves[s].raw) if s in leaves else Out(s, Reason.SILENT) for s in others]
            backdated = any(last.get(seat, (0, 0)) > judge.position.slot for seat in others if seat in leaves)
            too_few = not leaves.keys() >= set(others) and not is_majority(header, judge.seats, voters)
            if voters and (backdated or too_few):
                body = pack(Ballot(voters, tuple(outs)))
                with suppress(Malformed):
                    judge.carry_ballot(
                        [
                            sign(self.world.keys[s].signing, header.id, judge.position, s, Kind.VOTE, body)
                            for s in voters
                        ]
                    )
                    raise AssertionError("the cheats can forge another ending")
            if block[0].kind is Kind.VOTE:
                judge.carry_ballot(block)
            for message in block if block[0].kind is not Kind.VOTE else ():
                judge.accept(message)

    def check_progress(self):
        assert not self.could_go_on(), "deadlock"
        assert not self.uninformed(), f"seats {self.uninformed()} never learn how the game ended"
