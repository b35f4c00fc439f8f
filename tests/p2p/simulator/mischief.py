"""An altered seat: the real machine, which at chosen moments signs, wraps, replays, withholds or delays something.

A moment is the nth message that it signs, of any kind but a status. A trick gets that message and some victims.
"""

from collections import defaultdict
from functools import partial

from engine.contract import Priority
from p2p.judge.ballot import Ballot, Out
from p2p.judge.events import Reason
from p2p.judge.evidence import is_evidence
from p2p.judge.message import STEP_KINDS, Kind, sign
from p2p.judge.rounds import Speaker
from p2p.seat.halts import Grounds
from p2p.seat.machine import SeatMachine, Send
from p2p.seat.packets import BLOCK, write_block
from p2p.seat.status import DropRequest, EncodedPosition, read_status
from p2p.wire.encoding import pack

TRICKS = []
LONG = 7.0  # seconds; longer than the least patience


class Mischief(SeatMachine):
    """`script` maps moments to lists of (trick, victims). It hands in no evidence."""

    def __init__(self, *arguments, world, script, accomplices=()):
        super().__init__(*arguments)
        self.world, self.script, self.cheats = world, script, sorted({self.seat, *accomplices})
        self.moments, self.swaps, self.muted, self.hoarding = 0, {}, set(), False
        enter = self.history._add_conviction
        self.history._add_conviction = lambda found: None if found and found.seat in self.cheats else enter(found)

    def work(self, now):
        busy = super().work(now)
        self._filter()
        return busy

    def receive(self, sender, packet, now):
        super().receive(sender, packet, now)
        self._filter()

    def signed(self, position, *content, seat=None):
        seat = self.seat if seat is None else seat
        return sign(self.world.keys[seat].signing, self.header.id, position, seat, *content)

    def post(self, victims, *packets, after=0.0):
        for victim in victims:
            for packet in packets:
                self.world.later(after, partial(self.world.send, self.seat, victim, getattr(packet, "raw", packet)))

    def seen(self, *kinds):
        return [message for message in self.world.wire.values() if message and message.kind in kinds]

    def other_version(self, message):
        """Another message for the same purpose, as sound as it can be."""
        round, position = self.judge.round, message.position
        if message.kind in (Kind.CLAIM, Kind.WAIT, Kind.YIELD):
            claims = message.kind is not Kind.CLAIM
            return self.signed(position, *((Kind.CLAIM, bytes([Priority.CHALLENGE])) if claims else (Kind.WAIT,)))
        if message.kind in STEP_KINDS:
            context = position.context(self.header.id, self.seat)
            move = self.chooser._answer
            return self.signed(position, *round.write(Speaker(self.seat, self._keys, context, move)))
        earlier = self.history.positions[max(0, self.history.final_height - 1)]
        if message.kind is Kind.HALT:
            return self.signed(earlier, Kind.HALT, message.body[0], pack(Grounds((EncodedPosition(*earlier),), ())))
        return self.signed(earlier, message.kind, *message.body)

    def ballots_against(self, seats, position):
        """A halt and a vote by every cheat, with the best grounds that the wire has carried."""
        leaves = {leave.seat: leave.raw for leave in self.seen(Kind.LEAVE)}
        staying = self.history.seats_at(self.history.heights[position])
        outs = [Out(s, Reason.LEFT, leaves[s]) if s in leaves else Out(s, Reason.SILENT) for s in staying if s in seats]
        ballot = Ballot(tuple(seat for seat in staying if seat not in seats), tuple(outs))
        requests = {
            each.seat: each for said in self.seen(Kind.STATUS) for each in read_status(self.header, said).request
        }
        for cheat in self.cheats:
            requests[cheat] = DropRequest.signed(self.world.keys[cheat].signing, self.header, cheat, 999, tuple(seats))
        grounds = pack(Grounds((EncodedPosition(*position),), tuple(requests.values())))
        for cheat in set(self.cheats) & set(ballot.voters):
            yield self.signed(position, Kind.HALT, pack(ballot), grounds, seat=cheat)
            yield self.signed(position, Kind.VOTE, pack(ballot), seat=cheat)

    def _sign_and_send(self, position, content, now):
        message = self.signed(position, *content)
        for trick, victims in self.script.get(self.moments, ()):
            trick(self, message, victims)
        self.moments += 1
        if self.hoarding and message.kind is Kind.VOTE:
            withhold(self, message, self.peers)
        super()._sign_and_send(position, content, now)

    def _filter(self):
        items = list(self.outbox)
        self.outbox.clear()
        for item in items:
            if type(item) is not Send:
                self.outbox.append(item)
            elif item.seat not in self.muted and (packet := self._sent_for(item)):
                self.outbox.append(Send(item.seat, packet))

    def _sent_for(self, send):
        if send.packet.startswith(BLOCK):
            swapped = any(raw in send.packet for raw, victim in self.swaps if victim == send.seat)
            return None if swapped else send.packet
        return None if is_evidence(send.packet) else self.swaps.get((send.packet, send.seat), send.packet)


def trick(function):
    TRICKS.append(function)
    return function


def to_all(function):
    """The trick has no use for a choice of victims."""
    function.to_all = True
    return function


@trick
def withhold(cheat, message, victims):
    cheat.swaps |= {(message.raw, victim): None for victim in victims}


@trick
def delay(cheat, message, victims):
    withhold(cheat, message, victims)
    cheat.post(victims, message, after=LONG)


@trick
def fall_silent(cheat, message, victims):
    cheat.muted.update(victims)


@trick
def fork(cheat, message, victims):
    other = cheat.other_version(message).raw
    cheat.swaps |= {(message.raw, victim): other for victim in victims}


