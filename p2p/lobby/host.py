"""The host's lobby: it gathers the players, fixes the table, and has no power after that."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass

from engine.contract import Seat
from engine.text import Problem
from p2p.commands import AddBot, Command, Remove, SetFirst, Start
from p2p.config import TableConfig
from p2p.judge.header import Header, SeatKind, vouch
from p2p.judge.keys import SeatKeys, new_seed
from p2p.lobby.roster import Place, Roster
from p2p.lobby.warm_up import warm_up
from p2p.net.acceptor import Acceptor, Caller
from p2p.net.addresses import Address, is_loopback
from p2p.net.handshake import Places, Subject
from p2p.net.listener import Listener
from p2p.node import Node
from p2p.notices import Listening, LobbyChanged, Refused

_READY_WITHIN = 5.0


@dataclass(frozen=True)
class OwnSeat:
    """A seat that this process will run."""

    seed: bytes
    listener: Listener
    level: str | None = None  # of a host's bot


SaveSeats = Callable[[Header, tuple[tuple[Address, ...], ...], dict[Seat, OwnSeat]], None]


class HostLobby:
    def __init__(self, node: Node, plan: TableConfig, seating: Roster, listener: Listener, stack: ExitStack) -> None:
        """`stack` closes the bots' listeners."""
        self._node, self._plan, self._seating, self._listener, self._stack = node, plan, seating, listener, stack
        self._identity = node.config.home.identity()
        self._acceptor = Acceptor(listener, plan.code, node.bell)
        self._own: dict[Place, OwnSeat] = {}
        self._guests: dict[Place, Caller] = {}
        self._published: object = None
        self._seat_own(node.config.name, listener, None)

    def gather(self, bots: Sequence[str], save: SaveSeats) -> None:
        """Returns when the table is fixed, and every guest has saved its seat, as `save` does ours."""
        for level in bots:
            self._add_bot(level)
        self._node.tell(Listening(self._listener.addresses(), self._plan.code))
        with closing(self._acceptor):
            header = self._seating.header() if self._plan.private else self._wait_for_players()
            peers = tuple(place.addresses for place in self._seating.places)
            save(header, peers, {self._seating.places.index(place): own for place, own in self._own.items()})
            self._publish()
            for caller in list(self._acceptor.callers):
                if caller.hello:
                    caller.connection.post(Subject.START, Places(header.raw, peers))
                else:
                    self._acceptor.turn_away(caller)
            self._acceptor.await_ready(_READY_WITHIN)

    def _wait_for_players(self) -> Header:
        with ExitStack() as stack:
            announcement = None
            if not is_loopback(self._listener.bind) and not self._plan.invited:
                from p2p.net.discovery import Announcement  # slow to load, and most nodes never need it

                name, has_code = self._seating.places[0].name, bool(self._plan.code)
                announcement = Announcement(self._listener.addresses(), self._plan.rules.name, name, has_code)
                stack.callback(announcement.close)
            while not (self._plan.players and self._seating.is_full):
                warm_up(self._publish())
                if announcement:
                    announcement.update(len(self._seating.places))
                for caller in self._acceptor.attend():
                    self._welcome(caller)
                for place, caller in list(self._guests.items()):
                    if caller not in self._acceptor.callers:
                        self._unseat(place)
                for command in self._node.lobby_commands():
                    try:
                        if header := self._obey(command):
                            return header
                    except Problem as problem:
                        self._node.tell(Refused(problem))
            return self._seating.header()

    def _obey(self, command: Command) -> Header | None:
        match command:
            case AddBot(level):
                self._add_bot(level)
            case Remove(int(seat)) if 0 < seat < len(self._seating.places):
                self._unseat(self._seating.places[seat])
            case Remove():
                raise Problem("You can remove only another player who is at the table.")
            case SetFirst(name):
                self._seating.set_first(name)
            case Start():
                return self._seating.header()
        return None

    def _welcome(self, caller: Caller) -> None:
        assert caller.hello
        hello, invited = caller.hello, self._plan.invited
        if invited and hello.entry.identity not in invited:
            self._acceptor.turn_away(caller, Subject.NOT_INVITED)
        elif self._seating.is_full or self._seating.knows(hello.entry):
            self._acceptor.turn_away(caller, Subject.FULL)
        else:
            self._guests[self._seating.seat(hello.name, hello.entry, hello.addresses, hello.voucher)] = caller

    def _add_bot(self, level: str) -> None:
        if self._seating.is_full:
            raise Problem("The table is full.")
        listener = self._stack.enter_context(closing(Listener(self._listener.bind, 0)))
        self._seat_own(self._seating.bot_name(), listener, level)

    def _seat_own(self, name: str, listener: Listener, level: str | None) -> None:
        seed = new_seed()
        entry = SeatKeys(seed).entry(new_seed() if level else self._identity)
        voucher = vouch(self._identity, SeatKind.BOT if level else SeatKind.PERSON, entry)
        place = self._seating.seat(name, entry, listener.addresses(), voucher, level)
        self._own[place] = OwnSeat(seed, listener, level)

    def _unseat(self, place: Place) -> None:
        self._seating.places.remove(place)
        if bot := self._own.pop(place, None):
            bot.listener.close()
        if (caller := self._guests.pop(place, None)) in self._acceptor.callers:
            assert caller
            self._acceptor.turn_away(caller, Subject.REMOVED)

    def _publish(self) -> LobbyChanged:
        notice = self._seating.notice(self._acceptor.wrong_guesses)
        if (notice, self._seating.places) != self._published:
            self._published = notice, list(self._seating.places)
            self._node.tell(notice)
            for place, caller in self._guests.items():
                caller.connection.post(Subject.SEATING, self._seating.roster(self._seating.places.index(place)))
        return notice
