"""`nodealer replay`: a verified game again, with every card whose key is at hand."""

from collections.abc import Callable
from pathlib import Path

from cli import console
from cli.arguments import Arguments
from cli.commands import home_of, wants_full_screen
from cli.commands.games import find_transcript
from cli.files import open_file
from cli.jsonl.lines import end_line, event_line, start_line
from cli.progress import Progress
from cli.text.language import _
from cli.text.sentences import describe, describe_ending, describe_options, describe_table
from engine.contract import Seat
from engine.games import GAMES
from engine.text import Problem
from p2p.judge.verify import Report, read_header, verify
from p2p.storage.home import Home


def run(arguments: Arguments) -> int:
    home = home_of(arguments)
    path = find_transcript(home, arguments.file) if arguments.file else _latest(home)
    with open_file(path), Progress(_("Verifying"), path.stat().st_size) as progress:
        report, seat = read_game(home, path, progress.reach)
    header = report.header
    assert header
    if wants_full_screen(arguments):
        from cli.screen import run_replay

        return run_replay(report, seat, path)
    if arguments.json:
        console.write_json(start_line(header, seat))
        for moment in report.moments:
            console.write_json(event_line(header, moment.event))
        console.write_json(end_line(report, path))
    else:
        console.show(describe_table(header), *("  " + line for line in describe_options(header.rules, header.options)))
        console.show("", *(describe(header.rules.name, moment.event, header.names) for moment in report.moments))
        console.show("", *describe_ending(report, path, report.moments))
    return 0


def read_game(
    home: Home, path: Path, progress: Callable[[int], object] = lambda bytes_read: None
) -> tuple[Report, Seat | None]:
    """The game with all its moments, and the seat that was played from this home."""
    with open_file(path) as file:
        try:
            header = read_header(file, GAMES)
        except Problem as problem:
            raise Problem("{path} cannot be replayed. {flaw}", path=path, flaw=problem.text) from None
        own = home.secrets(header, path)
        report = verify(file, GAMES, own, progress)
        if report.open_keys.keys() - own.keys():  # they come at the very end, so it takes a second reading
            report = verify(file, GAMES, {**report.open_keys, **own}, progress)
    if report.flaw:
        raise Problem("{path} cannot be replayed. {flaw}", path=path, flaw=report.flaw)
    return report, min(own, default=None)


def _latest(home: Home) -> Path:
    if not home.games():
        raise Problem("No games yet. Try 'nodealer play'.")
    return find_transcript(home, "1")
