"""What a `Mischief` can do. A trick gets the message that is about to be sent, and some victims.

Some tricks act once. Others change how the cheat behaves from then on, and most of those need a vote to be under way.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import count, cycle

from p2p.judge.ballot import Ballot, Out
from p2p.judge.departures import Departure, Request, read_request
from p2p.judge.events import Reason
from p2p.judge.message import STEP_KINDS, Kind
from p2p.party.attempts import attempt_body
from p2p.party.status import read_status, write_status
from p2p.wire.encoding import pack
from tests.p2p.simulator.signatures import ballot_in

TRICKS = []
LONG = 7.0  # seconds; longer than the least patience


def trick(*, to_all=False, in_a_vote=False):
    """`to_all`: it has no use for a choice of victims. `in_a_vote`: it does nothing until a party is to be dropped."""

    def register(function):
        function.to_all, function.in_a_vote = to_all, in_a_vote
        TRICKS.append(function)
        return function

    return register


# Against one message.


@trick()
def withhold(cheat, message, victims):
    cheat.swaps |= {(message.raw, victim): None for victim in victims}


@trick()
def delay(cheat, message, victims):
    withhold(cheat, message, victims)
    cheat.post(victims, message, after=LONG)


@trick()
def fall_silent(cheat, message, victims):
    cheat.edits.append(lambda each, receiver: None if receiver in victims else each)


def swap(cheat, message, victims, other):
    cheat.swaps |= {(message.raw, victim): other.raw for victim in victims}


@trick()
def fork(cheat, message, victims):
    swap(cheat, message, victims, cheat.other_version(message))


@trick()
def falsify(cheat, message, victims):
    body = [*message.body[:-1], message.body[-1][:-1] + b"?"] if message.body else [b"?"]
    swap(cheat, message, victims, cheat.signed(message.position, message.kind, *body))


# With evidence, and with messages that are out of place.


@trick()
def wrap_an_aside_and_fork(cheat, message, victims):
    for party in cheat.peers:
        for kind in sorted(set(Kind) - STEP_KINDS, reverse=True):
            cheat.world.deliver_quietly(cheat.party, party, pack([cheat.signed(message.position, kind).raw]))
    fork(cheat, message, victims)


@trick()
def wrap_an_aside_and_falsify_where_a_ballot_stands(cheat, message, victims):
    for block in cheat.chain.blocks:
        if block[0].kind is Kind.VOTE:
            cheat.post(cheat.peers, pack([cheat.signed(block[0].position, Kind.ACK).raw]))
            cheat.post(victims, pack([cheat.signed(block[0].position, Kind.SHARES, b"false").raw]), after=0.001)


@trick(to_all=True)
def replay_and_wrap_everything(cheat, message, victims):
    packets = [each.raw for each in cheat.seen(*Kind)][-40:]
    pairs = [pack(sorted(two)) for two in zip(packets, packets[2:], strict=False)]
    cheat.post(victims, *packets, *(pack([packet]) for packet in packets), *pairs)


@trick()
def sign_twice_for_a_step_that_never_comes(cheat, message, victims):
    cheat.post(victims, cheat.twice(message.position._replace(epoch=7, step=9999)))


@trick()
def speak_out_of_place(cheat, message, victims):
    cheat.post(victims, cheat.signed(cheat.chain.positions[max(0, cheat.chain.height - 1)], Kind.MOVE, b"again"))


# To get out of a game, or out of a deal.


@trick()
def leave_earlier_and_play_on(cheat, message, victims):
    cheat.post(victims, cheat.leave(cheat.chain.positions[cheat.chain.height // 2]))


@trick(to_all=True)
def leave_instead(cheat, message, victims):
    fall_silent(cheat, message, victims)
    cheat.post(victims, cheat.leave(message.position))


@trick(to_all=True)
def abandon(cheat, message, victims):
    """It has an accomplice convicted, or else itself, and signs that the game cannot go on."""
    convict = next((party for party in cheat.cheats if party != cheat.party), cheat.party)
    withhold(cheat, message, victims)
    cheat.post(victims, cheat.twice(message.position, convict), cheat.signed(message.position, Kind.ABANDON))


@trick()
def abandon_with_no_convict_and_play_on(cheat, message, victims):
    cheat.post(victims, cheat.signed(message.position, Kind.ABANDON))


@trick(to_all=True)
def sacrifice_a_seat(cheat, message, victims):
    """It gives one up in the ordinary way."""
    cheat.world.seats[cheat.header.seats_of([cheat.party])[-1]].local.leaving = True


@trick()
def sacrifice_a_seat_instead(cheat, message, victims):
    departure = Departure(cheat.header.seats_of([cheat.party])[-1], 0, (), ())
    swap(cheat, message, victims, cheat.signed(message.position, Kind.OUT, pack([departure])))


# To have a party voted out.


@trick()
def vote_them_out(cheat, message, victims):
    position = cheat.judge.position
    cheat.post(cheat.peers, *cheat.all_for(cheat.ballot_against(victims, position), position))


@trick()
def vote_them_out_earlier(cheat, message, victims):
    position = cheat.chain.positions[cheat.chain.height // 2]
    cheat.post(cheat.peers, *cheat.all_for(cheat.ballot_against(victims, position), position))


@trick()
def ask_against_their_seats(cheat, message, victims):
    cheat.unsigned.add(Kind.REQUEST)
    seats = cheat.header.seats_of(victims)
    cheat.every(1, lambda: cheat.post(cheat.peers, cheat.request(cheat.judge.position, victims, seats)))


@trick(to_all=True)
def halt_on_a_made_up_fork(cheat, message, victims):
    """An accomplice signs the last step again, and this party claims not to know that the step is final."""
    others = [party for party in cheat.cheats if party != cheat.party and party in cheat.judge.parties]
    if others and cheat.judge.position.step:
        before = cheat.chain.positions[-2]
        ballot = Ballot(tuple(p for p in cheat.judge.parties if p != others[0]), (Out(others[0], Reason.CONVICTED),))
        fall_silent(cheat, message, victims)
        cheat.post(victims, cheat.twice(before, others[0]), *cheat.all_for(ballot, before))


@trick(to_all=True, in_a_vote=True)
def replay_withdrawn_requests(cheat, message, victims):
    """It keeps out of the vote, and later sends every request again, with all that a ballot would need from itself."""
    cheat.unsigned |= {Kind.REQUEST, Kind.HALT}
    tried = set()

    def replay():
        requests, position = cheat.seen(Kind.REQUEST), cheat.judge.position
        latest = {each.party: each for each in requests}
        for each in requests:
            asked = read_request(each)
            is_stale = each != latest[each.party] or each.position != position
            if is_stale and (asked.parties or asked.seats):
                cheat.post(victims, each, cheat.request(position, asked.parties, asked.seats))
                ballot = cheat.ballot_against(asked.parties, position)
                if ballot.outs and ballot.voters and (position, ballot) not in tried:
                    tried.add((position, ballot))
                    cheat.post(victims, cheat.signed(position, Kind.HALT, *attempt_body(0, ballot)))

    cheat.every(0.9, replay)


# To make a victim refuse a message that the others hold.


@trick()
def crowd_out_its_acks(cheat, message, victims):
    cheat.post(victims, *(cheat.signed(message.position._replace(epoch=99, step=step), Kind.ACK) for step in range(4)))


@trick()
def crowd_out_its_votes(cheat, message, victims):
    cheat.post(victims, *(cheat.signed(message.position, Kind.VOTE, bytes([junk])) for junk in range(9)))


@trick()
def outnumber_its_requests(cheat, message, victims):
    request = pack(Request(2**31, (), (), by_people=True))
    cheat.post(victims, cheat.signed(cheat.chain.positions[0], Kind.REQUEST, request))


# To hold up a vote, or to part the voters.


def withholding(kind):
    def withhold_all(cheat, message, victims):
        cheat.edits.append(lambda each, receiver: None if each.kind is kind and receiver in victims else each)

    withhold_all.__name__ = f"withhold_every_{kind}"
    return trick(in_a_vote=True)(withhold_all)


withhold_every_request, withhold_every_halt = withholding(Kind.REQUEST), withholding(Kind.HALT)
withhold_every_vote = withholding(Kind.VOTE)


def answer_halts(cheat, answer):
    """Takes halts and declines away from the machine. `answer` gets the two that would fit each honest halt."""
    cheat.unsigned |= {Kind.HALT, Kind.DECLINE, Kind.VOTE}
    answered = set()

    def look():
        for halt in cheat.seen(Kind.HALT):
            if (halt.position, halt.body) not in answered and cheat.party in ballot_in(halt)[0]:
                answered.add((halt.position, halt.body))
                answer(*(cheat.signed(halt.position, kind, *halt.body) for kind in (Kind.HALT, Kind.DECLINE)))

    cheat.every(0.25, look)


def vote_for(cheat, halt):
    return cheat.signed(halt.position, Kind.VOTE, halt.body[1])


@trick(in_a_vote=True)
def decline_everything(cheat, message, victims):
    """Only the victims are told."""
    answer_halts(cheat, lambda halt, decline: cheat.post(victims, decline, after=1.5))


@trick(to_all=True, in_a_vote=True)
def decline_every_other_attempt(cheat, message, victims):
    """Two cheats take turns."""
    turns = count(cheat.cheats.index(cheat.party))
    answer_halts(cheat, lambda halt, decline: cheat.post(victims, halt if next(turns) % 2 else decline))


@trick(in_a_vote=True)
def halt_and_decline(cheat, message, victims):
    def answer(halt, decline):
        cheat.post(victims, halt, vote_for(cheat, halt))
        cheat.post([party for party in cheat.peers if party not in victims], decline)

    answer_halts(cheat, answer)


@trick(to_all=True, in_a_vote=True)
def decline_and_halt_much_later(cheat, message, victims):
    """It saves its halt up until the table has moved on."""
    saved = []

    def answer(halt, decline):
        cheat.post(victims, decline)
        saved.append(halt)

    def spend(each, receiver):
        while saved and each.kind is Kind.ACK and each.position > saved[0].position._replace(step=saved[0].step + 2):
            cheat.post(victims, saved[0], vote_for(cheat, saved.pop(0)))
        return each

    answer_halts(cheat, answer)
    cheat.edits.append(spend)


@trick(to_all=True, in_a_vote=True)
def side_with_everyone(cheat, message, victims):
    """It shares every request, and signs every ballot that it sees, each for its author alone."""
    cheat.unsigned |= {Kind.REQUEST, Kind.HALT, Kind.DECLINE, Kind.VOTE}
    echoed = set()

    def agree():
        for each in cheat.seen(Kind.REQUEST, Kind.HALT, Kind.VOTE):
            if each not in echoed:
                echoed.add(each)
                if each.kind is Kind.REQUEST:
                    cheat.post([each.party], cheat.request(each.position, read_request(each).parties))
                else:
                    cheat.post([each.party], cheat.signed(each.position, each.kind, *each.body))

    cheat.every(0.25, agree)


@trick(to_all=True, in_a_vote=True)
def hoard_votes_and_deal_them_out(cheat, message, victims):
    """It holds back its vote, and later completes a different ballot for each party, if there are several."""

    def deal():
        ballots = defaultdict(list)
        for vote in cheat.seen(Kind.VOTE):
            ballots[vote.position, vote.body].append(vote)
        for victim, (position, body) in zip(victims, cycle(ballots), strict=False):
            cheat.post([victim], *ballots[position, body], cheat.signed(position, Kind.VOTE, *body))

    withhold_every_vote(cheat, message, cheat.peers)
    for seconds in (4.5, 11, 19, 30):
        cheat.world.later(seconds, deal)


def wanted_out(cheat):
    """The parties and the seats that the honest parties' latest requests name."""
    latest = [read_request(each) for each in {each.party: each for each in cheat.seen(Kind.REQUEST)}.values()]
    parties = {party for request in latest for party in request.parties} - set(cheat.cheats)
    return sorted(parties), sorted({seat for request in latest for seat in request.seats})


