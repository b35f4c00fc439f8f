"""The host's part: it keeps the roster and proposes each table. It has no say in a game."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import inf

from crypto.hashing import digest
from engine.contract import Setup
from engine.text import Problem, Text
from p2p.commands import AddBot, AllowWatching, HostCommand, Remove, SetFirst, SetGame, Shelve, Start
from p2p.judge.header import Games, Header, RoomReference, SeatKind, find_rules, read_settings, write_settings
from p2p.notices import Notice, Refused, Remark
from p2p.room.guests import Guests
from p2p.room.interfaces import Seats
from p2p.room.messages import Attendance, Member, Parting, RoomState, RoomTable, Stage
from p2p.room.proposal import check_size, first_player, write_proposal
from p2p.room.tally import RoomTally, result_of

OFFERS_WITHIN = 15.0  # seconds from the host's start, in which members finish with the last game
SAVED_WITHIN = 10.0  # and from the proposal, in which they save their seats
_FED_WITHIN = 2.0  # for the end of the last game to reach its watchers
_DESERTED_AFTER = 3.0


@dataclass
class _PendingStart:
    """A start that is under way."""

    since: float
    lineup: list[Member] = field(default_factory=list)  # empty until the table is proposed
    last_table: RoomTable = field(default_factory=RoomTable)
    last_header: Header | None = None


class RoomHost:
    """Decides what the room's state says. `guests` holds the connections, the host's own member among them.

    A start has two steps, so that a guest who dies at the wrong moment is not left with a seat that it never saved:
    the host proposes the table, and only when every player has saved its seat does the stage become PLAYING.
    """

    def __init__(
        self,
        last: RoomState,
        own_id: bytes,
        games: Games,
        tally: RoomTally,
        seats: Seats,
        tell: Callable[[Notice], None],
    ) -> None:
        """`last` is the room as it stood under the host before, or an empty one."""
        self._room, self._own_id, self._tally, self._seats, self._tell = last.room, own_id, tally, seats, tell
        self._games, self._rules = games, find_rules(games, last.game, last.rules_version)
        self._options, self._wanted = dict(read_settings(self._rules, last.settings)), last.wanted
        self._table = replace(last.table, stage=Stage.PLAYING) if last.table.stage is Stage.STARTING else last.table
        self._header = Header(last.table.header, games) if last.table.header else None
        self.guests = Guests(last, own_id, tally, self._seat_is_free)
        self.guests.follow(self._header, in_game=self.in_game)
        self.unattended = False  # nobody is there to put a wrong option right
        self._levels: dict[bytes, str] = {}
        self._called_off = b""  # the id of the last table that did not start
        self._start: _PendingStart | None = None
        self._used_keys: set[bytes] = set()
        self._refused: object = None
        self._deserted_at = inf

    @property
    def in_game(self) -> bool:
        return self._table.stage in (Stage.STARTING, Stage.PLAYING)

    @property
    def is_starting(self) -> bool:
        return self._table.stage is Stage.STARTING

    @property
    def bots(self) -> dict[str, str]:
        """Their names and levels."""
        return {self.guests.roster.members[id].name: level for id, level in self._levels.items()}

    def obey(self, command: HostCommand, now: float) -> None:
        """Raises `Problem` if it cannot be done."""
        self._follow_game(now)
        match command:
            case Remove(str(name)):
                self._remove(self.guests.roster.named(name))
            case AllowWatching(allowed):
                self.guests.allow_watching(allowed)
            case Shelve():
                if not self._can_shelve():
                    raise Problem("Only a game that is stalled can be put aside.")
                self._end_game()
            case _ if self.in_game:
                raise Problem("The game has started already.")
            case AddBot(level):
                if not self._seat_is_free():
                    raise Problem("The table is full.")
                self.add_bot(level)
            case Remove(int(seat)):
                lineup = self._lineup()
                self._remove(lineup[seat] if 0 <= seat < len(lineup) else None)
            case SetFirst(name):
                self._options["first"] = name and first_player([member.name for member in self._lineup()], name)
            case SetGame(rules, options):
                find_rules(self._games, rules.name, rules.version)
                rules.start(Setup(rules.players[0], options, None, coin=0))
                self._rules, self._options = rules, dict(options)
                self._wanted = self._wanted if self._wanted in rules.players else 0
            case Start():
                self.check_lineup()
                self._start = self._start or _PendingStart(now)

    def work(self, now: float) -> None:
        self._follow_game(now)
        if self._start and self._start.lineup:
            self._await_seats(self._start, now)
        if not self._start and self._wanted and len(self._lineup()) == self._wanted:
            self._start_by_itself(now)
        if self._start and not self._start.lineup:
            self._await_offers(self._start, now)
        self.guests.publish(self._state(), now)

    def close(self, reason: Parting, now: float) -> None:
        if self._start and self._start.lineup:
            self._call_off(self._start)
        self._follow_game(now)
        self.guests.close(self._state(), reason, now)

    def check_lineup(self) -> None:
        """Raises `Problem` if the game cannot start with those whose turn it is."""
        lineup = self._lineup()
        check_size(self._rules, len(lineup))
        if all(member.kind is SeatKind.BOT for member in lineup):
            raise Problem("A game needs at least one player who is not a bot.")
        if first := self._options["first"]:
            self._options["first"] = first_player([member.name for member in lineup], first)
        self._rules.start(Setup(len(lineup), self._options, None, coin=0))

    def _state(self) -> RoomState:
        guests = self.guests
        lineup = self._start.lineup if self._start and self._start.lineup else self._lineup()
        return RoomState(
            self._room,
            self._own_id,
            self._rules.name,
            self._rules.version,
            write_settings(self._rules, self._options),
            self._wanted,
            tuple(guests.roster.members.values()),
            tuple(member.id for member in lineup),
            tuple(guests.removed),
            guests.watching_allowed,
            self._table,
            self._can_shelve(),
            *guests.choose_source(),
            len(self._tally.changes),
        )

    def _lineup(self) -> list[Member]:
        return self.guests.roster.lineup(
            self._wanted or self._rules.players[-1], self.guests.at_other_tables(self._called_off)
        )

    def _seat_is_free(self) -> bool:
        return len(self._lineup()) < (self._wanted or self._rules.players[-1])

    def add_bot(self, level: str, name: str | None = None) -> None:
        roster = self.guests.roster
        name = name or roster.bot_name()
        key = self._seats.bot_key(name)
        bot = Member(digest("bot", key), key, name, SeatKind.BOT, roster.members[self._own_id].computer, ready=True)
        roster.enter(bot, None)
        self._levels[bot.id] = level

    def _remove(self, member: Member | None) -> None:
        if not member or member.id == self._own_id:
            raise Problem("You can remove only another player who is at the table.")
        if self._levels.pop(member.id, None):
            del self.guests.roster.members[member.id]
        else:
            self.guests.remove(member)

    def _start_by_itself(self, now: float) -> None:
        names, first = [member.name for member in self._lineup()], self._options["first"]
        if first and self.unattended:
            try:
                first_player(names, first)
            except Problem:
                self._options["first"] = None
                self._tell(Remark(Text("'{name}' is not at the table, so a coin toss decides who starts.", name=first)))
        try:
            self.obey(Start(), now)
        except Problem as problem:
            if self._refused != (situation := (names, dict(self._options))):
                self._refused = situation
                self._tell(Refused(problem))

    def _await_offers(self, start: _PendingStart, now: float) -> None:
        people = [member for member in self._lineup() if member.kind is not SeatKind.BOT]
        late = [member for member in people if not self.guests.fresh_offer(member, self._used_keys)]
        if (late and now < start.since + OFFERS_WITHIN) or (
            self.guests.is_feeding() and now < start.since + _FED_WITHIN
        ):
            return None
        self._start = None
        if late:
            return self._give_up_on(late)
        try:
            self._propose(now)
        except Problem as problem:
            self._tell(Refused(problem))
        return None

    def _propose(self, now: float) -> None:
        self.check_lineup()
        lineup, last, guests = self._lineup(), self._header, self.guests
        bots = iter(
            self._seats.offer_bots([(each.name, self._levels[each.id]) for each in lineup if each.id in self._levels])
        )
        seats = [(member, guests.fresh_offer(member, self._used_keys) or next(bots)) for member in lineup]
        reference = RoomReference(self._room, last.room.number + 1, last.id) if last else RoomReference(self._room, 1)
        header = write_proposal(
            self._rules, self._options, seats, guests.computer_keys(lineup), self._seats.date(), reference
        )
        self._start = _PendingStart(now, lineup, self._table, last)
        self._used_keys = {offer.entry.signing_key for _, offer in seats}
        self._set_table(RoomTable(Stage.STARTING, header.raw, tuple(offer.addresses for _, offer in seats)), header)

    def _await_seats(self, start: _PendingStart, now: float) -> None:
        assert self._header
        roster = self.guests.roster
        present = {member.id: member for member in roster.present}
        gone = [member for member in start.lineup if member.id not in present]
        people = [member for member in start.lineup if member.kind is not SeatKind.BOT and member not in gone]
        late = [member for member in people if not present[member.id].playing]
        if gone or (late and now >= start.since + SAVED_WITHIN):
            self._call_off(start)
            self._give_up_on(gone or late)
        elif not late:
            for member in (present[each.id] for each in start.lineup):
                roster.update(replace(member, last_game=self._header.room.number, games=member.games + 1))
            self._start, self._wanted = None, 0
            self._table = replace(self._table, stage=Stage.PLAYING)

    def _call_off(self, start: _PendingStart) -> None:
        self._start, self._called_off = None, self._header.id if self._header else b""
        self._set_table(start.last_table, start.last_header)

    def _give_up_on(self, members: list[Member]) -> None:
        names = ", ".join(member.name for member in members)
        self._tell(Remark(Text("The game did not start, because contact with {names} was lost.", names=names)))
        for member in members:
            if member.id != self._own_id:
                self.guests.dismiss(member.id, Parting.TOO_SLOW, Attendance.LOST)

    def _set_table(self, table: RoomTable, header: Header | None) -> None:
        self._table, self._header = table, header
        self.guests.follow(header, in_game=self.in_game)

    def _follow_game(self, now: float) -> None:
        """The game is over when we have verified its end, or when nobody is left who could be playing it."""
        if self._table.stage is not Stage.PLAYING or not self._header:
            return
        table, players = self._header.id, self.guests.players()
        is_deserted = not players and not self._absent_players()
        self._deserted_at = min(self._deserted_at, now) if is_deserted else inf
        is_told = self._tally.is_finished(table) and all(presence.stalled for presence in players)
        if table in self._tally.verified or is_told or now >= self._deserted_at + _DESERTED_AFTER:
            self._end_game()

    def _absent_players(self) -> bool:
        keys = {player.entry.identity for player in self._header.players} if self._header else set()
        may_return = (Attendance.LOST, Attendance.STOPPED)
        return any(each.key in keys and each.attendance in may_return for each in self.guests.roster.members.values())

    def _can_shelve(self) -> bool:
        players = self.guests.players()
        return self._table.stage is Stage.PLAYING and (not players or any(each.stalled for each in players))

    def _end_game(self) -> None:
        assert self._header
        self._tally.add(result_of(self._header, None))
        self._deserted_at = inf
        self._set_table(replace(self._table, stage=Stage.OVER), self._header)
