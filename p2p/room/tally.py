"""The evening's results. They are keyed by table, so the halves of a split room add up and nothing counts twice."""

from collections import Counter
from collections.abc import Collection, Iterable

from engine.contract import Seat
from p2p.judge.header import Header
from p2p.notices import Standing, TallyChanged
from p2p.room.messages import TallyEntry, TallyPlayer
from p2p.wire import limits
from p2p.wire.names import free_name


def result_of(header: Header, winners: Collection[Seat] | None) -> TallyEntry:
    """`winners` is None for a game that was not finished."""
    players = tuple(
        TallyPlayer(player.entry.identity, free_name(name, ()), seat in (winners or ()))
        for seat, (name, player) in enumerate(zip(header.names, header.players, strict=True))
    )
    return TallyEntry(header.id, header.room.number, winners is not None, players)


class RoomTally:
    """One node's results. What it has verified itself stands, whatever it is told."""

    def __init__(self, results: Iterable[TallyEntry] = ()) -> None:
        self.changes: list[TallyEntry] = []  # in order, so that whoever passes them on needs only a place in this list
        self.verified: set[bytes] = set()
        self._results: dict[bytes, TallyEntry] = {}
        for result in results:
            self.add(result, overrule=True)

    def get(self, table: bytes) -> TallyEntry | None:
        return self._results.get(table)

    def is_finished(self, table: bytes) -> bool:
        return table in self._results and self._results[table].finished

    def add(self, result: TallyEntry, *, overrule: bool = False) -> None:
        """A finished result replaces an unfinished one, and with `overrule` another that we have not verified."""
        known = self._results.get(result.table)
        replaces = known and result.finished and (overrule or not known.finished) and result != known
        if (not known or replaces) and result.table not in self.verified and len(self.changes) < limits.RESULTS:
            self._put(result)

    def add_verified(self, result: TallyEntry) -> None:
        self.verified.add(result.table)
        if result != self._results.get(result.table):
            self._put(result)

    def notice(self) -> TallyChanged:
        finished = [result for result in self._results.values() if result.finished]
        latest_names: dict[bytes, str] = {}
        games, wins = Counter[bytes](), Counter[bytes]()
        for result in sorted(finished, key=lambda result: (result.number, result.table)):
            latest_names |= {player.key: player.name for player in reversed(result.players)}
            games.update({player.key for player in result.players})
            wins.update({player.key for player in result.players if player.won})
        standings: list[Standing] = []
        for key in sorted(latest_names, key=lambda key: -wins[key])[: limits.STANDINGS]:
            name = free_name(latest_names[key], [standing.name for standing in standings])
            standings.append(Standing(name, key, games[key], wins[key]))
        return TallyChanged(len(finished), len(self._results) - len(finished), tuple(standings))

    def _put(self, result: TallyEntry) -> None:
        self._results[result.table] = result
        self.changes.append(result)