@trick
def falsify(cheat, message, victims):
    body = [*message.body[:-1], message.body[-1][:-1] + b"?"] if message.body else [b"?"]
    false = cheat.signed(message.position, message.kind, *body).raw
    cheat.swaps |= {(message.raw, victim): false for victim in victims}


@trick
def wrap_an_aside_and_fork(cheat, message, victims):
    for seat in cheat.peers:
        for kind in sorted(set(Kind) - STEP_KINDS, reverse=True):
            cheat.world.deliver_quietly(cheat.seat, seat, pack([cheat.signed(message.position, kind).raw]))
    fork(cheat, message, victims)


@trick
def wrap_an_aside_and_falsify_where_a_ballot_stands(cheat, message, victims):
    for block in cheat.history.blocks:
        if block[0].kind is Kind.VOTE:
            cheat.post(cheat.peers, pack([cheat.signed(block[0].position, Kind.ACK).raw]))
            cheat.post(victims, pack([cheat.signed(block[0].position, Kind.SHARES, b"false").raw]), after=0.001)


@trick
@to_all
def request_at_an_old_height(cheat, message, victims):
    sign_request = cheat.drop_requests.sign
    cheat.drop_requests.sign = lambda key, height, against, now: sign_request(key, 0, against, now)


@trick
@to_all
def replay_and_wrap_everything(cheat, message, victims):
    packets = [packet for packet in cheat.world.wire if (sent := cheat.world.wire[packet]) and sent.seat in victims][
        -40:
    ]
    pairs = [pack(sorted(two)) for two in zip(packets, packets[2:], strict=False)]
    cheat.post(victims, *packets, *(pack([packet]) for packet in packets), *pairs)


@trick
def sign_twice_for_a_step_that_never_comes(cheat, message, victims):
    never = message.position._replace(epoch=7, step=9999)
    cheat.post(victims, pack(sorted(cheat.signed(never, Kind.MOVE, body).raw for body in (b"a", b"b"))))


@trick
def speak_out_of_place(cheat, message, victims):
    before = cheat.history.positions[max(0, len(cheat.history.blocks) - 1)]
    cheat.post(victims, cheat.signed(before, Kind.MOVE, b"again"))


@trick
def leave_earlier_and_play_on(cheat, message, victims):
    cheat.post(victims, cheat.signed(cheat.history.positions[len(cheat.history.blocks) // 2], Kind.LEAVE))


@trick
def vote_them_out(cheat, message, victims):
    cheat.post(cheat.peers, *cheat.ballots_against(victims, cheat.judge.position))


@trick
def vote_them_out_earlier(cheat, message, victims):
    cheat.post(cheat.peers, *cheat.ballots_against(victims, cheat.history.positions[len(cheat.history.blocks) // 2]))


@trick
@to_all
def vote_with_everyone_who_halts(cheat, message, victims):
    """For the next while, it shares every request and signs every ballot that it sees, each for its author alone."""

    def agree():
        halts = [halt for halt in cheat.seen(Kind.HALT, Kind.VOTE) if halt.seat not in cheat.cheats]
        for each in halts:
            if (echo := cheat.signed(each.position, each.kind, *each.body)).raw not in cheat.world.wire:
                cheat.post([each.seat], echo)

    cheat.hoarding = True
    cheat.drop_requests.wanted_out = lambda seats, now, automatic: frozenset(
        seat
        for peer in cheat.peers.values()
        if (request := peer.request(now))
        for seat in request.against
        if seat != cheat.seat
    )
    for second in range(1, 16, 2):
        cheat.world.later(second, agree)


@trick
@to_all
def hoard_votes_and_deal_them_out(cheat, message, victims):
    """It holds back its vote, and later completes a different ballot for each seat, if there are several."""

    def deal():
        ballots = defaultdict(dict)
        for vote in cheat.seen(Kind.VOTE):
            ballots[vote.position, vote.body][vote.seat] = vote
        for number, victim in enumerate(victims if ballots else ()):
            position, body = list(ballots)[number % len(ballots)]
            votes = ballots[position, body] | {cheat.seat: cheat.signed(position, Kind.VOTE, *body)}
            cheat.post([victim], write_block([votes[seat] for seat in sorted(votes)]))

    cheat.hoarding = True
    for seconds in (4.5, 11, 30):
        cheat.world.later(seconds, deal)


@trick
@to_all
def halt_on_a_made_up_fork(cheat, message, victims):
    """An accomplice signs the last step again and goes out, and this seat claims to have heard that version."""
    history, others = cheat.history, [seat for seat in cheat.cheats if seat != cheat.seat]
    if not (others and history.blocks and history.blocks[-1][0].kind in STEP_KINDS):
        return
    before, step = history.positions[-2], {each.seat: each for each in history.blocks[-1]}
    two = [cheat.signed(before, Kind.MOVE, body, seat=others[0]) for body in (b"a", b"b")]
    block = [each for _, each in sorted((step | {others[0]: two[0]}).items())]
    ballot = Ballot(tuple(seat for seat in cheat.judge.seats if seat != others[0]), (Out(others[0], Reason.CONVICTED),))
    trail = EncodedPosition(*before), EncodedPosition(*before.after_step(block))
    halt = cheat.signed(trail[-1].position, Kind.HALT, pack(ballot), pack(Grounds(trail, ())))
    cheat.muted.update(victims)
    cheat.post(victims, pack(sorted(each.raw for each in two)), halt)
    cheat.post(victims, write_block(block), after=0.01)
    cheat.post(victims, cheat.signed(before, Kind.VOTE, pack(ballot)), after=0.5)
