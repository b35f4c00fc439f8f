"""Keeps a node's place in its room on the disk, as often as it needs to and no more."""

import logging

from engine.text import Problem
from p2p.judge.header import SeatKind
from p2p.net.listener import Listener
from p2p.room.machine import RoomMachine
from p2p.room.messages import Stage, write_room_message
from p2p.storage.home import Home
from p2p.storage.rooms import RoomStanding, RoomStore, SavedRoom

_AT_MOST_EVERY = 1.0  # seconds, for changes that the host would tell us of again
_log = logging.getLogger(__name__)


class RoomSaver:
    """Saves the room when it changes. The room is a convenience, so no game stops because it cannot be written."""

    def __init__(self, home: Home, machine: RoomMachine, listener: Listener, code: str | None) -> None:
        self._home, self._machine, self._listener, self._code = home, machine, listener, code
        self._store: RoomStore | None = None
        self._is_an_evening = machine.profile.stays  # and not just one game, whose room is kept only until it ends
        self._results_kept = 0
        self._urgent: object = None
        self._rest: object = None
        self._next_save = 0.0

    def restore(self, store: RoomStore, saved: SavedRoom, now: float) -> None:
        machine, self._store = self._machine, store
        for result in store.results:
            machine.tally.add(result, overrule=True)
        self._results_kept = len(machine.tally.changes)
        machine.client.sits_out, machine.client.away = saved.sits_out, saved.away
        machine.bots, machine.private, machine.host_addresses = saved.bots, saved.private, saved.host_addresses
        self._is_an_evening |= saved.stays
        machine.joined_at = saved.joined_at
        machine.come_back(saved.read_state(), now)

    def save_if_due(self, now: float) -> None:
        machine, client = self._machine, self._machine.client
        if not (last := machine.last):
            return
        may_lend = client.sits_out and any(member.kind is SeatKind.PHONE for member in last.members)
        if not (machine.profile.stays or client.is_playing or may_lend or self._store):
            return
        urgent = last.table.header, last.table.stage is Stage.OVER, last.host, client.away, client.sits_out
        members = [(member.id, member.addresses, member.attendance) for member in last.members]
        rest = members, last.game, last.settings, last.removed, last.watching_allowed, machine.host_addresses
        has_results = self._results_kept < len(machine.tally.changes)
        if has_results or urgent != self._urgent or (rest != self._rest and now >= self._next_save):
            self._urgent, self._rest, self._next_save = urgent, rest, now + _AT_MOST_EVERY
            self._save(RoomStanding.OPEN)

    def close(self, *, for_good: bool) -> None:
        if self._store and for_good and not self._is_an_evening:
            self._store.delete()
        elif self._store:
            self._save(RoomStanding.LEFT if for_good else RoomStanding.STOPPED)
            self._store.close()

    def _save(self, standing: RoomStanding) -> None:
        machine, client, profile = self._machine, self._machine.client, self._machine.profile
        results, self._results_kept = machine.tally.changes[self._results_kept :], len(machine.tally.changes)
        assert machine.last
        saved = SavedRoom(
            member=profile.id,
            name=(machine.last.member(profile.id) or profile).name,
            snapshot=write_room_message(machine.last),
            code=self._code,
            bind=self._listener.bind,
            port=self._listener.port,
            host_addresses=machine.host_addresses,
            joined_at=machine.joined_at,
            sits_out=client.sits_out,
            away=client.away,
            private=machine.private,
            stays=self._is_an_evening,
            bots=dict(machine.bots),
            standing=standing,
        )
        try:
            self._store = self._store or RoomStore(self._home.folder, machine.last.room, profile.id)
            for result in results:
                self._store.add_result(result)
            self._store.save(saved)
        except Problem as problem:
            _log.warning("the room could not be saved: %s", problem)
