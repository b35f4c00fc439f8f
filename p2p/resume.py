"""Finding an unfinished game in the home, and opening its seats again."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from engine.text import Problem
from p2p.config import NodeConfig
from p2p.errors import NothingToResume
from p2p.judge.header import Games, Header
from p2p.judge.records import frame
from p2p.judge.verify import read_header
from p2p.net.addresses import read_bind
from p2p.net.listener import Listener
from p2p.storage import stored
from p2p.storage.home import Home, SavedSeat
from p2p.storage.journal import Journal, SeatTaken
from p2p.storage.transcript import check_new, salvage
from p2p.wire.names import free_name


class HeldSeat(NamedTuple):
    """A seat that this process plays. The open journal locks out any other process."""

    saved: SavedSeat
    journal: Journal
    listener: Listener
    imported: Sequence[bytes] = ()  # the records of another player's transcript of the same table


def find_seat(config: NodeConfig, transcript: Path | None, games: Games) -> tuple[SavedSeat, Journal]:
    """Our seat at the table of `transcript`, or else the latest unfinished one. The caller closes the journal."""
    seats = _seats_for(config, transcript, games) if transcript else _latest_seats(config)
    for saved in seats[:-1]:
        with suppress(SeatTaken):  # another terminal may be playing one seat, while the other waits to be resumed
            return saved, Journal(saved.folder)
    return seats[-1], Journal(seats[-1].folder)


def reopen_seats(
    config: NodeConfig, header: Header, saved: SavedSeat, journal: Journal, transcript: Path | None, stack: ExitStack
) -> list[HeldSeat]:
    """The player's seat and then its bots, each listening again. `stack` closes what is opened here."""
    bots = list(_bots_of(config.home, header, saved))
    given = transcript and transcript.resolve()
    if config.transcript and config.transcript.resolve() != saved.transcript:
        check_new(config.transcript)
        own = config.transcript.resolve()
    elif given and _was_moved(config.home, header, saved, journal, given):
        own = given
    else:
        own = _usable_transcript(config.home, header, saved)
    imported = list(salvage(given)) if given and given != own else []
    if own != saved.transcript:
        saved = replace(saved, transcript=own)
        saved.save()
    held = [HeldSeat(saved, journal, listen_again(saved, config.bind, config.port, stack), imported)]
    for bot in bots:
        bots_journal = stack.enter_context(closing(Journal(bot.folder)))
        held.append(HeldSeat(bot, bots_journal, listen_again(bot, config.bind, None, stack), imported))
    here = {each.saved.seat: each.listener.addresses() for each in held}
    for at, each in enumerate(held):
        peers = tuple(here.get(seat, known) for seat, known in enumerate(each.saved.peers))
        moved = replace(each.saved, bind=each.listener.bind, port=each.listener.port, peers=peers)
        moved.save_addresses()
        held[at] = each._replace(saved=moved)
    return held


def listen_again(saved: SavedSeat, bind: str | None, port: int | None, stack: ExitStack) -> Listener:
    """As it was, if that can be. Peers learn a new port from our heartbeats."""
    bind = read_bind(bind or saved.bind)
    if port is None:
        with suppress(Problem):
            return stack.enter_context(closing(Listener(bind, saved.port)))
    return stack.enter_context(closing(Listener(bind, port or 0)))


def _latest_seats(config: NodeConfig) -> list[SavedSeat]:
    """The seats of the latest unfinished game. If its file is damaged, an older game does not stand in for it."""
    home, played = config.home, config.home.games()
    seats = [saved for saved in played if not saved.is_over]
    if config.name_is_given and (named := _named(seats, config.name)):
        return named[:1]
    someone_elses = config.name_is_given and len({saved.names[saved.seat] for saved in played}) > 1
    lost = home.lost_seats()
    latest_lost = max(lost, key=_last_played, default=None)
    if latest_lost and (someone_elses or not seats or _last_played(latest_lost) >= _last_played(seats[0].folder)):
        raise lost[latest_lost]
    if not seats:
        raise NothingToResume("There is no unfinished game in {home}.", home=home.folder)
    if someone_elses:
        raise NothingToResume("{name} has no unfinished game in {home}.", name=config.name, home=home.folder)
    return [saved for saved in seats if saved.header == seats[0].header]