@trick(in_a_vote=True)
def flip_its_request(cheat, message, victims):
    """By turns, the victims are told that it asks what they ask, and the others that it asks nothing."""
    cheat.unsigned |= {Kind.REQUEST, Kind.HALT}
    turns = cycle((True, False))

    def flip():
        if next(turns):
            cheat.post(victims, cheat.request(cheat.judge.position, *wanted_out(cheat)))
        else:
            cheat.post(
                [party for party in cheat.peers if party not in victims] or victims, cheat.request(cheat.judge.position)
            )

    cheat.every(0.7, flip)


@trick()
def hide(cheat, message, victims):
    """The victims get none of its statuses, and nobody passes them on, since the link seems to work."""
    cheat.edits.append(lambda each, receiver: None if each.kind is Kind.STATUS and receiver in victims else each)
    cheat.every(1, lambda: cheat.post(victims, b"noise"))


@trick(in_a_vote=True)
def hide_and_never_halt(cheat, message, victims):
    hide(cheat, message, victims)
    cheat.unsigned |= {Kind.REQUEST, Kind.HALT, Kind.DECLINE}
    asked = []

    def ask():
        if asked != (latest := [cheat.judge.position, *wanted_out(cheat)]):
            asked[:] = latest
            cheat.post(cheat.peers, cheat.request(*latest))

    cheat.every(0.5, ask)


