"""The part of the oracle that watches the game: whether an honest party had the right to sign what it just did."""

from collections import defaultdict
from math import inf

from p2p.judge.message import STEP_KINDS, Kind
from tests.p2p.simulator.signatures import ballot_in, departures_in, is_present, messages_in, request_in

UNHEARD = 3.5  # seconds, as docs/agreement.md gives them
LEAST_PATIENCE = 5
NOTICING = 1.1  # a party looks at its timers once a second
RECOVERY = 5  # for a computer that is back to be heard, reminded and brought up to date


class Conduct:
    """Hooks itself into the world. `signed` lists all that each party's machine has signed, sent or not."""

    def __init__(self, world, cheats):
        self.world, self.cheats = world, cheats
        self.signed, self.signed_at = defaultdict(list), {}
        self.excuses = []  # like the world's troubles, for what the world does not see
        self.knew_a_cheat = set()  # the `end` messages whose signers held evidence
        self.on_abandon = lambda party: None
        self._late_until = defaultdict(lambda: -inf)  # for each seat
        self._status_times = {}
        self._heard = defaultdict(lambda: (-1.0, 0.0))  # for two parties: when the latest status was sent, and came
        self._unheard_until = defaultdict(lambda: -inf)
        self._acknowledged = defaultdict(set)  # by receiver and position
        self._stood = {}  # each party's position, and since when
        world.on_saved, world.on_sent, world.on_arrival = self._saved, self._sent, self._arrived

    def excuse(self, computers, seconds=inf):
        """Gives these computers a reason to be unheard or late."""
        self.excuses += [(computer, self.world.now, self.world.now + seconds) for computer in computers]

    def excuse_seat(self, seat, seconds):
        """Gives one player a reason to be late. That is none for their computer, unless the seat is a party itself."""
        self._late_until[seat.seat] = max(self._late_until[seat.seat], self.world.now + seconds)

    def of_kind(self, party, *kinds):
        return [message for message in self.signed[party] if message.kind in kinds]

    def note_position(self, node):
        for party in node.parties if node.machine else ():
            if self._stood.get(party.party, (None,))[0] != party.judge.position:
                self._stood[party.party] = party.judge.position, self.world.now

    def _sent(self, party, message):
        if message.kind is Kind.STATUS:
            self._status_times[message.raw] = self.world.now
        elif party.party not in self.cheats:
            assert message.raw in party.disk[: party.synced], f"a {message.kind} was sent before it was on the disk"

    def _arrived(self, receiver, packet):
        now = self.world.now
        for message in messages_in(packet):
            if message.kind is Kind.ACK or message.kind in STEP_KINDS:
                self._acknowledged[receiver, message.position].add(message.party)
            elif packet in self._status_times:
                sent_at, heard_at = self._heard[receiver, message.party]
                if self._status_times[packet] > sent_at:
                    self._heard[receiver, message.party] = self._status_times[packet], now
                    if now - heard_at >= UNHEARD:
                        self._unheard_until[receiver, message.party] = now

    def _saved(self, party, message):
        if message.raw in self.signed_at:
            return
        if party.party not in self.cheats:
            self._check(party, message)
        self.signed[party.party].append(message)
        self.signed_at[message.raw] = self.world.now

    def _check(self, party, message):
        if message.kind in STEP_KINDS:
            self._check_acknowledgements(party, message)
        match message.kind:
            case Kind.REQUEST:
                self._check_request(party, message)
            case Kind.HALT:
                self._check_halt(party, message)
            case Kind.VOTE:
                self._check_vote(party, message)
            case Kind.OUT | Kind.LEAVE:
                self._check_departures(party, message)
            case Kind.ABANDON:
                self.on_abandon(party)
            case Kind.END if party.judge.convictions:
                self.knew_a_cheat.add(message)

    def _check_acknowledgements(self, party, message):
        """Only a mix that follows a mix, and a move that follows a race, may go out before their position is final."""
        chain = party.machine.chain
        height = chain.heights.get(message.position, 0)
        before = {each.kind for each in chain.blocks[height - 1]} if height else set()
        if not height or (message.kind, True) in ((Kind.MIX, Kind.MIX in before), (Kind.MOVE, Kind.CLAIM in before)):
            return
        missing = set(party.judge.parties) - {party.party} - self._acknowledged[party.party, message.position]
        assert not missing, f"party {party.party} sent its {message.kind} before all had acknowledged the step"

    def _check_request(self, party, message):
        seats, parties = request_in(message)
        for other in parties - self._bound_against(party):
            self._check_silent(party, other)
        for seat in seats:
            assert self._has_stood(party), f"party {party.party} voted against seat {seat} before it was overdue"
            if self.world.now >= self._late_until[seat] + RECOVERY:
                self._check_late(party, self.world.seats[seat].party.party)
        for computer in {self.world.seats[seat].node for seat in seats} | {self.world.parties[p].node for p in parties}:
            self._check_people(party, {each.seat for each in computer.seats})

    def _check_people(self, party, seats):
        """Most of those who are present must want some of these seats out. With nobody present, it only follows."""
        present = [each.local for each in party.node.seats if is_present(each) and each.seat in party.judge.seats]
        asking = [local for local in present if isinstance(local.control, str) or seats & local.wishes.keys()]
        if present:
            assert 2 * len(asking) > len(present), f"party {party.party} voted against most of its people's will"
        else:
            requests = (each for each in self.world.wire.values() if each and each.kind is Kind.REQUEST)
            assert any(each.party != party.party for each in requests), f"the bots of party {party.party} began a vote"

    def _check_halt(self, party, message):
        bound_against = self._bound_against(party, message.position)
        for other, reason in ballot_in(message)[1].items():
            if reason == "silent" and other not in bound_against:
                self._check_silent(party, other)

    def _bound_against(self, party, position=None):
        """Those whom it has halted to drop: at this position, or in a decided attempt that could still be carried."""
        chain = party.machine.chain
        final = chain.positions[chain.final].slot
        halts = (halt for halt in self.of_kind(party.party, Kind.HALT) if halt.position.slot >= final)
        binding = (halt for halt in halts if halt.position == position or self._is_decided(halt))
        return {other for halt in binding for other in ballot_in(halt)[1]}

    def _is_decided(self, halt):
        """Whether every voter has halted for this attempt, and one has voted."""
        halted = {each.party for each in self._all_at(halt.position, Kind.HALT) if each.body == halt.body}
        return halted >= ballot_in(halt)[0] and self.has_votes(halt)

    def _all_at(self, position, kind):
        """What any party has signed there, by its machine or past it."""
        signed = (each for party in list(self.signed) for each in self.signed[party])
        messages = (*self.world.wire.values(), *signed)
        return [each for each in messages if each and each.kind is kind and each.position == position]

    def _check_vote(self, party, message):
        halts = self.of_kind(party.party, Kind.HALT)
        assert any(halt.position == message.position for halt in halts), f"party {party.party} voted with no halt"

    def has_votes(self, halt):
        """Whether any party has voted for this halt's ballot."""
        votes = self._all_at(halt.position, Kind.VOTE)
        return any(self.world.header.version == 1 or vote.body == halt.body[1:] for vote in votes)

    def _check_departures(self, party, message):
        for seat, requests in departures_in(message).items():
            player = self.world.seats[seat]
            assert requests or player.local.leaving or seat not in party.judge.seats, f"seat {seat} was given up"
            for request in requests:
                assert not self._is_withdrawn(request, seat, party), f"seat {seat} went out on a withdrawn request"

    def _is_withdrawn(self, request, seat, party):
        """Whether its honest signer has taken it back, and that has had time to reach this party."""
        signed = self.of_kind(request.party, Kind.REQUEST)
        if request.party in self.cheats or seat in request_in(signed[-1])[0]:
            return False
        withdrawal = next(each for each in signed[signed.index(request) :] if seat not in request_in(each)[0])
        heard_of = self._heard[party.party, request.party][0]
        return heard_of > self.signed_at[withdrawal.raw] + NOTICING and not self.world.weather.loss

    def _check_silent(self, party, other):
        if other in self.cheats:
            return
        now, pair = self.world.now, (party.party, other)
        unheard = now - self._heard[pair][1] >= UNHEARD or now - self._unheard_until[pair] <= NOTICING
        assert unheard or self._has_stood(party), f"party {party.party} voted against {other}, which was not silent"
        self._check_late(party, other)

    def _has_stood(self, party):
        patience = max(self.world.header.options["patience"], LEAST_PATIENCE)
        return self.world.now - self._stood[party.party][1] >= patience - 1e-6

    def _check_late(self, party, other):
        """No cheat can make an honest party late, unless that party or the voter has been in trouble."""
        if other in self.cheats:
            return
        world = self.world
        both = party.node.computer, world.parties[other].node.computer
        reasons = (*world.troubles, *self.excuses)
        troubled = any(computer in both and world.now < until + RECOVERY for computer, _, until in reasons)
        estranged = any(party.party not in ballot_in(halt)[0] for halt in self.of_kind(other, Kind.HALT))
        is_late = world.header.version < 3 and world.now < self._late_until[other] + RECOVERY
        is_flooded = self._owes_a_decline(party, other) or self._owes_a_decline(world.parties[other], party.party)
        is_held = (self.cheats and is_flooded) or self._may_be_unreminded(party, other)
        is_gone = self._stays_overdue(party, other) or self.of_kind(other, Kind.LEAVE)
        is_fair = troubled or estranged or is_late or is_held or is_gone
        assert is_fair, f"party {party.party} voted against {other}, which was playing"

    def _stays_overdue(self, party, other):
        """A second outage in one wait earns no more time, so the other may be overdue although it is back."""
        computer, stood_since = self.world.parties[other].node.computer, self._stood[party.party][1]
        outages = [each for each, _, until in self.world.troubles if each == computer and until > stood_since]
        return len(outages) > 1 and self._has_stood(party)

    def _owes_a_decline(self, party, other):
        """While the party was out of touch, a cheat had the other halt for many attempts. Each needs a decline."""
        away = [(since, until) for computer, since, until in self.world.troubles if computer == party.node.computer]
        declined_at = {each.body: self.signed_at[each.raw] for each in self.of_kind(party.party, Kind.DECLINE)}
        return any(
            halt.position == self._stood[other][0]
            and any(since <= self.signed_at[halt.raw] <= until for since, until in away)
            and self.world.now < declined_at.get(halt.body, inf) + RECOVERY
            for halt in self.of_kind(other, Kind.HALT)
        )

    def _may_be_unreminded(self, party, other):
        """After a restart, a party needs a majority's answers, and too few may be honest, present and in touch."""
        world, parties = self.world, party.judge.parties
        troubled = {computer for computer, _, until in world.troubles if world.now < until + RECOVERY}
        honest = [each for each in parties if each not in self.cheats and not self.of_kind(each, Kind.LEAVE)]
        answering = [each for each in honest if world.parties[each].node.computer not in troubled]
        was_off = any(computer == world.parties[other].node.computer for computer, _, _ in world.troubles)
        return was_off and 2 * len(answering) <= len(parties)
