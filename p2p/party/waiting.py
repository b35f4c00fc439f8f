"""Whom the table is waiting for. This keeps the timers in `silence.py` running, and tells the players."""

from collections.abc import Collection
from dataclasses import dataclass

from engine.contract import Priority, Seat
from p2p.judge.header import Party
from p2p.judge.message import Kind
from p2p.judge.options import LEAST_PATIENCE
from p2p.judge.rounds import Round, Task
from p2p.notices import Waiting
from p2p.party.acks import Acks
from p2p.party.chain import Chain
from p2p.party.hindering import find_hindrances
from p2p.party.named_seats import NamedSeats
from p2p.party.outlook import Outlook
from p2p.party.own_seats import OwnSeats
from p2p.party.silence import Hindrance, Silence, Wait
from p2p.party.voting import Prospect, Voting

_USUAL_CONFIRMATION = 0.75  # seconds; a shorter wait for acknowledgements is not worth a word


@dataclass
class Watch:
    """Call `update` whenever the party has come to rest. `waiting` is what its players should be shown."""

    chain: Chain
    acks: Acks
    voting: Voting
    silence: Silence
    named_seats: NamedSeats
    seats: OwnSeats
    waiting: Waiting | None = None
    _height: int = 0
    _height_since: float = 0.0

    def update(self, now: float, *, would_shelve: bool) -> None:
        prospect = None if self.silence.is_calm and self.voting.is_idle else self.voting.prospect()
        chain, judge = self.chain, self.chain.judge
        assert judge.round
        task, seats = self._awaited(judge.round)
        parties: Collection[Party] = judge.header.parties_of(seats)
        named = self._named(parties, judge.round) if task is Task.MOVE and judge.format.names_seats else {}
        unnamed = [seat for seat in seats if judge.header.party_of[seat] not in named]
        seats = tuple(sorted(set(unnamed).union(*named.values())))

        hindrances, ignoring, unwanted = set[Hindrance](), set[Party](), set[Party]()
        if prospect:
            hindrances = find_hindrances(self.voting, prospect, self.silence.stalling, now)
            hindering = {each.party for each in hindrances}
            ignoring = {party for party in parties if self._ignores_a_vote(party, now)}
            unwanted = self._unwanted(now)
            voters = self._voters(prospect, now)
            parties = set(parties) - voters
            if hindering or self.voting.has_stopped:
                task, seats = Task.VOTE, judge.protocol.seats_in(hindering if voters else hindering.union(parties))
        key, patience = (judge.position, chain.final), self._patience(judge.round)
        self.silence.time(Wait(key, patience, parties, named, hindrances, ignoring, unwanted), now)

        if not prospect and (would_shelve or not self.silence.is_calm):
            prospect = self.voting.prospect()
        unreachable = self.silence.unreachable.intersection(judge.parties)
        if prospect and unreachable and not self.voting.can_go_on_without(prospect, unreachable):
            self.silence.note_isolation(now)
        self._show(Waiting(task, seats, judge.seats), prospect, now, would_shelve)

    def _awaited(self, round: Round) -> tuple[Task, tuple[Seat, ...]]:
        """A seat is awaited only if the messages that we hold, and can pass on, are enough for its party to act."""
        judge = self.chain.judge
        if missing := self.acks.missing:
            return Task.CONFIRM, judge.protocol.seats_in(missing)
        return round.task, self._holding_up(judge.awaited_seats, round)

    def _holding_up(self, seats: Collection[Seat], round: Round) -> tuple[Seat, ...]:
        """In a race, a seat that need not move holds nobody up until there is a claim for it to yield to."""
        has_claim = any(each.kind in (Kind.CLAIM, Kind.OUT) for each in self.chain.judge.heard.values())
        if round.ask and not has_claim:
            return tuple(seat for seat in seats if Priority.WAIT not in round.ask.choices[seat]) or tuple(seats)
        return tuple(seats)

    def _named(self, parties: Collection[Party], round: Round) -> dict[Party, tuple[Seat, ...]]:
        """The seats that these parties say they are waiting for. A party that names none is left out."""
        assert round.ask
        named = {}
        for party in parties:
            is_ours = party == self.seats.party
            said = self.seats.awaited if is_ours else self.named_seats.of(party, self.chain.judge.position)
            if seats := [seat for seat in said if seat in round.ask.choices and seat in self.chain.judge.seats]:
                named[party] = self._holding_up(seats, round)
        return named

    def _voters(self, prospect: Prospect, now: float) -> frozenset[Party]:
        """Those who can send only what a ballot needs.

        They have halted with us or are about to, or may not acknowledge a step because a convict is in.
        """
        if self.voting.has_stopped:
            return prospect.sound.union(*(attempt.halts for attempt in self.voting.attempts.binding()))
        if voters := self.voting.wanted_voters(prospect, now):
            return voters
        return prospect.sound if self.chain.has_convict and self.acks.missing else frozenset()

    def _unwanted(self, now: float) -> set[Party]:
        """Those whom two others ask to drop. If most are honest, any majority against a cheat has two honest ones."""
        judge = self.chain.judge
        others = [party for party in judge.parties if party != self.seats.party]
        asked = self.voting.requests.against_parties(others, judge.position, now)
        return {party for party in others if sum(party in asked[asker] for asker in others if asker != party) >= 2}

    def _patience(self, round: Round) -> float:
        options = self.chain.header.options
        window = options["window"] if round.ask and round.ask.is_race else 0
        # Nobody is overdue while their own clock still runs, or before the move that it makes can arrive.
        on_the_clock = options["turn-time"] + LEAST_PATIENCE if round.ask and options["turn-time"] else 0
        return float(max(options["patience"], LEAST_PATIENCE, on_the_clock) + window)

    def _ignores_a_vote(self, party: Party, now: float) -> bool:
        """Whether a vote against one of its seats has stood unchanged for long enough to have reached it."""
        judge, requests = self.chain.judge, self.voting.requests
        for seat in self.silence.overdue_seats.intersection(judge.header.seats_of([party])):
            votes = requests.against_seat(seat, judge.position, judge.parties)
            steady = [vote for vote in votes if requests.unchanged_for(vote.party, now) >= LEAST_PATIENCE]
            if 2 * len(steady) > len(judge.parties):
                return True
        return False

    def _show(self, waiting: Waiting, prospect: Prospect | None, now: float, would_shelve: bool) -> None:
        if self._height != self.chain.height:
            self._height, self._height_since = self.chain.height, now
        if waiting.task is Task.CONFIRM and now - self._height_since < _USUAL_CONFIRMATION:
            return
        if prospect:
            waiting = Outlook(self.voting, prospect, self.silence, self.seats, now).add_to(waiting, would_shelve)
        if waiting != self.waiting:
            self.waiting = waiting
