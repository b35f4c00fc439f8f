"""The ways into a room, as far as they need no socket: host a new one, join one, or return after a stop."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from crypto.signing import SigningKey
from engine.cleaning import clean
from engine.contract import Setup
from engine.text import Problem, Text
from p2p.config import NodeConfig, TableConfig
from p2p.evening.choosing import place_in_room, place_joined_at, place_to_resume
from p2p.evening.places import Place, evening_for
from p2p.judge.header import Games, write_settings
from p2p.net.addresses import Address
from p2p.notices import Remark
from p2p.room.messages import Introduction, RoomState
from p2p.room.proposal import check_size
from p2p.storage.evenings import SavedEvening, SavedPerson, Standing
from p2p.storage.games import SavedGame
from p2p.storage.home import Home
from p2p.storage.listing import listed_games
from p2p.storage.stored import writing
from p2p.storage.transcript import check_new
from p2p.wire.wordlist import read_code

_NAMED = 3  # of the other games that could be resumed


@dataclass(frozen=True)
class Hosting:
    """A new room."""

    saved: SavedEvening
    room: RoomState
    bots: Sequence[str]  # their levels


@dataclass(frozen=True)
class Joining:
    """A room whose host has answered. If we have been in it before, we return to our tally and our game."""

    saved: SavedEvening
    game: SavedGame | None

    def introduction(self, config: NodeConfig, addresses: tuple[Address, ...]) -> Introduction:
        room = self.saved.state.room if self.saved.state else b""
        return Introduction(self.saved.member, room, addresses, config.sits_out)


@dataclass(frozen=True)
class Returning:
    """A saved evening, whose host we have yet to find."""

    saved: SavedEvening
    game: SavedGame | None
    given: Path | None = None  # a transcript of that game, which the player has pointed to
    hints: Sequence[Address] = ()  # at which anyone may now be
    remarks: Sequence[Remark] = ()


Opening = Hosting | Joining | Returning


def open_as_host(config: NodeConfig, table: TableConfig) -> Hosting:
    """Raises `Problem`."""
    code, rules = table.code and read_code(table.code), table.rules
    _check_table(table)
    check_home(config, may_return=False)
    saved, settings = _new_evening(config, code, private=table.private), write_settings(rules, table.options)
    room = RoomState(secrets.token_bytes(32), saved.member, rules.name, rules.version, settings, table.players or 0)
    return Hosting(saved, room, [table.level] * table.bots)


def open_as_guest(
    config: NodeConfig, games: Games, room: bytes, code: str | None, addresses: Sequence[Address]
) -> Joining:
    """A host has answered at one of the `addresses`, and `room` is the start of its room's id."""
    place = _as_we_are_now(config.home, place_in_room(config, room))
    evening = evening_for(place, config, games) if place else _new_evening(config, code, private=False)
    owner, game = evening.people[0], place.game if place else None
    if not game:
        stand_in = None if evening.standing is Standing.LEFT else owner.stand_in
        owner = SavedPerson(config.name, sits_out=config.sits_out, stand_in=stand_in)
    return Joining(replace(evening, people=(owner, *evening.people[1:]), code=code, joined_at=tuple(addresses)), game)


def open_without_host(config: NodeConfig, games: Games, addresses: Sequence[Address]) -> Returning | None:
    """No host answers at these addresses, but the game that we joined there may go on."""
    place = _as_we_are_now(config.home, place_joined_at(config, addresses))
    return Returning(evening_for(place, config, games), place.game) if place else None


def open_again(
    config: NodeConfig, games: Games, transcript: Path | None, hints: Sequence[Address], warn: Callable[[Remark], None]
) -> Returning:
    """What `resume` opens. Raises `Problem`, and may `warn` of damaged files first."""
    place, others = place_to_resume(config, transcript, games, lambda problem: warn(Remark(problem.text)))
    try:
        _check_identity(config.home, place.evening)
    except Problem as problem:
        if not place.game:
            raise
        warn(Remark(problem.text))
        place = Place(None, place.game)  # the game has keys of its own, and only its evening is lost
    remarks = list(name_the_others(config.home, games, others))
    return Returning(evening_for(place, config, games), place.game, transcript, hints, remarks)


def check_home(config: NodeConfig, *, may_return: bool) -> None:
    """Raises `Problem` for whatever could fail on this computer, before anyone else is kept waiting.

    If we `may_return` to an unfinished game, its transcript may be the one that the player names.
    """
    config.home.identity()
    if path := config.transcript:
        unfinished = (saved.transcript for saved in config.home.unfinished())
        if not (may_return and path.resolve() in unfinished):
            check_new(path)
    with writing(config.home.folder):
        (config.home.folder / "seats").mkdir(0o700, exist_ok=True)
    check_new(config.home.folder / "seats" / "new")


def _as_we_are_now(home: Home, place: Place | None) -> Place | None:
    """Of an evening that we spent under another identity, only its game can be taken up."""
    with suppress(Problem):
        _check_identity(home, place.evening if place else None)
        return place
    return Place(None, place.game) if place and place.game else None


def _check_identity(home: Home, evening: SavedEvening | None) -> None:
    """Raises `Problem` unless we can be who we were in that evening."""
    key = SigningKey(home.identity()).public
    if evening and evening.state and (member := evening.state.member(evening.member)) and member.key != key:
        raise Problem("The identity in {home} is no longer the one that was in the room.", home=home.folder)


def _new_evening(config: NodeConfig, code: str | None, *, private: bool) -> SavedEvening:
    owner = SavedPerson(config.name, sits_out=config.sits_out)
    return SavedEvening(secrets.token_bytes(32), (owner,), code=code, private=private)


def _check_table(table: TableConfig) -> None:
    rules = table.rules
    if table.players is not None:
        check_size(rules, table.players)
    if table.bots >= (seats := table.players or rules.players[-1]):
        raise Problem("That is too many bots for a table of {seats}, with you at it. Ask for fewer.", seats=seats)
    rules.start(Setup(table.players or rules.players[0], table.options, None, coin=0))


def name_the_others(home: Home, games: Games, others: Sequence[Place]) -> Iterator[Remark]:
    """Says what else `resume` could have opened, by the numbers that `nodealer games` gives."""
    listed = listed_games(home, games) if others else []
    for game in (place.game for place in others[:_NAMED] if place.game):
        numbers = [
            number
            for number, each in enumerate(listed, 1)
            if each.header == game.header and (each.folder == game.folder or game.seat is None)
        ]
        date = f"{datetime.fromtimestamp(game.started, UTC).astimezone():%Y-%m-%d}"
        names = ", ".join(map(clean, game.names))
        yield Remark(
            Text(
                "Also unfinished: {names}, from {date}. 'nodealer resume {number}' opens it.",
                names=names,
                date=date,
                number=numbers[0],
            )
        )
    if len(others) > _NAMED:
        yield Remark(Text("'nodealer games' lists the other unfinished games."))
