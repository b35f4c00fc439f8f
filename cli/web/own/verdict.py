"""A dropped transcript, verified and explained."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cli.files import open_file
from cli.model.people import load_friends
from cli.model.recording import Recording, read_recording
from cli.model.verdict import explain, verdict_name
from cli.text.language import _
from cli.web.blocks import Sheet, Words, button, paragraphs
from cli.web.screens.replay import ReplayScreen
from cli.web.tab import Screen, Tab
from engine.games import GAMES
from engine.text import Problem, Text
from p2p.judge.verify import Report, Verdict, verify
from p2p.storage.friends import Friends
from p2p.storage.home import Home
from p2p.wire.names import clean


@dataclass(frozen=True)
class _Examined:
    report: Report
    recording: Recording | None
    friends: Friends


def examine(tab: Tab, home: Home, path: Path, name: str) -> None:
    """`path` is a temporary copy, and is deleted."""
    screen = partial(VerdictScreen, tab, clean(name[:100]))
    tab.wait_for(Text("Checking every proof in the transcript."), partial(_read, home, path), screen)


def _read(home: Home, path: Path) -> _Examined:
    try:
        with suppress(Problem):
            recording = read_recording(home, path)
            return _Examined(recording.result.report, recording, load_friends(home))
        with open_file(path) as file:  # it cannot be replayed, and the verifier says why
            return _Examined(verify(file, GAMES), None, load_friends(home))
    finally:
        path.unlink()


class VerdictScreen(Screen):
    def __init__(self, tab: Tab, name: str, examined: _Examined) -> None:
        self._tab, self._name, self._examined = tab, name, examined

    def draw(self) -> Sheet:
        report, recording = self._examined.report, self._examined.recording
        is_sound = report.verdict in (Verdict.VALID, Verdict.UNFINISHED)
        headline = Words(f"{'✓' if is_sound else '✗'} {verdict_name(report.verdict)}", "good" if is_sound else "bad")
        blocks = [headline, *paragraphs(line.strip() for line in explain(report, self._examined.friends))]
        buttons = []
        if recording and recording.table.moments:
            watch = partial(self._tab.open, ReplayScreen(self._tab, recording))
            buttons = [button("replay", _("Watch again"), watch, "primary")]
        return Sheet("verdict", _("The verdict"), self._name, blocks, buttons)
