"""Which of a home's places `resume` or `join` means."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from engine.text import Problem
from p2p.config import NodeConfig
from p2p.errors import NothingToResume
from p2p.evening.places import Place, all_evenings, resumable
from p2p.judge.header import Games, Header
from p2p.judge.verify import read_header
from p2p.net.addresses import Address
from p2p.storage import stored
from p2p.storage.evenings import SavedEvening
from p2p.storage.games import is_over
from p2p.storage.home import Home
from p2p.storage.locks import SeatTaken, take_lock


def place_to_resume(
    config: NodeConfig, transcript: Path | None, games: Games, warn: Callable[[Problem], None]
) -> tuple[Place, list[Place]]:
    """The place that `resume` means, and the others that it could have opened. Raises `Problem`."""
    home, damaged = config.home, list[Problem]()
    places = resumable(home, damaged)
    try:
        wanted = _places_of(config, transcript, games) if transcript else _latest_places(config, places)
    finally:
        for problem in damaged:
            warn(problem)
    chosen = next((place for place in wanted if _is_free(home, place)), wanted[0])
    others = [
        place
        for place in places
        if place.game and place.game != chosen.game and _is_free(home, Place(None, place.game))
    ]
    return chosen, others


def place_in_room(config: NodeConfig, room: bytes) -> Place | None:
    """Our earlier stay in the room whose id starts so, if no other terminal is using it."""
    home, places = config.home, resumable(config.home, [])
    for evening in all_evenings(home, []):
        if evening.state and evening.state.room.startswith(room) and _is_meant(config, evening):
            games = (each for each in places if each.evening == evening and each.game and each.is_current)
            if _is_free(home, place := next(games, Place(evening, None))):
                return place
    lone = (
        each for each in places if not each.evening and each.game and room in each.game.header and not config.sits_out
    )
    return next((each for each in lone if config.answers_to(each.name) and _is_free(home, each)), None)


def place_joined_at(config: NodeConfig, addresses: Collection[Address]) -> Place | None:
    """The game in progress that we came to through one of these addresses, if that is what was stopped last."""
    places = (each for each in resumable(config.home, []) if each.evening and _is_meant(config, each.evening))
    place = next((each for each in places if _is_free(config.home, each)), None)
    is_there = place and place.evening and set(place.evening.joined_at).intersection(addresses)
    return place if place and place.game and place.is_current and is_there else None


def port_for_joining(config: NodeConfig, hosts_port: int) -> int:
    """The port of our latest evening, so that if we are returning to it, its members still find us. Otherwise 0."""
    ports = (each.port for each in all_evenings(config.home, []) if not each.private and _is_meant(config, each))
    port = next(ports, 0)
    return 0 if port == hosts_port else port  # the host may be about to start on this very computer


def _is_meant(config: NodeConfig, evening: SavedEvening) -> bool:
    """One who comes only to watch does not take up seats that this home has in that room."""
    has_a_seat = evening.current and not evening.people[0].sits_out
    return config.answers_to(evening.people[0].name) and not (has_a_seat and config.sits_out)


def _is_free(home: Home, place: Place) -> bool:
    """Whether no other process is using it."""
    folders = [place.game.folder] if place.game else []
    if place.evening and (folder := home.folder / "evenings" / place.evening.folder_name).exists():
        folders.append(folder)
    try:
        for folder in folders:
            take_lock(folder).close()
    except SeatTaken:
        return False
    except Problem:  # opening it will say what is wrong
        pass
    return True


def _latest_places(config: NodeConfig, places: Sequence[Place]) -> list[Place]:
    """If the latest game's file is damaged, an older one does not stand in for it."""
    home, wanted = config.home, [place for place in places if config.answers_to(place.name)]
    lost = {folder: problem for folder, problem in home.problems().items() if not is_over(folder)}
    if first := next(iter(wanted), None):
        lost = {folder: problem for folder, problem in lost.items() if _was_stopped_later(home, folder, first)}
    if lost and not (first and first.game and config.name_is_given):
        raise lost[max(lost, key=_last_played)]
    if not places:
        raise NothingToResume("There is no unfinished game in {home}.", home=home.folder)
    if not wanted:
        raise NothingToResume(
            "{name} has no unfinished game in {home}. Resume under the name that you played with.",
            name=config.name,
            home=home.folder,
        )
    return wanted


def _was_stopped_later(home: Home, damaged: Path, place: Place) -> bool:
    """Whether the game in the `damaged` folder is the one that the player means, and not `place`."""
    if place.evening:
        return bool(place.evening.current) and damaged == home.folder / (place.evening.current or "")
    return bool(place.game and _last_played(damaged) >= _last_played(place.game.folder))


def _places_of(config: NodeConfig, transcript: Path, games: Games) -> list[Place]:
    """Our places at the table of this transcript, even if the game is over. The one that wrote the file comes first."""
    home, path = config.home, transcript.resolve()
    writer = next((game for game in home.games() if game.transcript == path), None)
    table = writer.id if writer else _header_of(transcript, games).id
    held = [game for game in home.games_at(table) if game.seed and game.transcript]
    held.sort(key=lambda game: (game.seat is None, game.transcript != path))
    evenings, places = all_evenings(home, []), []
    for game in held:
        own = (each for each in evenings if any(home.folder / folder == game.folder for folder in each.games))
        places.append(Place(next(own, None), game))
    wanted = [place for place in places if config.answers_to(place.name)]
    is_certain = wanted and (writer or config.name_is_given)
    if not is_certain and (problems := home.problems(table)):
        raise next(iter(problems.values()))  # the one that is wanted may be damaged
    if not places:
        raise Problem("No seat of that game is kept in {home}. Resume it where you played it.", home=home.folder)
    if not wanted:
        raise NothingToResume(
            "{name} has no seat at that game in {home}. Resume under the name that you played with.",
            name=config.name,
            home=home.folder,
        )
    return wanted[:1] if writer and not config.name_is_given else wanted


def _last_played(folder: Path) -> float:
    try:
        return (folder / "journal").stat().st_mtime
    except OSError:
        return 0


def _header_of(transcript: Path, games: Games) -> Header:
    try:
        if not transcript.is_file():
            raise Problem("There is no file {path}. Check its name and folder.", path=transcript)
        with transcript.open("rb") as file:
            try:
                return read_header(file, games)
            except Problem as problem:
                raise Problem("{path} cannot be resumed. {flaw}", path=transcript, flaw=problem.text) from None
    except OSError as error:
        raise stored.unreadable(transcript, error) from None
