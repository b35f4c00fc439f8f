"""Results that name one of our own people count only once we have verified them, so we fetch their transcripts."""

from io import BytesIO

from p2p.evening.people import People
from p2p.evening.tables import Tables
from p2p.judge.header import Games
from p2p.judge.verify import verify
from p2p.room.feed import Feed
from p2p.room.membership import Membership
from p2p.room.messages import Records, Result, RoomState
from p2p.room.states import Activity
from p2p.wire.encoding import Malformed

_FETCH_AGAIN_AFTER = 30.0  # seconds after a transcript that proved nothing


class Endings:
    """Fetches one transcript at a time, through the host."""

    def __init__(self, games: Games, people: People, membership: Membership, tables: Tables) -> None:
        self._games, self._people, self._membership, self._tables = games, people, membership, tables
        self._feed: Feed | None = None
        self._not_before: dict[bytes, float] = {}

    @property
    def wanted(self) -> bytes:
        """The table that is being fetched, or empty for none."""
        return self._feed.table if self._feed else b""

    def doubted(self) -> list[bytes]:
        """The tables of our own that we have only been told are finished."""
        return [result.table for result in self._tables.archive.tally.hearsay() if self._is_ours(result)]

    def choose(self, state: RoomState, now: float) -> None:
        """While we play, we fetch only the end of that very game, and only if it has stalled."""
        if played := self._tables.played:
            # Even if we have verified its result before, since a full disk may have kept that end from our own copy.
            has_ended = self._tables.archive.tally.is_finished(played.header.id)
            tables = [played.header.id] if has_ended and played.stall().unreachable else []
        else:
            tables = self.doubted() if self._tables.activity is Activity.FREE else []
        tables = [id for id in tables if id in state.available and now >= self._not_before.get(id, 0)]
        if self.wanted not in tables:
            self._feed = Feed(tables[0]) if tables else None

    def take(self, records: Records, now: float) -> None:
        feed = self._feed
        if not feed or records.table != feed.table:
            return
        try:
            feed.put(records)
            if not feed.complete:
                return
            self._learn_the_end(feed, now)
        except Malformed:
            pass
        self._feed, self._not_before[feed.table] = None, now + _FETCH_AGAIN_AFTER

    def _learn_the_end(self, feed: Feed, now: float) -> None:
        report, played = verify(BytesIO(feed.data), self._games), self._tables.played
        if not (report.header and report.header.id == feed.table and report.has_result):
            return
        if played and played.header.id == feed.table:
            played.take_transcript(feed.records(), now)
        else:
            self._tables.archive.learn_the_end(report, feed.records(), now)

    def _is_ours(self, result: Result) -> bool:
        """Another terminal of our home has our key, and is told from us by its name."""
        state = self._membership.last
        shared = state.shared_keys if state else set()
        return result.table in self._tables.archive.games or any(
            player.key == person.key and (player.key not in shared or player.name == person.name_in(self._membership))
            for player in result.players
            for person in self._people
        )
