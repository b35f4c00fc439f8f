"""What must hold of a simulated table, judged from the wire, the screens and the transcripts.

It has its own idea of a majority and of a rightful stall, and asks the product for neither. `conduct.py` checks each
signature as it is made, `progress.py` checks a table that stands still, and this file checks what is left at the end.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import combinations

import msgpack

from p2p.judge.ballot import Ballot, Out
from p2p.judge.compare import compare
from p2p.judge.events import Reason, Rebuilt, WentOut
from p2p.judge.evidence import is_evidence
from p2p.judge.judge import Checking, Judge
from p2p.judge.message import STEP_KINDS, Kind, sign
from p2p.judge.records import frame
from p2p.judge.verify import Verdict, verify
from p2p.wire.encoding import Malformed, pack
from tests.p2p.simulator.conduct import LEAST_PATIENCE, Conduct
from tests.p2p.simulator.node import message_in
from tests.p2p.simulator.progress import Progress
from tests.p2p.simulator.signatures import ballot_in, could_carry, departures_in


def final_chain(party):
    """Up to the result, since ballots after it may differ."""
    chain = party.machine.chain
    ends = [height for height, block in enumerate(chain.blocks) if block[0].kind is Kind.END]
    return chain.positions[: min([chain.final, *ends]) + 1]


def public(moment):
    """Two honest parties may hold different evidence against one cheat."""
    event = moment.event.public()
    return replace(event, offence=None) if isinstance(event, WentOut) else event


def is_ballot(block):
    return block[0].kind is Kind.VOTE


class Oracle:
    """`cheats` are parties. It takes over the world's `on_work`, and calls `on_work` of its own."""

    def __init__(self, world, cheats=()):
        self.world, self.cheats, self.games = world, set(cheats), {world.rules.name: world.rules}
        self.conduct = Conduct(world, self.cheats)
        self.progress = Progress(world, self.cheats, self.conduct)
        self.conduct.on_abandon = self._check_abandonment
        self.on_work = lambda node: None
        world.on_work = lambda node: (self.on_work(node), self.conduct.note_position(node))

    @property
    def running(self):
        return self.progress.running

    def sent(self, *kinds, by=None):
        by = set(range(len(self.world.parties))) - self.cheats if by is None else by
        return [each for each in self.world.wire.values() if each and each.kind in kinds and each.party in by]

    def run_out(self):
        """Until every honest party is done, or the table has stood still for longer than anyone's patience.

        While progress is owed, it waits ten times as long, or thirty if lost packets keep restarting the timers.
        """
        world, options = self.world, self.world.header.options
        still_for = max(options["patience"], LEAST_PATIENCE) + options["window"] + 4.5
        owed_for = still_for * (30 if world.weather.loss else 10)
        state, since = None, 0.0
        while world.now < 900:
            world.wait(0.5)
            heights = [each.machine.chain.height for each in self.running]
            state, since = heights, max(since if heights == state else world.now, world.troubled_until)
            still = world.now - since
            if still > (still_for if self.progress.unfinished() else 1.4) and (
                still > owed_for or not self.progress.is_owed()
            ):
                return

    def check(self):
        """Returns each running honest party's report."""
        for party in self.running:
            party.machine.report()  # as a real node does before its last write, since that checks the deferred mixes
        transcripts = {party: party.transcript() for party in self.running}
        found = {data: verify(BytesIO(data), self.games, secrets={}) for data in set(transcripts.values())}
        reports = {party: found[data] for party, data in transcripts.items()}
        self._check_signatures(reports)
        agreed = self._check_agreement(transcripts, reports)
        for party, report in reports.items():
            self._check_nothing_is_undone(party, report, agreed)
        for party in {data: party for party, data in transcripts.items()}.values():
            self._check_evidence_is_bound(party, reports[party])
            self._check_caveats(party, reports[party])
        self._check_forgeries()
        self.progress.check()
        return reports

    def _check_abandonment(self, party):
        assert not self.progress.could_go_on(including=[party]), "a game that could go on was abandoned"

    def _check_signatures(self, reports):
        header = self.world.header
        for (party, slot), messages in self.world.signed.items():
            assert party in self.cheats or len(messages) == 1, f"party {party} signed twice at {slot}"
        halts, declines = ({(m.party, m.position, m.body) for m in self.sent(k)} for k in (Kind.HALT, Kind.DECLINE))
        assert not halts & declines, "an honest party both halted and declined"
        for party, report in reports.items():
            convicted = {each.party for each in report.convictions}
            assert report.verdict is not Verdict.INVALID, f"the transcript of party {party.party} is invalid"
            assert convicted <= self.cheats, "an honest party is convicted"
            assert not convicted & {header.party_of[seat] for seat in report.winners}, "a convict's seat wins"
            live = party.machine.report()
            assert (live.verdict, live.scores, live.winners) == (report.verdict, report.scores, report.winners)
            assert {each.party for each in live.convictions} == convicted, "a conviction is not in the transcript"

    def _check_agreement(self, transcripts, reports):
        """Returns whether all honest parties are on one chain."""
        agreed, party_of = True, self.world.header.party_of
        for one, other in combinations(self.running, 2):
            ours, theirs = reports[one], reports[other]
            convictions = (*ours.convictions, *theirs.convictions)
            if ours.finished and theirs.finished:
                winning = {party_of[seat] for seat in (*ours.winners, *theirs.winners)}
                late_evidence = winning & {each.party for each in convictions}
                same = ours.scores == theirs.scores and (ours.winners == theirs.winners or late_evidence)
            else:
                shorter, longer = sorted((final_chain(one), final_chain(other)), key=len)
                same = shorter == longer[: len(shorter)]
            if not same or ours.abandoned or theirs.abandoned:
                agreed = False
                conflict = compare(BytesIO(transcripts[one]), BytesIO(transcripts[other]), self.games)
                named = {each.party for each in convictions if same or each.offence == "conflicting-votes"}
                named |= {party_of[seat] for seat in (conflict.cheats if conflict else ())}
                named |= self._forked_for_a_leaver(one, other, convictions)
                named |= self._voted_out_by_convicts(one, other) | self._voted_out_by_convicts(other, one)
                assert named, f"parties {one.party} and {other.party} have parted, and no cheat is named"
                assert named <= self.cheats, "two transcripts together blame an honest party"
        return agreed

    def _voted_out_by_convicts(self, follower, other):
        """Convicts that are a majority can vote out the party that removes them, and show that to one who is out.

        Returns the voters of such a ballot in the follower's chain, if its own transcript convicts all of them.
        """
        if follower.party in follower.judge.parties or other.party not in other.judge.parties:
            return set()
        ballots = (block for block in follower.machine.chain.blocks if block[0].kind is Kind.VOTE)
        voters = ({vote.party for vote in block} for block in ballots)
        against_it = next((each for each in voters if other.party not in each), set())
        return against_it if against_it <= follower.judge.convictions.keys() else set()

    def _forked_for_a_leaver(self, one, other, convictions):
        """Two cheats can acknowledge a step only to a party that is out, and show the players a fork of it.

        Returns the parties that are convicted of signing that very step twice.
        """
        if len(self.cheats) < 2 or all(each.party in each.judge.parties for each in (one, other)):
            return set()
        shared = [ours for ours, theirs in zip(final_chain(one), final_chain(other), strict=False) if ours == theirs]
        twice = (each for each in convictions if each.offence == "double-signature")
        return {each.party for each in twice if each.evidence[0].position.slot == shared[-1].slot}

    def _check_nothing_is_undone(self, party, report, agreed):
        chain = party.machine.chain
        events, shown = list(map(public, report.moments)), list(map(public, party.shown))
        after_the_game = chain.judge.protocol.result and shown[: len(events)] == events
        assert shown == events[: len(shown)] or after_the_game, f"party {party.party} showed something that was undone"
        for end in self.sent(Kind.END, by={party.party}):
            assert tuple(msgpack.unpackb(end.body[0])[0]) == report.scores, "a signed result has changed"
        if not (agreed and report.finished):
            return
        kept = {message for block in chain.blocks for message in block}
        ballots = [block[0].position for block in chain.blocks if is_ballot(block)]
        for message in self.sent(Kind.OPEN, Kind.MOVE, Kind.SHARES, by=set(party.judge.parties) - self.cheats):
            if message.kind is Kind.SHARES:
                assert message in kept or message.position in ballots, "a deal was made again, and no party went out"
            elif message.kind is Kind.OPEN or message.body[0].startswith((b"reveal", b"place")):
                assert message in kept, f"a card that party {message.party} showed was taken back"
        rebuilds = sum(isinstance(event, Rebuilt) for event in events)
        assert rebuilds <= len(ballots), "the pile was made again, and no party went out"
        if len(self.cheats) < 2:  # two can acknowledge in secret, and then claim a fork
            self._check_acknowledged_steps(chain)

    def _check_acknowledged_steps(self, chain):
        acks, parties = defaultdict(set), range(len(self.world.parties))
        for ack in self.sent(Kind.ACK, by=parties):
            acks[ack.position].add(ack.party)
        for position, signers in acks.items():
            if len(signers) >= len(parties) - position.epoch and position.step and self.world.header.version > 1:
                result_is_signed = position.slot > chain.judge.position.slot
                assert position in chain.heights or result_is_signed, "a step that all acknowledged was undone"

    def _check_evidence_is_bound(self, party, report):
        ends = {message for block in party.machine.chain.blocks for message in block if message.kind is Kind.END}
        is_bound = ends & self.conduct.knew_a_cheat or any(out.reason == "convicted" for out in report.outs)
        if is_bound and self.world.header.version > 1:
            kept = [self.world.header.raw, *(record for record in party.records() if not is_evidence(record))]
            cut = verify(BytesIO(b"".join(map(frame, kept))), self.games)
            assert cut.verdict is not Verdict.VALID, "the evidence can be cut out"

    def _check_caveats(self, party, report):
        """A result that rests on a vote, a walk-out or an abandonment says so."""
        header, chain = self.world.header, party.machine.chain
        if report.abandoned:
            assert (report.winners, report.played_out) == ((), False), "an abandoned game has a winner"
            assert party.party in {header.party_of[seat] for seat in report.on_the_word_of}
        if not report.finished or header.version == 1:
            return
        voters, gone = self._outs_before_the_result(chain)
        assert voters == {header.party_of[seat] for seat in report.on_the_word_of}, (
            "a result hides that it rests on a vote"
        )
        assert gone <= {out.seat for out in report.outs}, "a result hides that a seat went out"
        assert not gone & set(report.winners), "a seat that went out wins"
        assert report.played_out or len(gone) >= len(header.players) - 1, "a whole game is said to be cut short"
        by_ballot = {out.seat for out in report.outs if header.party_of[out.seat] not in party.judge.parties} & gone
        assert not report.played_out or len(by_ballot) < len(header.players) - 1, "a walk-over is said to be played out"
        for out in report.outs if header.version == 3 else ():
            assert (out.awaited is not None) == (out.reason == "left"), "a walk-out does not say who was awaited"

    def _outs_before_the_result(self, chain):
        """The parties that voted someone out as silent, and the seats that went."""
        header, voters, gone = self.world.header, set(), set()
        if not any(each.kind in (Kind.VOTE, Kind.OUT) for block in chain.blocks for each in block):
            return voters, gone
        for judge, block in self._walk(chain):
            if judge.protocol.result:
                break
            named = [each for each in block if each.kind is Kind.OUT]
            if is_ballot(block):
                staying, outs = ballot_in(block[0])
                voters |= staying if "silent" in outs.values() else set()
                proofs = (proof for _, reason, proof in msgpack.unpackb(block[0].body[0])[1] if reason == "left")
                named = [message_in(proof) for proof in proofs]
            for seat, requests in (each for message in named for each in departures_in(message).items()):
                if seat in judge.seats:
                    voters |= {
                        each.party
                        for each in requests
                        if set(header.seats_of([each.party])) & set(judge.seats) - {seat}
                    }
                    gone.add(seat)
            gone |= set(header.seats_of(outs)) if is_ballot(block) else set()
        return voters, gone

    def _walk(self, chain):
        """Each checked block, with a judge that has read those before it."""
        judge = Judge(self.world.header, {}, Checking.IN_BULK)
        judge.convictions |= chain.convictions
        for block in chain.blocks[: chain.checked]:
            yield judge, block
            if is_ballot(block):
                judge.carry_ballot(block)
            for message in () if is_ballot(block) else block:
                judge.accept(message)

    def _check_forgeries(self):
        """At every position, the cheats try a ballot of their own against all the honest parties."""
        header = self.world.header
        if not (self.cheats and self.running) or header.version == 1:
            return
        leaves = {leave.party: leave for leave in self.sent(Kind.LEAVE)}
        last = {each.party: each.position.slot for each in sorted(self.sent(*STEP_KINDS), key=lambda m: m.position)}
        for judge, _ in self._walk(max((each.machine.chain for each in self.running), key=lambda chain: chain.checked)):
            voters = tuple(party for party in judge.parties if party in self.cheats)
            others = [party for party in judge.parties if party not in voters]
            outs = [Out(p, Reason.LEFT, leaves[p].raw) if p in leaves else Out(p, Reason.SILENT) for p in others]
            backdated = any(last.get(party, (0, 0)) > judge.position.slot for party in others if party in leaves)
            too_few = not leaves.keys() >= set(others) and not could_carry(header, judge.parties, voters)
            if voters and (backdated or too_few):
                body = pack(Ballot(voters, tuple(outs)))
                with suppress(Malformed):
                    judge.carry_ballot(
                        [
                            sign(self.world.keys[p].signing, header.id, judge.position, p, Kind.VOTE, body)
                            for p in voters
                        ]
                    )
                    raise AssertionError("the cheats can forge another ending")
