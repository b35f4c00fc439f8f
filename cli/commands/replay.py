"""`nodealer replay`: a verified game again, with every card whose key is at hand."""

from itertools import chain, pairwise
from pathlib import Path

from cli import console
from cli.arguments import Arguments
from cli.commands import home_of, wants_full_screen
from cli.commands.games import find_transcript
from cli.files import open_file
from cli.jsonl import lines as json_lines
from cli.model.recording import read_recording
from cli.model.snapshot import Snapshot
from cli.plain import lines as plain_lines
from cli.progress import Progress
from cli.text.language import _
from engine.text import Problem
from p2p.storage.home import Home


def run(arguments: Arguments) -> int:
    home = home_of(arguments)
    path = find_transcript(home, arguments.file) if arguments.file else _latest(home)
    with open_file(path), Progress(_("Verifying"), path.stat().st_size) as progress:
        recording = read_recording(home, path, progress.reach)
    if wants_full_screen(arguments):
        from cli.screen import run_replay

        return run_replay(recording)
    for before, after in pairwise(chain([Snapshot()], recording.snapshots())):
        if arguments.json:
            for line in json_lines.changes(before, after):
                console.write_json(line)
        else:
            console.show(*plain_lines.changes(before, after))
    return 0


def _latest(home: Home) -> Path:
    if not home.games():
        raise Problem("No games yet. Try 'nodealer play'.")
    return find_transcript(home, "1")
