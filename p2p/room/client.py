"""A member's part: it follows the host's states to a seat or a watcher's place, and says how it stands."""

from collections.abc import Callable
from math import inf

from engine.text import Problem
from p2p.commands import (
    Chat,
    ComeBack,
    GiveUpSeat,
    HandToBot,
    Leave,
    MemberCommand,
    Nudge,
    SeatCommand,
    SetAsleep,
    SetReady,
    SitOut,
    StayForPhones,
    StepAway,
)
from p2p.judge.header import Games, Header, find_rules, read_settings
from p2p.notices import Notice, Nudged, RoomSaid
from p2p.room.guests import RESULTS_AT_ONCE
from p2p.room.interfaces import Channel, Seats
from p2p.room.lobby import LobbyReporter
from p2p.room.messages import (
    Presence,
    Records,
    RoomChat,
    RoomMessage,
    RoomNudge,
    RoomState,
    Stage,
    TallyEntries,
    TallyEntry,
)
from p2p.room.proposal import check_proposal
from p2p.room.roster import Roster
from p2p.room.tally import RoomTally
from p2p.wire import limits
from p2p.wire.names import clean
from p2p.wire.rate import Allowance

# The room has no power over a game: a seat is put aside only once its own table has been stalled for this long.
_STALLED_IF_OVER = 5.0
_STALLED_IF_UNKNOWN = 30.0  # as for a table that began in the other half of a split room
_RECORDS_WITHIN = 8.0  # for the rest of a game that is over


