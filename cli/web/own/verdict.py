"""A dropped transcript, verified and explained."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cli.files import open_file
from cli.model.people import describe_seat, identify, load_friends
from cli.model.recording import Recording, read_recording
from cli.model.verdict import describe_check_words, describe_game, describe_outcome, describe_proof, verdict_name
from cli.text.language import _
from cli.text.options import option_rows
from cli.text.sentences import describe_verdict
from cli.web.blocks import Block, Group, Item, Rows, Sheet, Tone, Words, button, paragraphs
from cli.web.screens.replay import ReplayScreen
from cli.web.tab import Screen, Tab
from engine.games import GAMES
from engine.text import Problem, Text
from p2p.judge.header import Header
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
        blocks: list[Block] = [Words(f"{'✓' if is_sound else '✗'} {verdict_name(report.verdict).capitalize()}", "lead")]
        if report.verdict is Verdict.INVALID or not report.header:
            told = _("This file proves nothing, and accuses nobody. Ask another player for their transcript.")
            blocks += [Words(describe_verdict(report), "bad"), Words(told)]
        else:
            blocks += self._explain(report.header, report, "good" if is_sound else "bad")
        buttons = []
        if recording and recording.table.moments:
            watch = partial(self._tab.open, ReplayScreen(self._tab, recording))
            buttons = [button("replay", _("Watch again"), watch, "primary")]
        return Sheet("verdict", _("The verdict"), self._name, blocks, buttons)

    def _explain(self, header: Header, report: Report, tone: Tone) -> list[Block]:
        verdict, *caveats = describe_proof(header, report)
        seats = identify(report, self._examined.friends)
        people = [
            Item(each.name, f"{each.key} · {describe_seat(each, seats)}", seat=seat) for seat, each in enumerate(seats)
        ]
        options = Rows([Item(row.label, value=row.value) for row in option_rows(header.rules, header.options)])
        table = [*describe_game(header, report), *describe_check_words(report)]
        return [
            Words(verdict, tone),
            *paragraphs(caveats),
            Group(_("The result"), paragraphs(describe_outcome(header, report))),
            Group(_("Players"), [Rows(people)]),
            Group(_("This table"), [*paragraphs(table), Group(_("Table options"), [options], folded=True)]),
        ]
