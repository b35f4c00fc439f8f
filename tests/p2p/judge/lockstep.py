"""A whole game on one `Judge` that holds every seat's keys: no network, no clock and no voting, only the judge."""

from dataclasses import replace
from io import BytesIO
from random import Random

from engine.contract import HandEvent, View, Wait
from engine.games import GAMES
from engine.options import read_options
from p2p.judge.ballot import Ballot, Out
from p2p.judge.events import Reason
from p2p.judge.header import (
    PRODUCT,
    Header,
    HeaderFieldsV1,
    Player,
    PlayerV1,
    SeatKind,
    vouch,
    write_header,
    write_settings,
)
from p2p.judge.judge import Checking, Judge
from p2p.judge.keys import SeatKeys, new_seed
from p2p.judge.message import Kind, read_message, sign
from p2p.judge.options import all_options
from p2p.judge.records import frame
from p2p.judge.rounds import Speaker
from p2p.judge.verify import verify
from p2p.wire.encoding import pack

SMALL = {"spicy": {"worlds-end": "3"}, "ginny-o": {"stall-rounds": "1", "first": "P0"}}


def make_header(rules, keys, options, version=2, bots=(), phones=(), identities=None, names=None):
    """`bots` and `phones` map seats to the seats whose computers run them. A list means that seat 0's does."""
    bots, phones = (each if isinstance(each, dict) else dict.fromkeys(each, 0) for each in (bots, phones))
    options, seats = read_options(all_options(rules), options), range(len(keys))
    identities = identities or [new_seed() for _ in keys]
    entries = [each.entry(identity) for each, identity in zip(keys, identities, strict=True)]
    run_by = [(bots | phones).get(seat, seat) for seat in seats]
    if version == 1:
        old = tuple(PlayerV1(f"P{seat}", run_by[seat], entries[seat]) for seat in seats)
        raw = pack(HeaderFieldsV1(PRODUCT, 1, rules.name, rules.version, write_settings(rules, options), old))
        return Header(raw, {rules.name: rules})
    owners, players = sorted(set(run_by)), []
    for seat, owner in enumerate(run_by):
        kind = SeatKind.BOT if seat in bots else SeatKind.PHONE if seat in phones else SeatKind.PERSON
        voucher = vouch(identities[owner], kind, entries[seat])
        players.append(Player(names[seat] if names else f"P{seat}", kind, owners.index(owner), entries[seat], voucher))
    computers = [entries[owner].identity for owner in owners]
    return Header(write_header(rules, options, players, computers, started=0), {rules.name: rules})


def silent(seat):
    return Out(seat, Reason.SILENT, b"")


def transcript_of(records):
    return b"".join(map(frame, records))


class Lockstep:
    """`choose(view)` picks a seat's move. Where it gives None, the seat's bot does."""

    def __init__(self, rules, players, options=None, choose=lambda view: None, checking=Checking.AT_ONCE, **seating):
        self.rules = GAMES[rules] if isinstance(rules, str) else rules
        self.keys = [SeatKeys(new_seed()) for _ in range(players)]
        self.header = make_header(
            self.rules, self.keys, SMALL[self.rules.name] if options is None else options, **seating
        )
        self.judge = Judge(self.header, {seat: keys.card.secret for seat, keys in enumerate(self.keys)}, checking)
        self.records = [self.header.raw]
        self._choose = choose
        self._bots = [self.rules.bots["normal"](seat, Random(seat)) for seat in range(players)]
        self._told = 0
        self._moves = {}

    @property
    def transcript(self):
        return transcript_of(self.records)

    def verify(self, transcript=None):
        return verify(BytesIO(self.transcript if transcript is None else transcript), {self.rules.name: self.rules})

    def messages(self):
        return [read_message(self.header, record) for record in self.records[1:]]

    def view(self, seat):
        return View(self.judge.protocol.game.state, seat, self.judge.protocol.dealer.known[seat])

    def speaker(self, seat):
        context = self.judge.position.context(self.header.id, seat)
        ask = self.judge.round.ask
        move = self._move(seat) if ask and seat in ask.choices else None
        claim = next((message for message in self.judge.heard.values() if message.kind is Kind.CLAIM), None)
        return Speaker(seat, self.keys[seat], context, None if claim and move == Wait() else move, claim)

    def sign(self, seat, kind, *body, position=None):
        return sign(self.keys[seat].signing, self.header.id, position or self.judge.position, seat, kind, *body)

    def honest(self, seat):
        return self.sign(seat, *self.judge.round.write(self.speaker(seat)))

    def accept(self, message):
        self.records += [each.raw for each in self.judge.accept(message)]

    def step(self):
        for seat in self.judge.awaited:
            self.accept(self.honest(seat))

    def play(self, until=lambda judge: False):
        while self.judge.round and not until(self.judge):
            self.step()
        return self

    def leaving(self, seat):
        position = self.judge.position if self.header.version > 1 else self.judge.epoch_start
        return Out(seat, Reason.LEFT, self.sign(seat, Kind.LEAVE, position=position).raw)

    def convicted(self, *evidence):
        conviction = self.judge.find_conviction(evidence)
        self.judge.convictions[conviction.seat] = conviction
        self.records.append(conviction.raw)
        return self.judge.out_for(conviction)

    def votes(self, *outs):
        ballot = Ballot(tuple(seat for seat in self.judge.seats if seat not in [out.seat for out in outs]), outs)
        return [self.sign(seat, Kind.VOTE, self.judge.version.write_ballot(ballot)) for seat in ballot.voters]

    def remove(self, *outs):
        votes = self.votes(*outs)
        self.judge.carry_ballot(votes)
        self.records += [vote.raw for vote in votes]
        return self

    def _move(self, seat):
        """Chosen once for each state, so that a seat makes the move that it claimed."""
        self._tell_bots()
        view = self.view(seat)
        if seat not in self._moves or self._moves[seat][0] is not view.state:
            self._moves[seat] = view.state, self._choose(view) or self._bots[seat].choose(view).move
        return self._moves[seat][1]

    def _tell_bots(self):
        for moment in self.judge.protocol.moments[self._told :]:
            event = moment.event
            for seat, bot in enumerate(self._bots):
                bot.see(replace(event, cards=()) if isinstance(event, HandEvent) and event.seat != seat else event)
        self._told = len(self.judge.protocol.moments)