@trick(to_all=True, in_a_vote=True)
def flood_attempts(cheat, message, victims):
    """Whenever others want a ballot, it gives each of them many attempts at it that the rest have not seen."""
    cheat.unsigned |= {Kind.HALT, Kind.DECLINE}
    numbers = count(1)

    def flood():
        position = cheat.judge.position
        gone = {*wanted_out(cheat)[0], *(leave.party for leave in cheat.seen(Kind.LEAVE))}
        ballot = cheat.ballot_against(gone, position)
        for victim in set(victims) & set(ballot.voters) if ballot.outs and cheat.party in ballot.voters else ():
            halts = [cheat.signed(position, Kind.HALT, *attempt_body(next(numbers), ballot)) for _ in range(6)]
            cheat.post([victim], *halts)

    cheat.every(0.6, flood)


@trick(to_all=True, in_a_vote=True)
def leave_nowhere_and_play_on(cheat, message, victims):
    cheat.post(victims, cheat.leave(message.position._replace(epoch=7, history=bytes(32))))


# To stall behind one of its seats.


def naming(cheat, seats_for):
    """It answers no ask, obeys no vote, and tells each peer that it is waiting for `seats_for(peer)`."""

    def edit(message, receiver):
        if (message.kind, message.party) != (Kind.STATUS, cheat.party):
            return message
        status, named = read_status(cheat.header, message), seats_for(receiver)
        seats = tuple(replace(each, is_awaited=each.seat in named) for each in status.seats)
        return cheat.signed(message.position, Kind.STATUS, *write_status(replace(status, seats=seats)))

    cheat.stalls = True
    cheat.unsigned.add(Kind.LEAVE)
    cheat.edits.insert(0, edit)


