"""The games of a home, as a list shows them."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from cli.files import open_file
from cli.model.result import ranking
from engine.cleaning import clean
from engine.games import GAMES
from engine.language import _
from engine.text import Problem
from p2p.evening.places import resumable
from p2p.judge.verify import Report, Verdict, verify
from p2p.storage.games import Outcome, SavedGame, outcome_of
from p2p.storage.home import Home
from p2p.storage.listing import listed_games


@dataclass(frozen=True)
class PastGame:
    """One row in the list of a home's games."""

    saved: SavedGame
    outcome: Outcome | None  # None if it is unfinished, or that file is damaged

    @property
    def title(self) -> str:
        return GAMES[self.saved.game].title if self.saved.game in GAMES else clean(self.saved.game)

    @property
    def names(self) -> list[str]:
        return [clean(name) for name in self.saved.names]

    @property
    def started(self) -> datetime:
        return datetime.fromtimestamp(self.saved.started, UTC).astimezone()

    @property
    def can_resume(self) -> bool:
        return self.saved.game in GAMES and not (self.outcome or self.saved.is_over)

    def in_light_of(self, report: Report | None) -> "PastGame":
        """A game that has just ended gets its outcome only once its peers need it no more, so this supplies it."""
        return replace(self, outcome=outcome_of(report)) if report and report.has_result and not self.outcome else self

    def describe_scores(self) -> str:
        """Such as "★ Ola 21, Jan 4, Eve (out)"."""
        outcome, names = self.outcome, self.names
        if not outcome:
            players = [f"{name} {score}" for name, score in zip(names, self.saved.scores, strict=False)] or names
            return (_("unfinished") + ": " if self.can_resume else "") + ", ".join(players)
        lowest_wins = self.saved.game in GAMES and GAMES[self.saved.game].lowest_wins
        return ", ".join(
            f"{'★ ' if seat in outcome.winners else ''}{names[seat]} "
            + (_("(out)") if seat in outcome.out else str(outcome.scores[seat]))
            for seat in ranking(outcome.scores[: len(names)], outcome.winners, outcome.out, lowest_wins=lowest_wins)
        )


def past_games(home: Home) -> list[PastGame]:
    """The latest first."""
    return [PastGame(saved, _outcome(saved)) for saved in listed_games(home, GAMES)]


def verdict_on(saved: SavedGame) -> Report | None:
    """Verifies the game's transcript as it is now, which takes a while. None if it is missing."""
    if not (saved.transcript and saved.transcript.exists()):
        return None
    with open_file(saved.transcript) as file:
        report = verify(file, GAMES)
    outcome, is_ours = _outcome(saved), report.header and report.header.id == saved.id
    has_lost_its_end = outcome and outcome.verdict == Verdict.VALID and report.verdict is Verdict.UNFINISHED
    return report if is_ours and not has_lost_its_end else Report(Verdict.INVALID)


def describe_resumable(home: Home) -> str | None:
    """What `resume` would open, or None if there is nothing."""
    for place in resumable(home, [])[:1]:
        if place.game:
            game = PastGame(place.game, None)
            return f"{game.title}: {', '.join(game.names)}"
        return _("Return to the room that you were in.")
    return None


def would_resume(home: Home, table: bytes) -> bool:
    """Whether `resume` would open the game at the table with this id."""
    return any(place.game and place.game.id == table for place in resumable(home, [])[:1])


def _outcome(saved: SavedGame) -> Outcome | None:
    """One damaged file must not hide the other games. `Home.problems` names it."""
    try:
        return saved.outcome
    except Problem:
        return None
