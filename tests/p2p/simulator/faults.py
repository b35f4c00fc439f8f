"""Faults to put into the product, one at a time, to show that the searches can fail."""

from dataclasses import replace
from functools import partial
from unittest.mock import patch

from p2p.judge.judge import Judge
from p2p.judge.message import Kind
from p2p.judge.rounds import Round
from p2p.party.attempts import Attempts
from p2p.party.ballots import Ballots
from p2p.party.chain import Chain
from p2p.party.forks import Forks
from p2p.party.machine import PartyMachine, Sync
from p2p.party.requests import NO_REQUEST, Requests
from p2p.party.voting import Prospect, Voting


def a_card_is_opened_without_waiting_for_acknowledgements():
    return patch("p2p.judge.dealer.Round", partial(Round, needs_acks=False))


def requests_never_expire():
    """None is withdrawn, and each holds at every later position."""
    of, next_own = Requests.of, Requests.next_own
    return patch.multiple(
        Requests,
        of=lambda requests, party, since: of(requests, party, since._replace(epoch=0, step=0)),
        next_own=lambda requests, wanted, at: None if wanted == NO_REQUEST else next_own(requests, wanted, at),
    )


def halts_and_votes_are_not_synced():
    sign_and_send = PartyMachine._sign_and_send

    def without_sync(machine, position, content, now):
        is_sent = sign_and_send(machine, position, content, now)
        if is_sent and content[0] in (Kind.HALT, Kind.VOTE):
            machine.outbox.remove(Sync())
        return is_sent

    return patch.object(PartyMachine, "_sign_and_send", without_sync)


def a_leave_counts_at_any_step():
    read_leave = Judge._read_leave

    def as_if_at_the_start(judge, message):
        return read_leave(judge, replace(message, epoch=0, step=0, history=judge.header.id))

    return patch.object(Judge, "_read_leave", as_if_at_the_start)


def wrapped_evidence_fills_a_slot():
    receive_evidence = Chain.receive_evidence

    def fill(chain, evidence):
        for message in evidence:
            chain.signed._steps[message.party].setdefault(message.position.slot, message)
        receive_evidence(chain, evidence)

    return patch.object(Chain, "receive_evidence", fill)


def any_double_signature_permits_a_rollback():
    ballot_height = Forks.ballot_height

    def go_back(forks):
        chain = forks.chain
        if forks.attempts.halted_at or not (
            chain.has_convict and any(each.evidence[1:] for each in chain.convictions.values())
        ):
            return ballot_height(forks)
        chain.final = max(0, chain.height - 2)
        return chain.final

    return patch.object(Forks, "ballot_height", go_back)


def a_vote_that_goes_unanswered_is_given_up():
    """The party plays on, and whoever held the last vote back keeps it for later."""
    send_status = PartyMachine._send_status

    def give_up(machine, now):
        if machine.ballots.votes.get(machine.party) and any(
            now - each.seen_at > 3 for each in machine.attempts.binding()
        ):
            machine.attempts._halted.clear()
        send_status(machine, now)

    return patch.object(PartyMachine, "_send_status", give_up)


def an_open_attempt_does_not_limit_the_next():
    """A party tries a ballot that excludes its earlier one, although nobody has declined that."""
    prospect = Voting.prospect

    def with_everyone(voting):
        judge = prospect(voting).judge
        return Prospect(judge, frozenset(judge.parties).difference(voting.ballots.proven_outs(judge)))

    return patch.object(Voting, "prospect", with_everyone)


def no_ballot_with_a_silent_party_has_a_majority():
    return patch.object(Ballots, "is_enough", lambda ballots, judge, ballot: not ballot.gives("silent"))


def a_decline_frees_nobody():
    return patch.object(Attempts, "is_void", lambda attempts, attempt: False)
