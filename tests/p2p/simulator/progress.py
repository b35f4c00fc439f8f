"""The part of the oracle that knows a rightful stall from a deadlock."""

from itertools import combinations

from p2p.judge.message import Kind
from tests.p2p.simulator.signatures import ballot_in, is_majority, is_present


class Progress:
    def __init__(self, world, cheats, conduct):
        self.world, self.cheats, self.conduct = world, cheats, conduct

    @property
    def running(self):
        return [each for each in self.world.parties if each.machine and each.party not in self.cheats]

    def unfinished(self):
        return [each for each in self.running if not (each.is_done or each.is_leaving)]

    def is_owed(self):
        return self.are_all_in_touch() or self.could_go_on() or self.uninformed()

    def check(self):
        assert not self.are_all_in_touch(), "deadlock, with no cheat and every computer in touch"
        assert not self.could_go_on(), "deadlock"
        assert not self.uninformed(), f"parties {self.uninformed()} never learn how the game ended"

    def are_all_in_touch(self):
        """Whether the game stands still although nobody cheats, sleeps or is missing. Nothing excuses that."""
        world = self.world
        return (
            not self.cheats
            and self.unfinished()
            and len(self.running) == len(world.parties)
            and world.is_connected(range(len(world.parties)))
            # A real party that is out goes home, so two whose own link is broken cannot count on it as a relay.
            and world.is_connected([each.party for each in self.running if each.party in each.judge.parties])
            and not any(self._sleeps(party) for party in self.running)
        )

    def uninformed(self):
        finished = [each.party for each in self.running if not each.judge.round and each.party in each.judge.parties]
        return [
            each.party
            for each in self.unfinished()
            if any(self.world.is_connected({each.party, other}) for other in finished)
        ]

    def could_go_on(self, *, bound=True, including=()):
        """Whether some honest parties that are waiting could carry a ballot, given what they have already signed."""
        waiting = self.unfinished()
        if self.world.header.version < 3:  # where only a ballot gets past a sleeping phone
            waiting = [each for each in waiting if not self._sleeps(each)]
        groups = (group for size in range(len(waiting)) for group in combinations(waiting, size + 1))
        return any(
            set(including) <= set(group) and self._is_enough(group) and not (bound and self._is_bound_elsewhere(group))
            for group in groups
        )

    def _is_enough(self, group):
        voters, parties = {each.party for each in group}, min((each.judge.parties for each in group), key=len)
        if not (voters <= set(parties) and self.world.is_connected(voters)):
            return False
        if set(parties) <= voters | self._proven(group) and not any(map(self._sleeps, group)):
            return True
        seats = (seat for each in group for seat in each.node.seats if seat.seat in each.judge.seats)
        return any(map(is_present, seats)) and is_majority(self.world.header, parties, voters)

    def _proven(self, group):
        """Those against whom one of the group holds evidence, or an honest leave that fits its chain."""
        proven = {
            party
            for holder in group
            for party, conviction in holder.judge.convictions.items()
            if len(conviction.evidence) == 2 or self._can_reach(group, conviction.evidence[0].position)
        }
        for leave in self._held(group, Kind.LEAVE):
            named = set(b"".join(leave.body[1:]))
            if leave.party not in self.cheats and self._can_reach(group, leave.position) and named <= proven:
                proven.add(leave.party)
        return proven

    def _can_reach(self, group, position):
        """A message proves something only on its own branch, and a party on the other side of a fork cannot follow."""
        chains = [each.machine.chain.heights for each in group if position in each.machine.chain.heights]
        return bool(chains) and all(
            position in each.machine.chain.heights or any(each.judge.position in chain for chain in chains)
            for each in group
        )

    def _is_bound_elsewhere(self, group):
        """Whether one of them has halted against another, and cannot know that nobody relies on that halt."""
        voters = {each.party for each in group}
        halts = (halt for each in group for halt in self._held([each], Kind.HALT) if halt.party == each.party)
        return any(not voters <= ballot_in(halt)[0] and not self._is_released(halt, group) for halt in halts)

    def _is_released(self, halt, group):
        voters, declines = ballot_in(halt)[0], self._held(group, Kind.DECLINE)
        gone = {leave.party for leave in self._held(group, Kind.LEAVE)}
        gone |= {party for each in group for party in each.judge.convictions}
        declined = any((each.position, each.body) == (halt.position, halt.body) for each in declines)
        return (declined or voters & gone) and not self.conduct.has_votes(halt)

    def _held(self, group, kind):
        """The messages of this kind that are on the group's disks."""
        signed = (message for each in group for message in self.conduct.of_kind(each.party, kind))
        known = {*signed, *(each for each in self.world.wire.values() if each and each.kind is kind)}
        return sorted((each for each in known if any(each.raw in p.disk for p in group)), key=lambda each: each.raw)

    def _sleeps(self, party):
        seats = (each for each in party.node.seats if each.party is party and each.seat in party.judge.seats)
        return any(each.local.asleep and not (each.local.level or each.local.leaving) for each in seats)
