"""One node in a room: its member, the host's part while it has that, and the search for a host when there is none.

When the host is lost, every member calls all the others until one answers as host. Those who could take over do so
in order of arrival, a few seconds apart, unless they have found a host by then. A host that nobody has come to goes on
calling too, and gives way if it finds another. So the room gathers around a member whom the others can reach.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

from engine.text import Problem, Text
from p2p.commands import CloseRoom, Command, HostCommand, Stop
from p2p.errors import GameInProgress, HostLost
from p2p.judge.header import Games, SeatKind
from p2p.net.addresses import Address, dialable
from p2p.notices import Notice, Remark, RoomClosed
from p2p.room.client import RoomClient
from p2p.room.guests import Arrival
from p2p.room.host import RoomHost
from p2p.room.interfaces import Channel, Seats
from p2p.room.messages import (
    Attendance,
    Goodbye,
    Introduction,
    Member,
    Parting,
    RoomMessage,
    RoomState,
    Stage,
    TallyEntries,
)
from p2p.room.tally import RoomTally
from p2p.wire.encoding import Malformed

GRACE = 1.0  # seconds for a host that was lost without a word to answer again
TURN = 4.0  # between one member's taking over and the next one's; longer than a round of calls
GIVE_UP_AFTER = 60.0  # for a member that cannot take over
_FAREWELL = 2.0  # at most, for the end of a game to reach its watchers before we go
_ADDRESSES_TRIED = 3  # of each member


@dataclass(frozen=True)
class Profile:
    """Who a node is in its room."""

    id: bytes
    key: bytes
    name: str
    kind: SeatKind
    computer_key: bytes
    computer_token: bytes
    stays: bool
    bind: str
    addresses: Callable[[], tuple[Address, ...]]  # of its lasting port


class _OwnChannel:
    """One direction of the connection between a host and its own member."""

    congested = False

    def __init__(self) -> None:
        self.messages: deque[RoomMessage] = deque()

    def send(self, message: RoomMessage) -> None:
        self.messages.append(message)

    def close(self) -> None:
        pass


class RoomMachine:
    """Messages, commands and the time go in. Whoever drives it calls `work` after each, and a few times a second."""

    def __init__(
        self, profile: Profile, games: Games, tally: RoomTally, seats: Seats, tell: Callable[[Notice], None]
    ) -> None:
        self.profile, self.tally, self._games, self._seats, self._tell = profile, tally, games, seats, tell
        self.client = RoomClient(profile.id, games, tally, seats, tell, stays=profile.stays)
        self.host: RoomHost | None = None
        self.last: RoomState | None = None  # the room as we last knew it, perhaps from before a restart
        self.bots: Mapping[str, str] = {}  # the names and levels of those that we bring when we host
        self.private = self.unattended = False
        self.host_addresses: tuple[Address, ...] = ()  # where we reached it, and any hints
        self.joined_at: tuple[Address, ...] = ()  # where the player first called
        self.ending: Problem | RoomClosed | None = None  # why we are no longer in the room
        self._can_host = profile.stays and profile.kind is SeatKind.PERSON
        self._channel: Channel | None = None  # to another node that is, or may be, the host
        self._host_key, self._is_admitted = b"", False
        self._to_host, self._to_member = _OwnChannel(), _OwnChannel()
        self._lost_at = self._finished_at = inf

    @property
    def is_connected(self) -> bool:
        return self._is_admitted

    def introduction(self) -> Introduction:
        profile, room = self.profile, self.last.room if self.last else b""
        addresses = profile.addresses() if self._can_host else ()
        who = profile.id, profile.name, profile.kind, profile.computer_token
        return Introduction(*who, room, profile.stays, addresses, self.client.presence())

    def become_host(self, last: RoomState) -> RoomHost:
        self.last, self._can_host, self._lost_at = last, True, inf
        host = self.host = RoomHost(last, self.profile.id, self._games, self.tally, self._seats, self._tell)
        host.guests.private = self.private
        self._to_host, self._to_member = _OwnChannel(), _OwnChannel()
        self.client.connect(self._to_host)
        host.guests.admit(self._to_member, Arrival(self.introduction(), self.profile.key, self.profile.computer_key))
        for name, level in self.bots.items():
            host.add_bot(level, name)
        return host

    def come_back(self, last: RoomState, now: float) -> None:
        """After a restart, the host must be found again."""
        self.last, self._lost_at = last, now
        self._can_host |= last.host == self.profile.id
        self.client.lobby.report_tally(busy=False)

    def addresses_to_call(self) -> Sequence[Address] | None:
        """None while no search is wanted. The driver answers with `connected` or `search_failed`."""
        if self._channel or self.ending or not self.last or (self.host and not self.host.guests.is_alone):
            return None
        hopeful = (Attendance.LOST,) if self.host else (Attendance.PRESENT, Attendance.LOST, Attendance.STOPPED)
        members = [each for each in self.last.members if each.attendance in hopeful and each.id != self.profile.id]
        theirs = [
            each for member in members for each in dialable(member.addresses, self.profile.bind)[:_ADDRESSES_TRIED]
        ]
        return (theirs or None) if self.host else [*self.host_addresses, *theirs]

    def connected(self, channel: Channel, host_key: bytes) -> None:
        if self.ending or (self.last and host_key in self.last.removed):
            return channel.close()
        self._channel, self._host_key = channel, host_key
        return None

    def search_failed(self, now: float) -> None:
        if self.host or self._channel or self.ending or not (last := self.last):
            return
        self.client.host_not_found()
        heirs, old_host = [member.id for member in self._heirs(last)], last.member(last.host)
        turn = heirs.index(self.profile.id) if self.profile.id in heirs else len(heirs)
        wait = 0 if last.host == self.profile.id else turn * TURN + GRACE * bool(old_host and old_host.is_present)
        if self._can_host and now >= self._lost_at + wait:
            self.become_host(replace(last, wanted=0))
        elif not self._can_host and not self.client.is_playing and now >= self._lost_at + GIVE_UP_AFTER:
            self._end(_host_lost())

    def admit(self, channel: Channel, arrival: Arrival) -> None:
        if self.host and not self.ending:
            self.host.guests.admit(channel, arrival)
        else:
            channel.send(Goodbye(Parting.ELSEWHERE))
            channel.close()

    def receive(self, channel: Channel, message: RoomMessage, now: float) -> None:
        """After `Malformed`, the driver closes the channel and calls `lost`."""
        if channel is not self._channel:
            if self.host:
                self.host.guests.receive(channel, message, now)
        elif isinstance(message, Goodbye):
            self._part(message.reason, now)
        elif isinstance(message, RoomState):
            self._take_state(channel, message, now)
        elif self._is_admitted or isinstance(message, TallyEntries):
            self.client.receive(message, now)

    def lost(self, channel: Channel, now: float) -> None:
        if channel is self._channel:
            self._part(None, now)
        elif self.host:
            self.host.guests.lose(channel)

    def obey(self, command: Command, now: float) -> None:
        """Raises `Problem` if it cannot be done."""
        if isinstance(command, HostCommand):
            if not self.host:
                raise Problem(
                    "The game has started already." if self.client.seated_at else "Only the host can do that."
                )
            if not isinstance(command, CloseRoom):
                self.host.obey(command, now)
            elif self.host.in_game:
                raise Problem("The room can be closed only between games.")
            else:
                self.close(Parting.CLOSED, now)
                self._end(RoomClosed(self.profile.name))
        elif not isinstance(command, Stop):
            self.client.obey(command, now)

    def work(self, now: float) -> None:
        while True:
            self.client.work(now)
            if not (host := self.host):
                return
            while self._to_host.messages:
                host.guests.receive(self._to_member, self._to_host.messages.popleft(), now)
            host.unattended = self.unattended
            host.work(now)
            self.bots = host.bots
            if not self._to_member.messages:
                return
            while self._to_member.messages:
                if isinstance(message := self._to_member.messages.popleft(), RoomState):
                    self.last = message
                self.client.receive(message, now)

    def is_done(self, now: float) -> bool:
        """Whether the node has nothing more to do in the room."""
        if not (self.client.finished or (self.ending and not self.client.is_busy)):
            return False
        self._finished_at = min(self._finished_at, now)
        is_feeding = self.client.owes_records or bool(self.host and self.host.guests.is_feeding())
        return not is_feeding or not self.client.finished or now >= self._finished_at + _FAREWELL

    def close(self, reason: Parting, now: float) -> None:
        if self.host:
            if self.host.is_starting:
                self.client.call_off()
            self.host.close(reason, now)
        if self._channel:
            self._channel.send(Goodbye(reason))
            self._channel.close()
        self.host = self._channel = None
        self._is_admitted = False
        self.client.connect(None)

    def _take_state(self, channel: Channel, state: RoomState, now: float) -> None:
        sender, me = state.member(state.host), state.member(self.profile.id)
        is_our_room = not self.last or state.room == self.last.room
        if not (sender and sender.key == self._host_key and is_our_room and me and me.is_present and me is not sender):
            raise Malformed
        if self.host:
            # Two hosts may have called each other at the same moment. Only one of them may give way.
            came_to_us = sender.id in (member.id for member in self.host.guests.roster.present)
            if not (sender.id > self.profile.id if came_to_us else self.host.guests.is_alone):
                self._channel = None
                return channel.close()
            self.host.close(Parting.ELSEWHERE, now)
            self.host = None
        is_newcomer = not self.last
        if not self._is_admitted:
            self._is_admitted, self._lost_at, self.bots = True, inf, {}
            self.client.connect(channel)
        try:
            self.client.receive(state, now)
        except Problem as problem:  # it ends our stay in the room, but not a game that we are playing
            self.close(Parting.LEFT, now)
            return self._end(problem)
        self.last = state
        if is_newcomer and state.table.stage is Stage.PLAYING and self._wants_one_seat():
            self._end(self._game_in_progress())
        return None

    def _part(self, reason: str | None, now: float) -> None:
        assert self._channel
        self._channel.close()
        was_admitted, self._channel, self._is_admitted = self._is_admitted, None, False
        if self.host:
            return
        self.client.connect(None)
        self._lost_at = min(self._lost_at, now)
        old_host = self.last.member(self.last.host) if self.last else None
        if reason is not None and reason not in (Parting.STOPPED, Parting.LEFT, Parting.ELSEWHERE):
            self.client.call_off()
        if problem := self._refusal(reason):
            self._end(problem)
        elif not self.last or not old_host or self._wants_one_seat():
            self._end(_host_lost())
        elif reason in (Parting.STOPPED, Parting.LEFT, Parting.CLOSED):
            gone = replace(old_host, attendance=Attendance.STOPPED if reason == Parting.STOPPED else Attendance.LEFT)
            self.last = replace(
                self.last, members=tuple(gone if each is old_host else each for each in self.last.members)
            )
            may_return = reason == Parting.STOPPED and self.last.table.stage is Stage.PLAYING
            if reason == Parting.CLOSED or not (self._heirs(self.last) or may_return):
                self._end(RoomClosed(old_host.name))
        elif was_admitted and reason is None and self.profile.stays:
            self._tell(
                Remark(Text("Contact with the host, {name}, is lost. Looking for the room.", name=old_host.name))
            )

    def _refusal(self, reason: str | None) -> Problem | None:
        match reason:
            case Parting.FULL:
                return Problem("That table is full. Ask the host to make room, or wait for the next game.")
            case Parting.IN_GAME:
                return self._game_in_progress()
            case Parting.REMOVED:
                return Problem("The host removed you from the room.")
            case Parting.NO_WATCHING:
                return Problem("The host has turned watching off. Ask them to turn it on, or join to play.")
        return None

    def _game_in_progress(self) -> Problem:
        return GameInProgress("The game at {address} has started.", address=self.host_addresses[0])

    def _wants_one_seat(self) -> bool:
        """Whether we came for a single game, and have no seat in it yet."""
        return not (self.profile.stays or self.client.sits_out or self.client.had_game or self.client.is_playing)

    def _heirs(self, last: RoomState) -> list[Member]:
        able = [member for member in last.members if member.is_present and member.addresses and member.id != last.host]
        return sorted(able, key=lambda member: member.sits_out)

    def _end(self, ending: Problem | RoomClosed) -> None:
        self.ending = ending
        self.client.forget_room()


def _host_lost() -> HostLost:
    return HostLost("The host closed the table, or lost its connection. Try joining again.")
