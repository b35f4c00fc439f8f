"""Finding an unfinished game in the home, and opening its seats again."""

from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine.text import Problem
from p2p.config import NodeConfig
from p2p.judge.header import Games, Header
from p2p.judge.verify import read_header
from p2p.net.addresses import read_bind
from p2p.net.listener import Listener
from p2p.storage.home import SavedSeat
from p2p.storage.journal import Journal, SeatTaken
from p2p.storage.transcript import check_new


class HeldSeat(NamedTuple):
    """A seat that this process plays. The open journal locks out any other process."""

    saved: SavedSeat
    journal: Journal
    listener: Listener


def find_seat(config: NodeConfig, transcript: Path | None, games: Games) -> tuple[SavedSeat, Journal]:
    """The seat that wrote `transcript`, or else the latest unfinished one. The caller closes the journal."""
    home = config.home
    if transcript:
        seats = [saved for saved in home.games() if saved.transcript == transcript.resolve()][:1]
        seats = seats or [saved for saved in home.seats_at(_header_of(transcript, games)) if saved.transcript]
        problem = Problem("No seat of that game is kept in {home}. Resume it where you played it.", home=home.folder)
    else:
        seats = [saved for saved in home.games() if not saved.outcome]
        problem = Problem("There is no unfinished game in {home}. 'nodealer games' lists past ones.", home=home.folder)
    for saved in seats:
        # Another terminal may be playing one seat of the latest game while its other seat waits to be resumed.
        if saved.header == seats[0].header:
            try:
                return saved, Journal(saved.folder)
            except SeatTaken as taken:
                problem = taken
    raise problem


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
        raise Problem("{path} cannot be read: {reason}.", path=transcript, reason=error.strerror) from None


def reopen_seats(
    config: NodeConfig, header: Header, saved: SavedSeat, journal: Journal, transcript: Path | None, stack: ExitStack
) -> list[HeldSeat]:
    """The player's seat and then its bots, each listening again. `stack` closes what is opened here."""
    if config.transcript and config.transcript.resolve() != saved.transcript:
        check_new(config.transcript)
        saved = replace(saved, transcript=config.transcript.resolve())
    elif transcript and not (saved.transcript and saved.transcript.exists()):  # it has been moved
        saved = replace(saved, transcript=transcript.resolve())
    held = [HeldSeat(saved, journal, listen_again(saved, config.bind, config.port, stack))]
    for bot in config.home.seats_at(header):
        if bot.level and header.run_by[bot.seat] == saved.seat and not bot.outcome:
            bots_journal = stack.enter_context(closing(Journal(bot.folder)))
            held.append(HeldSeat(bot, bots_journal, listen_again(bot, config.bind, None, stack)))
    here = {each.saved.seat: each.listener.addresses() for each in held}
    for at, (each, journal, listener) in enumerate(held):
        peers = tuple(here.get(seat, known) for seat, known in enumerate(each.peers))
        held[at] = HeldSeat(replace(each, bind=listener.bind, port=listener.port, peers=peers), journal, listener)
        held[at].saved.save()
    return held


def listen_again(saved: SavedSeat, bind: str | None, port: int | None, stack: ExitStack) -> Listener:
    """As it was, if that can be. Peers learn a new port from our heartbeats."""
    bind = read_bind(bind or saved.bind)
    if port is None:
        with suppress(Problem):
            return stack.enter_context(closing(Listener(bind, saved.port)))
    return stack.enter_context(closing(Listener(bind, port or 0)))
