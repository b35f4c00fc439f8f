"""Who keeps a ballot from passing. They become overdue too, or one of them could stall the table for ever."""

from collections.abc import Collection
from itertools import combinations, product

from p2p.judge.events import Reason
from p2p.judge.header import Party
from p2p.party.attempts import Attempt
from p2p.party.silence import Hindrance
from p2p.party.status import HEARTBEAT
from p2p.party.voting import Prospect, Voting

_ANSWER_WITHIN = 2 * HEARTBEAT  # after which a voter's answer counts as missing


def find_hindrances(voting: Voting, prospect: Prospect, stalling: Collection[Party], now: float) -> set[Hindrance]:
    """`stalling` are the silent parties that the table is waiting for."""
    hindering = _late_voters(voting, now)
    voters = voting.wanted_voters(prospect, now)
    if voters and voters.isdisjoint(voting.ballots.leaves):  # otherwise nobody can try again, whoever declined
        hindering |= _decliners(voting, prospect)
    # Such a leave does not fit our chain, and its signer can be neither a voter nor put out by it.
    hindering |= prospect.sound.intersection(voting.ballots.leaves)
    # These block every ballot, so they spare everyone. A cheat gains no time by changing the way in which it hinders.
    hindrances = {Hindrance(party, spared) for party, spared in product(hindering, prospect.judge.parties)}
    hindrances |= _holdouts(voting, prospect, stalling, now)
    return {each for each in hindrances if each.party != voting.party}


def _holdouts(voting: Voting, prospect: Prospect, stalling: Collection[Party], now: float) -> set[Hindrance]:
    """Those who have not joined a majority's request, each with every party that it does not ask to drop."""
    judge, sound, holdouts = prospect.judge, prospect.sound, set[Hindrance]()
    asked = voting.requests.against_parties(sound, judge.position, now)
    candidates = sorted(sound.intersection(stalling))
    for size in range(1, len(candidates) + 1):
        for going in combinations(candidates, size):
            requesters = {party for party in sound.difference(going) if asked[party].issuperset(going)}
            if voting.ballots.has_quorum(judge, requesters):
                pairs = product(sound.difference(going), going)
                holdouts.update(Hindrance(party, spared) for party, spared in pairs if spared not in asked[party])
    return holdouts


def _late_voters(voting: Voting, now: float) -> set[Party]:
    """Those whose halt is missing from an open attempt, or whose vote is missing beside ours."""
    late = set[Party]()
    for attempt in voting.attempts.binding():
        votes = voting.ballots.votes_for(attempt.position, attempt.ballot)
        missing = attempt.voters - attempt.halts.keys()
        if voting.party in votes:
            late |= attempt.voters - votes.keys()
        elif now - attempt.seen_at > _ANSWER_WITHIN:
            late |= missing
        else:
            late |= {voter for voter in missing if _has_no_grace(voting, attempt, voter)}
    return late


def _has_no_grace(voting: Voting, attempt: Attempt, voter: Party) -> bool:
    """Whether it asks for this ballot, and yet has declined here before.

    Two cheats could otherwise keep replacing the attempt by a new one. A voter that does not ask is right to decline.
    """
    silent = {out.party for out in attempt.ballot.outs if out.reason is Reason.SILENT}
    asks = silent.issubset(voting.requests.of(voter, attempt.position).parties)
    return asks and any(each.position == attempt.position and voter in each.declines for each in voting.attempts.ours())


def _decliners(voting: Voting, prospect: Prospect) -> set[Party]:
    """Those who declined our latest attempt with them."""
    here = [each for each in voting.attempts.ours() if each.position == prospect.judge.position]
    latest = {voter: attempt for attempt in (*here, *voting.attempts.binding()) for voter in attempt.voters}
    return {voter for voter, attempt in latest.items() if voter in attempt.declines}