@trick()
def name_a_seat_and_ignore_the_vote(cheat, message, victims):
    """Only the victims are told of the seat."""
    naming(cheat, lambda peer: cheat.header.seats_of([cheat.party]) if peer in victims else ())


@trick(to_all=True)
def name_another_seat_to_each_peer(cheat, message, victims):
    own = cheat.header.seats_of([cheat.party])
    seats = dict(zip(cheat.peers, cycle(own), strict=False))
    naming(cheat, lambda peer: [seats[peer]])


@trick(to_all=True)
def name_a_seat_to_each_peer_by_turns(cheat, message, victims):
    own, peers = cheat.header.seats_of([cheat.party]), list(cheat.peers)
    naming(cheat, lambda peer: own if (int(cheat.world.now / 2) + peers.index(peer)) % 2 else ())


@trick()
def stall_and_feign_a_restart(cheat, message, victims):
    """Only the victims hear it. Just before they would find it overdue, it tells them that it has restarted."""
    since, names_its_seats = defaultdict(lambda: cheat.world.now), len(victims) % 2

    def edit(each, receiver):
        if (each.kind, each.party) != (Kind.STATUS, cheat.party):
            return each
        is_time = cheat.world.now > since[each.position] + cheat.header.options["patience"] - 2
        status = replace(read_status(cheat.header, each), asks=(receiver,) if is_time else ())
        return cheat.signed(each.position, Kind.STATUS, *write_status(status))

    naming(cheat, lambda peer: cheat.header.seats_of([cheat.party]) if names_its_seats else ())
    cheat.edits.append(edit)
    hide(cheat, message, [party for party in cheat.peers if party not in victims])


@trick()
def come_and_go(cheat, message, victims):
    """The victims get a status only just after they have found it unreachable, so their requests keep changing."""
    latest = {}

    def hold_back(each, receiver):
        if (each.kind, each.party) == (Kind.STATUS, cheat.party) and receiver in victims:
            latest[receiver] = each
            return None
        return each

    cheat.edits.append(hold_back)
    cheat.every(1, lambda: cheat.post(victims, b"noise"))
    cheat.every(4.6, lambda: [cheat.post([victim], status) for victim, status in latest.items()])


@trick()
def stall_and_keep_dropping_out(cheat, message, victims):
    """It names its seats to all, and the victims hear it only now and then."""

    def edit(each, receiver):
        is_dropped = each.kind is Kind.STATUS and each.party == cheat.party and cheat.world.now % 4.8 > 1
        return None if is_dropped and receiver in victims else each

    naming(cheat, lambda peer: cheat.header.seats_of([cheat.party]))
    cheat.edits.append(edit)
    cheat.every(1, lambda: cheat.post(victims, b"noise"))