def _seats_for(config: NodeConfig, transcript: Path, games: Games) -> list[SavedSeat]:
    home = config.home
    writers = [saved for saved in home.games() if saved.transcript == transcript.resolve()][:1]
    header = Header(writers[0].header, games) if writers else _header_of(transcript, games)
    seats = [saved for saved in home.seats_at(header) if saved.transcript]
    if config.name_is_given and (named := _named(seats, config.name)):
        return named[:1]
    if not writers or config.name_is_given:
        for seat in range(len(header.players)):
            home.seat(header, seat)  # the one that is wanted may be damaged
    if not seats:
        raise Problem("No seat of that game is kept in {home}. Resume it where you played it.", home=home.folder)
    if config.name_is_given and seats[1:]:
        raise NothingToResume("{name} has no seat at that game in {home}.", name=config.name, home=home.folder)
    return writers or seats


def _named(seats: Sequence[SavedSeat], name: str) -> list[SavedSeat]:
    """The seats that were taken under this name. A table gives a name a number if someone else there has it."""

    def is_meant(saved: SavedSeat) -> bool:
        ours = {each.seat for each in seats if each.header == saved.header}
        others = [taken for seat, taken in enumerate(saved.names) if seat not in ours]
        return saved.names[saved.seat].casefold() == free_name(name, others).casefold()

    return [saved for saved in seats if is_meant(saved)]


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


def _bots_of(home: Home, header: Header, host: SavedSeat) -> Iterator[SavedSeat]:
    """A bot that has finished comes back too while its host has not, since it may hold the last signatures."""
    for seat, runner in enumerate(header.run_by):
        if runner == host.seat != seat and (bot := home.seat(header, seat)):
            if bot.level not in header.rules.bots:
                raise stored.damaged(bot.folder / "seat.json")
            if not (bot.is_over and host.is_over):
                yield bot


def _was_moved(home: Home, header: Header, saved: SavedSeat, journal: Journal, given: Path) -> bool:
    """Whether `given` is the seat's own transcript in a new place, and so may be written on.

    A transcript does not say whose it is. It is taken for another player's if ours is still there, if it has another
    seat's name or place, or if it holds a record that our journal lacks.
    """
    if saved.transcript and saved.transcript.exists():
        return False
    others = [seat for seat in range(len(header.players)) if seat != saved.seat]
    if any(given.name.endswith(f"{header.id[:4].hex()}-{seat}.nodealer") for seat in others):
        return False
    if any(other.transcript == given for other in home.seats_at(header) if other.seat != saved.seat):
        return False
    known = set(journal.read())
    return not known or known.issuperset(salvage(given))


def _usable_transcript(home: Home, header: Header, saved: SavedSeat) -> Path:
    """Where the seat's transcript goes on. The journal holds all of it, so a ruined one is written afresh.

    Nothing is overwritten: a file that is no transcript is set aside, and another game's keeps its place.
    """
    path, opening = saved.transcript, frame(header.raw)
    assert path
    with stored.writing(path):
        if not path.exists():
            return path
        with path.open("rb") as file:
            if opening.startswith(file.read(len(opening))):
                return path
        if any(other.transcript == path and other.folder != saved.folder for other in home.games()):
            return _free_path(path.parent, path.stem, path.suffix)
        path.rename(_free_path(path.parent, f"{path.name}.damaged", ""))
    return path


def _free_path(folder: Path, stem: str, suffix: str) -> Path:
    return next(path for number in count(1) if not (path := folder / f"{stem}-{number}{suffix}").exists())
