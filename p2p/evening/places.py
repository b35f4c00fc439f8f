"""What a home can return to after a stop, in the order in which it was stopped."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace

from engine.text import Problem
from p2p.config import NodeConfig
from p2p.judge.header import Games, Header, write_settings
from p2p.room.messages import RoomState, RoomTable, TableStage
from p2p.storage import stored
from p2p.storage.evenings import EveningStore, SavedEvening, SavedPerson, Standing, saved_evenings
from p2p.storage.games import SavedGame, is_over, read_game
from p2p.storage.home import Home
from p2p.storage.old_rooms import old_evenings, order_by_clock

_PAST_EVENINGS_KEPT = 8  # with nothing to resume, in case the player joins that room again


@dataclass(frozen=True)
class Place:
    """An evening, an unfinished game, or an evening with its game."""

    evening: SavedEvening | None
    game: SavedGame | None

    @property
    def order(self) -> tuple[int, bool, int]:
        """Later ones are greater. Only what earlier releases stored is ordered by the clock."""
        if self.evening:
            return self.evening.order, self.is_current, self._number
        assert self.game
        return self.game.order or order_by_clock(self.game.started), True, 0

    @property
    def _number(self) -> int:
        """The game's place among those of its evening."""
        names = self.evening.games if self.evening else ()
        return next((number for number, name in enumerate(names) if self.game and self.game.folder.match(name)), 0)

    @property
    def is_current(self) -> bool:
        """Whether this is what its evening was doing, and not a game that it had put aside."""
        if not (self.evening and self.game):
            return True
        return bool(self.evening.current) and self.game.folder.match(self.evening.current or "")

    @property
    def name(self) -> str | None:
        """The name of the home's owner there. None if only a game is left, in which they had no seat."""
        if self.evening:
            return self.evening.people[0].name
        return self.game.names[self.game.seat] if self.game and self.game.seat is not None else None


def all_evenings(home: Home, damaged: list[Problem]) -> list[SavedEvening]:
    """The latest first."""
    evenings = {
        each.folder_name: each for each in (*old_evenings(home, damaged), *saved_evenings(home.folder, damaged))
    }
    return sorted(evenings.values(), key=lambda evening: evening.order, reverse=True)


def resumable(home: Home, damaged: list[Problem]) -> list[Place]:
    """Everything that `resume` could open, with what was stopped last in front."""
    games = {game.folder: game for game in home.unfinished()}
    places, names = [], set[str]()
    for evening in all_evenings(home, damaged):
        own = [Place(evening, games.pop(home.folder / each)) for each in evening.games if home.folder / each in games]
        # A room with no game in progress is worth returning to only until its player has been in another.
        is_open = evening.standing is not Standing.LEFT and evening.people[0].name not in names
        # One who stops on purpose just after a game was put aside means to come back to that game.
        was_last = bool(own) and own[-1].game is not None and own[-1].game.folder == home.folder / evening.games[-1]
        means_its_game = any(place.is_current for place in own) or (was_last and evening.standing is not Standing.OPEN)
        places += [*own, *([Place(evening, None)] if is_open and not means_its_game else [])]
        names.add(evening.people[0].name)
    for game in sorted(games.values(), key=lambda game: game.seat is None):
        # The second release kept a folder for each phone, and one of them stands for all.
        if game.seat is not None or not any(place.game and place.game.header == game.header for place in places):
            places.append(Place(None, game))
    return sorted(places, key=lambda place: place.order, reverse=True)


def next_order(home: Home) -> int:
    evenings = saved_evenings(home.folder, [])
    return 1 + max([0, *(evening.order for evening in evenings), *(game.order for game in home.unfinished())])


def forget_past_evenings(home: Home) -> None:
    """Deletes the oldest records that have no game to resume, with any seats at tables that never began."""
    evenings = sorted(saved_evenings(home.folder, []), key=lambda evening: evening.order, reverse=True)
    if len(evenings) <= _PAST_EVENINGS_KEPT:
        return
    needed = {game.folder for game in home.unfinished()} | {each for each in home.problems() if not is_over(each)}
    past = [each for each in evenings if needed.isdisjoint(home.folder / name for name in each.games)]
    for evening in past[_PAST_EVENINGS_KEPT:]:
        with suppress(Problem):  # such as one that is running
            EveningStore(home.folder, evening).delete()
            for name in evening.games:
                if (game := read_game(home.folder / name)) and not (game.has_begun or game.is_over):
                    game.delete()


def evening_for(place: Place, config: NodeConfig, games: Games) -> SavedEvening:
    """The place's evening. A game that has none gets a room of its own, so that there is one way to resume."""
    if place.evening:
        return place.evening
    assert place.game
    header, member = Header(place.game.header, games), secrets.token_bytes(32)
    if place.game.party >= len(header.parties):
        raise stored.damaged(place.game.folder / "seat.json")
    rules, table = header.rules, RoomTable(TableStage.PLAYING, header.raw)
    settings = write_settings(rules, {**header.options, "first": None})
    state = RoomState(
        header.room.id or header.id, member, rules.name, rules.version, settings, number=header.room.number + 1
    )
    folder = place.game.folder.relative_to(config.home.folder).as_posix()
    ours = header.parties_of(header.seats_on(header.computer_of(place.game.party)))
    others = [address for party, known in enumerate(place.game.peers) if party not in ours for address in known]
    return SavedEvening(
        member,
        (SavedPerson(place.name or config.name, sits_out=place.name is None),),
        replace(state, table=table),
        code=place.game.code,
        private=len(header.computers) == 1 and not any(each.guest for each in place.game.seats),
        bind=place.game.bind,
        host_addresses=tuple(others),  # each player's lasting port is among them, and leads to the room
        games=(folder,),
        current=folder,
    )
