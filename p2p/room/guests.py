"""The host's connections: letting members in, hearing them, and sending each what it lacks."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from crypto.hashing import digest
from p2p.judge.header import Header, SeatKind, is_vouched
from p2p.net.addresses import Address, is_loopback, with_host
from p2p.room.feed import Feed, FeedCursor
from p2p.room.interfaces import Channel
from p2p.room.messages import (
    Attendance,
    Goodbye,
    Introduction,
    Member,
    Offer,
    Parting,
    Presence,
    Records,
    RoomChat,
    RoomMessage,
    RoomNudge,
    RoomState,
    TallyEntries,
)
from p2p.room.roster import Roster
from p2p.room.tally import RoomTally
from p2p.wire import limits
from p2p.wire.encoding import Malformed
from p2p.wire.rate import Allowance

RESULTS_AT_ONCE = 32


@dataclass(frozen=True)
class Arrival:
    """Someone at the end of a handshake, with the keys that they have proved."""

    introduction: Introduction
    key: bytes
    computer_key: bytes
    seen_from: str = ""  # empty for the host's own member


@dataclass(eq=False)
class _ConnectedGuest:
    id: bytes
    channel: Channel
    arrival: Arrival
    presence: Presence = field(default_factory=Presence)
    state_sent: RoomState | None = None
    results_sent: int = 0
    cursor: FeedCursor = field(default_factory=FeedCursor)
    records: Allowance = field(default_factory=lambda: Allowance(limits.FEED_BYTES_A_SECOND, 2 * limits.MIB))
    chats: Allowance = field(default_factory=lambda: Allowance(limits.CHATS_A_SECOND, 4 * limits.CHATS_A_SECOND))
    nudges: Allowance = field(default_factory=lambda: Allowance(1 / limits.NUDGE_INTERVAL, 1))


class Guests:
    """Everyone connected to the host. Nothing waits for a slow one: it gets the latest state once it reads again."""

    def __init__(self, last: RoomState, own_id: bytes, tally: RoomTally, seat_is_free: Callable[[], bool]) -> None:
        self._room, self._own_id, self._tally, self._seat_is_free = last.room, own_id, tally, seat_is_free
        self.roster = Roster(member for member in last.members if member.kind is not SeatKind.BOT)
        for member in self.roster.present:
            self.roster.mark_absent(member.id, Attendance.LOST)
        self.removed, self.watching_allowed = list(last.removed), last.watching_allowed
        self.private = False  # only the host's own computer may come in
        self._guests: dict[Channel, _ConnectedGuest] = {}
        self._header: Header | None = None
        self._in_game = False
        self._feed, self._source = Feed(b""), b""
        self._published: RoomState | None = None
        self._states = Allowance(limits.STATES_A_SECOND, 4 * limits.STATES_A_SECOND)

    @property
    def is_alone(self) -> bool:
        """Whether no other computer is in the room."""
        return len({member.computer for member in self.roster.present}) <= 1

    def admit(self, channel: Channel, arrival: Arrival) -> None:
        """Raises `Malformed` for an introduction that no honest node gives."""
        said = arrival.introduction
        computer = digest("computer", arrival.computer_key, said.computer_token)
        before = self.roster.recognise(said.id, arrival.key, said.name)
        others = [member for member in self.roster.present if member is not before]
        is_second_owner = any(each.computer == computer and each.kind is SeatKind.PERSON for each in others)
        if (before and (before.key != arrival.key or (before.id == self._own_id and before.is_present))) or (
            said.kind is SeatKind.PERSON and (is_second_owner or arrival.key != arrival.computer_key)
        ):
            raise Malformed
        if said.id != self._own_id and (reason := self._refusal(arrival, computer, before)):
            channel.send(Goodbye(reason))
            return channel.close()
        guest = _ConnectedGuest(said.id, channel, arrival)
        self._check_offers(guest, said.presence)
        if before:
            self.dismiss(before.id, Parting.ELSEWHERE, Attendance.LOST)  # a connection that died without a word
        member = Member(
            said.id, arrival.key, said.name, said.kind, computer, _as_seen(said.addresses, arrival)[: limits.OWN_HOSTS]
        )
        self.roster.enter(member, before and self.roster.members[before.id])
        self._guests[channel] = guest
        return self._take_presence(guest, said.presence)

    def receive(self, channel: Channel, message: RoomMessage, now: float) -> None:
        """Raises `Malformed` for what no honest node says."""
        if not (guest := self._guests.get(channel)):
            return
        name = self.roster.members[guest.id].name
        match message:
            case Presence():
                self._check_offers(guest, message)
                self._take_presence(guest, message)
            case RoomChat(_, text, at_table) if guest.chats.take(now):
                line = RoomChat(name, text, at_table and self.roster.members[guest.id].playing)
                for each in self._guests.values():
                    each.channel.send(line)
            case RoomNudge(target):
                for each in self._guests.values():
                    if self.roster.members[each.id].name == target and each.nudges.take(now):
                        each.channel.send(RoomNudge(name))
            case TallyEntries(results):
                for result in results:
                    self._tally.add(result)
            case Records(table) if guest.id == self._source and table == self._feed.table:
                self._feed.put(message)
            case Goodbye(reason):
                self.lose(channel, Attendance.LEFT if reason == Parting.LEFT else Attendance.STOPPED)

    def lose(self, channel: Channel, attendance: Attendance = Attendance.LOST) -> None:
        if guest := self._guests.pop(channel, None):
            channel.close()
            self.roster.mark_absent(guest.id, attendance)

    def dismiss(self, id: bytes, reason: Parting, attendance: Attendance) -> None:
        if guest := self._guest(id):
            guest.channel.send(Goodbye(reason))
            self.lose(guest.channel, attendance)

    def remove(self, member: Member) -> None:
        self.dismiss(member.id, Parting.REMOVED, Attendance.LEFT)
        if member.key != self.roster.members[self._own_id].key:  # a second terminal of the host's own home
            self.removed = [*self.removed, member.key][-limits.REMOVALS :]

    def allow_watching(self, allowed: bool) -> None:
        self.watching_allowed = allowed
        for guest in list(self._guests.values()):
            said = guest.arrival.introduction
            if not allowed and not said.stays and said.presence.sits_out and not guest.presence.playing:
                self.dismiss(guest.id, Parting.NO_WATCHING, Attendance.LEFT)

    def follow(self, header: Header | None, *, in_game: bool) -> None:
        """Sets the room's latest table."""
        self._header, self._in_game = header, in_game
        if (table := header.id if header else b"") != self._feed.table:
            self._feed, self._source = Feed(table), b""
        for guest in self._guests.values():
            self._take_presence(guest, guest.presence)

    def players(self) -> list[Presence]:
        return [guest.presence for guest in self._guests.values() if self.roster.members[guest.id].playing]

    def at_other_tables(self, called_off: bytes) -> set[bytes]:
        """A table that was called off does not count, though its guests have yet to hear of that."""
        ours = b"", self._feed.table, called_off
        return {guest.id for guest in self._guests.values() if guest.presence.playing not in ours}

    def fresh_offer(self, member: Member, used: Collection[bytes]) -> Offer | None:
        guest = self._guest(member.id)
        for offer in guest.presence.offers if guest else ():
            if guest and offer.entry.signing_key not in used:
                return replace(offer, addresses=_as_seen(offer.addresses, guest.arrival))
        return None

    def computer_keys(self, lineup: Sequence[Member]) -> dict[bytes, bytes]:
        members = (self.roster.members[self._own_id], *lineup)
        return {each.computer: guest.arrival.computer_key for each in members if (guest := self._guest(each.id))}

    def choose_source(self) -> tuple[bool, bytes]:
        """Whether the table can be watched, and which player is to send its records, once anyone wants them."""
        table = self._feed.table
        able = [
            each.id for each in self._guests.values() if each.presence.has_records == table and self._is_seated(each)
        ]
        if not self._in_game and not self._tally.is_finished(table):
            able = []
        if self._source not in able:
            self._source = b""
        if able and not self._source and self._watchers():
            self._source = self._own_id if self._own_id in able else able[0]
        return bool(able) or self._feed.complete, self._source

    def is_feeding(self) -> bool:
        return bool(self._source) and not all(guest.cursor.done for guest in self._watchers())

    def publish(self, state: RoomState, now: float) -> None:
        last = self._published
        if not last or state.table != last.table or (state != last and self._states.take(now)):
            self._published = state
        for guest in list(self._guests.values()):
            self._catch_up(guest, now)

    def close(self, state: RoomState, reason: Parting, now: float) -> None:
        self._published = state
        for guest in list(self._guests.values()):
            self._catch_up(guest, now)
            self.dismiss(guest.id, reason, Attendance.LOST)

    def _catch_up(self, guest: _ConnectedGuest, now: float) -> None:
        channel, results, state = guest.channel, self._tally.changes, self._published
        while not channel.congested and (batch := results[guest.results_sent :][:RESULTS_AT_ONCE]):
            guest.results_sent += len(batch)
            channel.send(TallyEntries(tuple(batch)))
        if not channel.congested and state and guest.state_sent is not state:
            member = state.member(guest.id)
            if member and member.is_present:  # a newcomer waits for the first state that has it
                guest.state_sent = state
                channel.send(state)
        while self._is_watcher(guest) and not channel.congested and (piece := guest.cursor.next_piece(self._feed)):
            if not guest.records.take(now, len(piece.data)):
                break
            guest.cursor.advance(piece)
            channel.send(piece)

    def _refusal(self, arrival: Arrival, computer: bytes, before: Member | None) -> Parting | None:
        said = arrival.introduction
        others = [guest for guest in self._guests.values() if not (before and guest.id == before.id)]
        watchers = [guest for guest in others if guest.arrival.introduction.presence.sits_out]
        has_seat = self._in_game and arrival.key in self._seated_keys()
        if said.room not in (b"", self._room):
            return Parting.ELSEWHERE
        if arrival.key in self.removed or (said.kind is SeatKind.PHONE and arrival.computer_key in self.removed):
            return Parting.REMOVED
        if len(others) >= limits.MEMBERS or (self.private and computer != self.roster.members[self._own_id].computer):
            return Parting.FULL
        if has_seat or (before and said.room):
            return None
        if said.presence.sits_out:
            if not self.watching_allowed:
                return Parting.NO_WATCHING
            return Parting.FULL if len(watchers) >= limits.WATCHERS else None
        if said.stays:
            return None
        return Parting.IN_GAME if self._in_game else None if self._seat_is_free() else Parting.FULL

    def _check_offers(self, guest: _ConnectedGuest, presence: Presence) -> None:
        """An offer that would make the header unsound must not be allowed to block the table."""
        arrival = guest.arrival
        others = [
            offer.entry for each in self._guests.values() if each.id != guest.id for offer in each.presence.offers
        ]
        for offer in set(presence.offers) - set(guest.presence.offers):
            entry = offer.entry
            if (
                entry.identity != arrival.key
                or any(entry.signing_key == each.signing_key or entry.link_key == each.link_key for each in others)
                or not entry.is_genuine()
                or not is_vouched(arrival.computer_key, arrival.introduction.kind, entry, offer.voucher)
            ):
                raise Malformed

    def _take_presence(self, guest: _ConnectedGuest, presence: Presence) -> None:
        if presence.watching != guest.presence.watching:
            guest.cursor = FeedCursor()
        guest.presence = presence
        playing = bool(presence.playing) and presence.playing == self._feed.table and self._is_seated(guest)
        member = self.roster.members[guest.id]
        member = replace(member, ready=presence.ready, sits_out=presence.sits_out, away=presence.away)
        self.roster.update(replace(member, playing=playing, watching=self._is_watcher(guest), asleep=presence.asleep))

    def _guest(self, id: bytes) -> _ConnectedGuest | None:
        return next((guest for guest in self._guests.values() if guest.id == id), None)

    def _watchers(self) -> list[_ConnectedGuest]:
        return [guest for guest in self._guests.values() if self._is_watcher(guest)]

    def _is_watcher(self, guest: _ConnectedGuest) -> bool:
        wants = bool(guest.presence.watching) and guest.presence.watching == self._feed.table
        return wants and (self.watching_allowed or guest.id == self._own_id)

    def _is_seated(self, guest: _ConnectedGuest) -> bool:
        return guest.arrival.key in self._seated_keys()

    def _seated_keys(self) -> list[bytes]:
        return [player.entry.identity for player in self._header.players] if self._header else []


def _as_seen(addresses: tuple[Address, ...], arrival: Arrival) -> tuple[Address, ...]:
    """The address that a member's call came from is the likeliest to work."""
    seen = arrival.seen_from
    return with_host(seen, addresses) if seen and not is_loopback(seen) else addresses
