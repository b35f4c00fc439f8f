"""A seeded simulator of a room: the real `RoomMachine`, with a made-up network, clock and games.

A game here is only a counter. It moves while all its players are running and can reach each other, and the simulator
alone knows who wins it.
"""

from collections import deque
from random import Random

from crypto.hashing import digest
from crypto.signing import SigningKey
from engine.games import GAMES
from engine.options import read_options
from engine.text import Problem
from p2p.commands import Leave
from p2p.judge.header import SeatKind, vouch, write_settings
from p2p.judge.keys import SeatKeys
from p2p.judge.options import all_options
from p2p.net.addresses import Address
from p2p.notices import LobbyChanged, Refused, TallyChanged
from p2p.room.feed import Feed
from p2p.room.guests import Arrival
from p2p.room.machine import Profile, RoomMachine
from p2p.room.messages import (
    Offer,
    Parting,
    Records,
    RoomState,
    TallyEntry,
    TallyPlayer,
    read_introduction,
    read_room_message,
    write_room_message,
)
from p2p.room.tally import RoomTally
from p2p.wire.encoding import pack

SPICY = GAMES["spicy"]
STEP, SILENCE, GAME_LENGTH = 0.25, 12, 24


class CountedGame:
    def __init__(self, header, winner):
        self.header, self.winner, self.progress, self.moved_at = header, winner, 0, 0
        self.transcript = b"".join(digest("step", header.id, step) for step in range(GAME_LENGTH))

    @property
    def is_over(self):
        return self.progress == GAME_LENGTH

    @property
    def result(self):
        players = enumerate(self.header.players)
        placings = tuple(TallyPlayer(each.entry.identity, each.name, seat == self.winner) for seat, each in players)
        return TallyEntry(self.header.id, self.header.room.number, True, placings)


class Link:
    """One end of a connection."""

    def __init__(self, evening, node):
        self.evening, self.node, self.machine = evening, node, node.machine
        self.far_end, self.inbox, self.is_open, self.heard_at, self.congested = None, deque(), True, evening.now, False

    def send(self, message):
        if self.is_open:
            self._post(write_room_message(message))

    def close(self):
        if self.is_open:
            self.is_open = False
            self._post(None)

    def _post(self, data):
        self.far_end.inbox.append((self.evening.now + self.evening.delay(), data))

    def deliver(self):
        now, ended = self.evening.now, False
        if self.evening.can_reach(self.node, self.far_end.node):
            self.heard_at = now if self.far_end.is_open else self.heard_at
            while self.is_open and not ended and self.inbox and self.inbox[0][0] <= now:
                if not (ended := (data := self.inbox.popleft()[1]) is None):
                    self.machine.receive(self, read_room_message(data), now)
        if self.is_open and (ended or now > self.heard_at + SILENCE):
            self.close()
            self.machine.lost(self, now)


class SimulatedNode:
    """A member, and its `Seats`. What it has saved outlives a crash."""

    def __init__(self, evening, name, *, stays=True, sits_out=False, firewalled=False):
        self.evening, self.name, self.stays, self.sits_out, self.firewalled = evening, name, stays, sits_out, firewalled
        self.seed, self.id = evening.dice.randbytes(32), evening.dice.randbytes(32)
        self.key, self.address = SigningKey(self.seed).public, Address(f"10.0.0.{len(evening.nodes) + 1}", 7455)
        self.side, self.notices, self.saved_tables = 0, [], {}
        self.boot()

    def boot(self, tally=None):
        token = self.evening.dice.randbytes(32)
        who = self.id, self.key, self.name, SeatKind.PERSON, self.key, token
        profile = Profile(*who, self.stays, "::", lambda: (self.address,))
        self.machine = RoomMachine(profile, GAMES, tally or RoomTally(), self, self.notices.append)
        self.machine.client.sits_out = self.sits_out
        self.is_running, self.link, self.search_at, self.hangs = True, None, 0, False
        self.own = self.held = self.playing = self.played = self.feed = None
        self.bots = []

    def crash(self, *, quietly=False):
        """A computer that loses power resets no connection."""
        self.is_running, self.playing = False, None
        for link in self.evening.links:
            if link.node is self:
                link.is_open = False if quietly else link.close() or False

    def stop(self, reason=Parting.STOPPED):
        self.machine.close(reason, self.evening.now)
        self.crash()

    def resume(self):
        last = self.machine.last
        self.boot(RoomTally(self.machine.tally.changes))
        self.machine.come_back(last, self.evening.now)
        header = next((each for each in self.saved_tables.values() if each.raw == last.table.header), None)
        if header and last.table.stage != "over":
            self.held = header
            self.machine.client.resume(header, last)

    def command(self, command):
        try:
            self.machine.obey(command, self.evening.now)
        except Problem as problem:
            self.notices.append(Refused(problem))

    def latest(self, kind):
        return next((notice for notice in reversed(self.notices) if isinstance(notice, kind)), None)

    @property
    def lobby(self):
        return self.latest(LobbyChanged)

    @property
    def tally(self):
        return self.latest(TallyChanged)

    def new_offer(self, identity, kind):
        entry = SeatKeys(self.evening.dice.randbytes(32)).entry(identity)
        return Offer(entry, vouch(self.seed, kind, entry), (self.address,))

    def offer(self):
        self.own = self.own or self.new_offer(self.seed, SeatKind.PERSON)
        return self.own

    def bot_key(self, name):
        return SigningKey(digest(name, self.seed)).public

    def offer_bots(self, bots):
        self.bots = [self.new_offer(digest(name, self.seed), SeatKind.BOT) for name, _ in bots]
        return self.bots

    def offered_keys(self, header):
        return {offer.entry.signing_key for offer in (self.own, *self.bots) if offer}

    def own_seats(self, header):
        keys = self.offered_keys(header)
        return [seat for seat, player in enumerate(header.players) if player.entry.signing_key in keys]

    def hold(self, header, peers):
        self.own, self.bots, self.held = None, [], header
        self.saved_tables[header.id] = header

    def reopen(self, header):
        self.held = self.saved_tables.get(header.id)
        return bool(self.held)

    def begin(self):
        header, self.held = self.held, None
        winner = self.evening.dice.randrange(len(header.players))
        game = self.evening.games.setdefault(header.id, CountedGame(header, winner))
        if any(player.entry.identity == self.key for player in header.players):
            self.playing = self.played = game
        return bool(self.playing)

    def obey(self, command):
        if isinstance(command, Leave):
            del self.saved_tables[self.playing.header.id]
            self.playing = None
            self.machine.client.game_ended(None)

    def discard(self):
        if self.held:
            del self.saved_tables[self.held.id]
        self.own, self.bots, self.held = None, [], None

    def put_aside(self):
        if self.playing:
            assert self.evening.now - self.playing.moved_at >= 5, "the room stopped a game that was going on"
        self.playing = self.feed = None

    def read_records(self, offset):
        game = self.played
        data, last = game.transcript[offset : 32 * game.progress], game.is_over and not self.playing
        return Records(game.header.id, offset, data, False, last) if data or last else None

    def watch(self, header):
        self.feed = Feed(header.id)

    def show(self, records):
        self.feed.put(records)

    def date(self):
        return 1_800_000_000 + int(self.evening.now)