class RoomClient:
    """One member. A node that does not stay plays or watches one game, and is then `finished`."""

    def __init__(
        self, id: bytes, games: Games, tally: RoomTally, seats: Seats, tell: Callable[[Notice], None], *, stays: bool
    ) -> None:
        self.id, self.stays, self._games, self._tally, self._seats, self._tell = id, stays, games, tally, seats, tell
        self.lobby = LobbyReporter(id, games, tally, tell, stays=stays)
        self.state: RoomState | None = None  # the latest from a host
        self.ready = self.sits_out = self.had_game = self.leaving = self._asleep = False
        self.away: str | None = None  # the level of the bot that stands in
        self.seated_at: Header | None = None
        self._table: Header | None = None  # the room's latest
        self._channel: Channel | None = None
        self._presence_sent: Presence | None = None
        self._results_sent = self._records_sent = 0
        self._sent_all_records = False
        self._held: Header | None = None  # saved, and not yet begun
        self._sat_at = self._watched = self._tried = self._has_records = b""
        self._watching: Header | None = None
        self._has_whole_feed = self._keeps_game = self._stays_for_phones = False
        self._stalled_at = self._fed_at = inf
        self._chats = Allowance(limits.CHATS_A_SECOND, 3)

    @property
    def is_playing(self) -> bool:
        return bool(self.seated_at or self._held)

    @property
    def is_busy(self) -> bool:
        return self.is_playing or bool(self._watching)

    @property
    def finished(self) -> bool:
        return not self.is_busy and (self.leaving or (self.had_game and not (self.stays or self._stays_for_phones)))

    def presence(self) -> Presence:
        sits_out = self.sits_out or (self.had_game and not self.stays and not self.is_playing)
        playing = self.seated_at or self._held
        return Presence(
            self.ready,
            sits_out,
            bool(self.away),
            () if sits_out or self.is_busy or self.leaving else (self._seats.offer(),),
            playing.id if playing else b"",
            self._stalled_at < inf,
            self._watching.id if self._watching else b"",
            self._has_records,
            self._asleep,
        )

    def connect(self, channel: Channel | None) -> None:
        self._channel, self._presence_sent = channel, None
        self._results_sent, self._records_sent, self._sent_all_records = 0, 0, False

    def resume(self, header: Header, last: RoomState) -> None:
        """Begins the seats that were reopened before any host was found.

        If we knew when we stopped that the room had moved on, then this game is resumed on purpose, and is kept.
        """
        self._keeps_game = last.table.header != header.raw or last.table.stage is Stage.OVER
        self._begin(header)

    def receive(self, message: RoomMessage, now: float) -> None:
        """Raises `Problem` for a game that we cannot or must not play, and `Malformed` for what no honest host says."""
        match message:
            case RoomState():
                read_settings(find_rules(self._games, message.game, message.rules_version), message.settings)
                if message.table.header != (self._table.raw if self._table else b""):
                    self._table = Header(message.table.header, self._games) if message.table.header else None
                if message.source != self.id:
                    self._records_sent, self._sent_all_records = 0, False
                self.state = message
                self._follow(message, now)
            case TallyEntries(results):
                for result in results:
                    self._tally.add(result, overrule=True)
            case Records() if self._watching and message.table == self._watching.id and not self._has_whole_feed:
                self._seats.show(message)
                self._has_whole_feed, self._fed_at = message.last, now
            case RoomChat(name, text, at_table) if not (at_table and self._is_at_rooms_table()):
                self._tell(RoomSaid(clean(name), clean(text)))
            case RoomNudge(name):
                self._tell(Nudged(clean(name[: limits.NAME_LENGTH])))

    def obey(self, command: MemberCommand | SeatCommand, now: float) -> None:
        """Raises `Problem` if it cannot be done."""
        match command:
            case Chat(text):
                self._chat(text, now)
            case SetReady(ready):
                self.ready = ready
            case SetAsleep(asleep):
                self._asleep = asleep
            case SitOut(out):
                self.sits_out = out
            case Nudge(name):
                channel, members = self._to_host(), self.state.members if self.state else ()
                channel.send(RoomNudge(Roster(members).named(name).name))
            case Leave():
                self.leaving = True
                self.stop_watching(at_once=True)
                if self.seated_at:
                    self._seats.obey(command)
            case StayForPhones():
                self.sits_out = self._stays_for_phones = True
                if self.seated_at:
                    self._seats.obey(Leave())
            case StepAway(level):
                self.away = level
                self._seats.obey(command)
            case ComeBack():
                self.away = None
                self._seats.obey(command)
            case HandToBot():
                self._seats.obey(command)
            case _ if not self.seated_at:
                raise Problem("You have no seat in a game now." if self.had_game else "The game has not started yet.")
            case GiveUpSeat():
                self._seats.obey(Leave())
            case _:
                self._seats.obey(command)

    def game_stalled(self, stalled: bool, now: float) -> None:
        self._stalled_at = min(self._stalled_at, now) if stalled and self.seated_at else inf

    def game_ended(self, result: TallyEntry | None) -> None:
        """`result` is None if we went out before the end, or if what we watched was no finished game."""
        if result:
            self._tally.add_verified(result)
        elif self.seated_at:
            self._has_records = b""
        self._end_game()
        self.had_game = True
        self.lobby.after_game()

    def host_not_found(self) -> None:
        """A host that died as the table started had saved its seat, as have the others, so the game goes ahead."""
        if self._held:
            self._begin(self._held)

    def call_off(self) -> None:
        if not self.seated_at:
            self._held = None
            self._seats.discard()

    def forget_room(self) -> None:
        self.state = None
        self.stop_watching()

    def stop_watching(self, *, at_once: bool = False) -> None:
        """A game whose end has reached us is still checked to that end."""
        if self._watching and (at_once or not self._has_whole_feed):
            self._put_aside()

    def work(self, now: float) -> None:
        if self.state:
            self._follow(self.state, now)
        else:
            self.lobby.report_tally(busy=self.is_busy)
        if channel := self._channel:
            results = self._tally.changes
            while not channel.congested and (batch := results[self._results_sent :][:RESULTS_AT_ONCE]):
                self._results_sent += len(batch)
                channel.send(TallyEntries(tuple(batch)))
            if (presence := self.presence()) != self._presence_sent:
                self._presence_sent = presence
                channel.send(presence)
            while (
                self.owes_records and not channel.congested and (piece := self._seats.read_records(self._records_sent))
            ):
                self._records_sent, self._sent_all_records = piece.offset + len(piece.data), piece.last
                channel.send(piece)

    @property
    def owes_records(self) -> bool:
        state, table = self.state, self._table
        is_source = bool(self._channel and state and state.source == self.id)
        return is_source and bool(table and table.id == self._has_records) and not self._sent_all_records

    def _follow(self, state: RoomState, now: float) -> None:
        table, stage = self._table, state.table.stage
        if self._held and not (table and table.id == self._held.id):
            self.call_off()
        self._leave_old_game(state, now)
        self.lobby.report(state, table, busy=self.is_busy, had_game=self.had_game or self.is_playing)
        if not table:
            return
        if self._held and stage is not Stage.STARTING:
            self._begin(self._held)
        if self.is_busy or self.finished:
            return
        if stage is Stage.STARTING:
            self._take_seats(table, state)
        elif stage is Stage.PLAYING and table.id not in (self._tried, self._sat_at):
            self._tried = table.id
            if self._seats.reopen(table):
                self._begin(table)
        if not self.is_busy and self._may_watch(table, state):
            self._watching, self._watched, self._has_whole_feed, self._fed_at = table, table.id, False, now
            self._seats.watch(table)

    def _take_seats(self, table: Header, state: RoomState) -> None:
        if own := self._seats.own_seats(table):
            check_proposal(table, state, own[0], self._seats.offered_keys(table))
            self._seats.hold(table, state.table.peers)
            self._held = table

    def _begin(self, header: Header) -> None:
        self._held, self._sat_at, self.ready = None, header.id, False
        if self._seats.begin():
            self.seated_at, self._has_records, self.had_game = header, header.id, True
            self._records_sent, self._sent_all_records = 0, False
            if self.away:
                self._seats.obey(StepAway(self.away))
            if self.leaving:
                self._seats.obey(Leave())

    def _may_watch(self, table: Header, state: RoomState) -> bool:
        stage = state.table.stage
        went_out_early = stage is Stage.OVER and state.can_watch and table.id == self._sat_at
        return (
            (self.stays or (self.sits_out and not self.had_game))
            and (stage is Stage.PLAYING or went_out_early)
            and (state.watching_allowed or state.host == self.id)
            and table.id != self._watched
            and table.id not in self._tally.verified
        )

    def _leave_old_game(self, state: RoomState, now: float) -> None:
        current = self._table.id if self._table else b""
        is_over = state.table.stage is Stage.OVER
        if watched := self._watching:
            self._fed_at = self._fed_at if is_over else now
            if not state.watching_allowed and state.host != self.id:
                self._watched = b""
                self.stop_watching()
            elif watched.id != current or (is_over and (not state.can_watch or now > self._fed_at + _RECORDS_WITHIN)):
                self.stop_watching()
        elif (ours := self.seated_at) and self.stays and not self._keeps_game and (ours.id != current or is_over):
            patience = _STALLED_IF_OVER if self._tally.get(ours.id) else _STALLED_IF_UNKNOWN
            if now >= self._stalled_at + patience:
                self._has_records = b""
                self._put_aside()

    def _put_aside(self) -> None:
        self._seats.put_aside()
        self._end_game()

    def _end_game(self) -> None:
        self.seated_at = self._watching = None
        self._stalled_at, self._keeps_game = inf, False

    def _chat(self, text: str, now: float) -> None:
        if len(text) > limits.CHAT_LENGTH or len(text := clean(text)) > limits.CHAT_LENGTH:
            raise Problem("A line of chat has at most {limit} characters.", limit=limits.CHAT_LENGTH)
        if not self._chats.take(now):
            raise Problem("That is too much chat at once. Wait a second.")
        if text and self.seated_at:
            self._seats.obey(Chat(text))
            if self._channel and self._is_at_rooms_table():
                self._channel.send(RoomChat("", text, at_table=True))
        elif text:
            self._to_host().send(RoomChat("", text, at_table=False))

    def _to_host(self) -> Channel:
        if not self._channel:
            raise Problem("There is no contact with the room's host. Try again in a moment.")
        return self._channel

    def _is_at_rooms_table(self) -> bool:
        return bool(self.seated_at and self._table and self.seated_at.id == self._table.id)
