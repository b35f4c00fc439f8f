"""`nodealer games`: the games played from this home, the latest first."""

from datetime import datetime
from pathlib import Path

from cli import console
from cli.arguments import Arguments
from cli.commands import home_of
from cli.files import typed_path
from cli.jsonl.lines import Fields
from cli.text.language import _, listed, plural, say
from engine.games import GAMES
from engine.text import Problem
from p2p.storage.home import Home, Outcome, SavedSeat
from p2p.wire.names import clean


def run(arguments: Arguments) -> int:
    home = home_of(arguments)
    games = home.games()
    for problem in home.problems().values():
        console.warn(say(problem.text))
    for number, saved in enumerate(games, 1):
        if arguments.json:
            console.write_json(_fields(number, saved))
        else:
            console.show(*_lines(number, saved))
    if not arguments.json:
        console.show(
            _("'nodealer replay NUMBER' shows a game again, and 'nodealer resume NUMBER' returns to an unfinished one.")
            if games
            else _("No games yet. Try 'nodealer play'.")
        )
    return 0


def find_transcript(home: Home, typed: str) -> Path:
    """A file, or else a game's number in the list."""
    path = typed_path(typed)
    if not (typed.isdecimal() and len(typed) < 10) or path.exists():
        return path
    for number, saved in enumerate(home.games(), 1):
        if number == int(typed) and saved.transcript:
            return saved.transcript
    raise Problem("There is no game number {number}. 'nodealer games' lists them.", number=typed)


def _fields(number: int, saved: SavedSeat) -> Fields:
    outcome = _outcome(saved)
    return {
        "number": number,
        "started": _started(saved).isoformat(timespec="seconds"),
        "game": saved.game,
        "players": saved.names,
        "seat": saved.seat,
        "verdict": outcome.verdict if outcome else "unfinished",
        "scores": outcome.scores if outcome else (),
        "winners": outcome.winners if outcome else (),
        "resumable": outcome is None,
        "transcript": str(saved.transcript),
    }


def _lines(number: int, saved: SavedSeat) -> list[str]:
    title = GAMES[saved.game].title if saved.game in GAMES else clean(saved.game)
    outcome, names = _outcome(saved), [clean(name) for name in saved.names]
    players = [f"{name} {score}" for name, score in zip(names, outcome.scores, strict=False)] if outcome else names
    return [
        f"{number:>3}  {_started(saved):%Y-%m-%d %H:%M}  {title}: {_result(saved, outcome, names)}",
        "     " + ", ".join(players),
        "     " + clean(str(saved.transcript)),
    ]


def _result(saved: SavedSeat, outcome: Outcome | None, names: list[str]) -> str:
    if not outcome:
        return _("unfinished")
    winners = [name for seat, name in enumerate(names) if seat in outcome.winners]
    parts = [plural("won by {names}", "a tie of {names}", len(winners), names=listed(winners))] if winners else []
    if saved.seat in outcome.out:
        parts.append(_("you went out before the end"))
    if outcome.verdict == "cheat":
        parts.append(_("a cheat was caught"))
    return "; ".join(parts) or _("unfinished")


def _outcome(saved: SavedSeat) -> Outcome | None:
    """One damaged file must not hide the other games."""
    try:
        return saved.outcome
    except Problem:
        return None


def _started(saved: SavedSeat) -> datetime:
    return datetime.fromtimestamp(saved.started).astimezone()