class Evening:
    def __init__(self, seed):
        self.dice, self.now, self.longest_delay = Random(seed), 100.0, 0.0
        self.nodes, self.links, self.games, self.watched = [], [], {}, []

    def add(self, name, **more):
        self.nodes.append(SimulatedNode(self, name, **more))
        return self.nodes[-1]

    def host(self, name, players=0, **more):
        node, settings = self.add(name, **more), write_settings(SPICY, read_options(all_options(SPICY), {}))
        node.machine.become_host(RoomState(self.dice.randbytes(32), node.id, "spicy", SPICY.version, settings, players))
        node.machine.work(self.now)
        return node

    def join(self, name, at=None, **more):
        node, host = self.add(name, **more), at or self.hosts[0]
        node.machine.host_addresses = (host.address,)
        self.connect(node, host)
        return node

    @property
    def running(self):
        return [node for node in self.nodes if node.is_running]

    @property
    def hosts(self):
        return [node for node in self.running if node.machine.host]

    def delay(self):
        return self.dice.random() ** 4 * self.longest_delay

    def can_reach(self, one, other):
        return one.side == other.side

    def connect(self, node, host):
        near, far = Link(self, node), Link(self, host)
        near.far_end, far.far_end, node.link = far, near, near
        self.links += [near, far]
        introduction = read_introduction(pack(node.machine.introduction()))
        node.machine.connected(near, host.key)
        host.machine.admit(far, Arrival(introduction, node.key, node.key, node.address.host))

    def admit_stranger(self, host, introduction, stranger):
        link = Link(self, host)
        link.far_end = Link(self, stranger)
        host.machine.admit(link, Arrival(introduction, stranger.key, stranger.key, stranger.address.host))

    def run(self, seconds):
        for _ in range(int(seconds / STEP)):
            self.now += STEP
            self._play()
            for _ in range(3):
                for link in self.links:
                    if link.node.is_running and not link.node.hangs:
                        link.deliver()
                for node in self.running:
                    if not node.hangs:
                        node.machine.work(self.now)
            for node in self.running:
                if node.machine.is_done(self.now):
                    node.stop(Parting.LEFT)
                elif not node.hangs:
                    self._search(node)
            self.links = [link for link in self.links if link.is_open]

    def _search(self, node):
        if self.now >= node.search_at and (addresses := node.machine.addresses_to_call()) is not None:
            node.search_at = self.now + self.dice.uniform(0.5, 3)
            found = [
                host
                for host in self.hosts
                if host is not node and host.address in addresses and self.can_reach(node, host) and not host.firewalled
            ]
            self.connect(node, self.dice.choice(found)) if found else node.machine.search_failed(self.now)

    def _play(self):
        for game in self.games.values():
            players = [node for node in self.running if node.playing is game]
            people = sum(player.kind is not SeatKind.BOT for player in game.header.players)
            moves = len(players) == people and len({node.side for node in players}) == 1
            if moves and not game.is_over:
                game.progress, game.moved_at = game.progress + 1, self.now
            for node in players:
                node.machine.client.game_stalled(not moves, self.now)
                if game.is_over:
                    node.playing = None
                    del node.saved_tables[game.header.id]
                    node.machine.client.game_ended(game.result)
        for node in self.running:
            if (feed := node.feed) and feed.complete:
                game, node.feed = self.games[feed.table], None
                assert feed.data == game.transcript
                self.watched.append((node.name, game.header.room.number))
                node.machine.client.game_ended(game.result)
