"""`nodealer verify`: check transcripts offline, with no keys."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from glob import glob
from pathlib import Path

from cli import console
from cli.arguments import Arguments
from cli.commands import home_of
from cli.commands.games import find_transcript
from cli.cores import cores, spread
from cli.files import open_file, typed_path
from cli.jsonl.lines import Fields, outs
from cli.progress import Progress
from cli.text.language import _, listed, plural, say
from cli.text.sentences import describe_result, describe_verdict
from engine.games import GAMES
from engine.text import Problem
from p2p.judge.blame import DEEDS
from p2p.judge.verify import Report, Verdict, verify
from p2p.storage.home import Home
from p2p.wire.limits import KIB
from p2p.wire.names import clean

STATUS = {Verdict.VALID: 0, Verdict.UNFINISHED: 3, Verdict.CHEAT: 4, Verdict.INVALID: 1}
_WORTH_A_PROCESS = 256 * KIB  # takes about as long to check as a process takes to start


@dataclass(frozen=True)
class Finding:
    """A report in both its written forms, which unlike the report can travel between processes."""

    verdict: Verdict
    fields: Fields
    lines: list[str]


def run(arguments: Arguments) -> int:
    paths = [path for typed in arguments.files for path in _matching(home_of(arguments), typed)]
    sizes = [_size(path) for path in paths]
    processes = min(cores(), len(paths), sum(sizes) // _WORTH_A_PROCESS)
    verdicts, done = [], 0

    def check_here(path: Path) -> Finding:
        return check(path, lambda offset: progress.reach(done + offset))

    with (
        Progress(_("Verifying"), sum(sizes)) as progress,
        spread(check if processes > 1 else check_here, paths, processes) as findings,
    ):
        for size, finding in zip(sizes, findings, strict=True):
            progress.clear()
            if arguments.json:
                console.write_json(finding.fields)
            else:
                console.show(*finding.lines)
            verdicts.append(finding.verdict)
            done += size
            progress.reach(done)
    return STATUS[max(verdicts, key=list(Verdict).index)]


def check(path: Path, progress: Callable[[int], object] = lambda offset: None) -> Finding:
    try:
        with open_file(path) as file:
            report = verify(file, GAMES, progress=progress)
    except Problem as problem:
        report = Report(Verdict.INVALID, flaw=problem.text)
    heading = f"{clean(str(path))}: {_verdict_name(report.verdict)}"
    return Finding(report.verdict, _fields(path, report), [heading, *("  " + line for line in _details(report))])


def _fields(path: Path, report: Report) -> Fields:
    header = report.header
    fields: Fields = {
        "file": str(path),
        "verdict": report.verdict,
        "game": header and header.rules.name,
        "players": header.names if header else (),
        "scores": report.scores,
        "winners": report.winners,
        "steps": report.steps,
        "out": outs(report),
    }
    if report.awaited:
        fields["awaited"] = report.awaited
    if report.flaw:
        fields["reason"] = say(report.flaw)
    for first in report.convictions[:1]:
        fields |= {
            "culprit": first.seat,
            "step": first.step,
            "offence": first.offence,
            "reason": say(DEEDS[first.offence]),
        }
    return fields


def _details(report: Report) -> list[str]:
    if report.verdict is Verdict.INVALID or not report.header:
        return [describe_verdict(report)]
    names = report.header.names
    scores = ", ".join(f"{name} {score}" for name, score in zip(names, report.scores, strict=True))
    lines = [
        plural("{game}, {count} step.", "{game}, {count} steps.", report.steps, game=report.header.rules.title),
        _("Scores: {scores}.", scores=scores) if report.finished else _("Scores so far: {scores}.", scores=scores),
        *describe_result(report),
    ]
    if report.awaited:
        lines.append(_("Next to speak: {names}.", names=listed(names[seat] for seat in report.awaited)))
    return [*lines, describe_verdict(report)]


def _verdict_name(verdict: Verdict) -> str:
    return {
        Verdict.VALID: _("valid"),
        Verdict.UNFINISHED: _("unfinished"),
        Verdict.CHEAT: _("cheat"),
        Verdict.INVALID: _("invalid"),
    }[verdict]


def _matching(home: Home, typed: str) -> Sequence[Path]:
    """Windows' shells leave `*` to the program."""
    path = typed_path(typed)
    with suppress(Problem):  # a number that is no game's gets its verdict, like any missing file
        path = find_transcript(home, typed)
    matches = glob(str(path)) if "*" in typed and not _size(path) else []  # noqa: PTH207 - it may be absolute
    return sorted(map(Path, matches)) or [path]


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0
