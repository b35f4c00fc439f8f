"""The games played from a home, as a list shows them."""

from dataclasses import dataclass
from datetime import datetime

from cli.model.result import ranking
from cli.text.language import _
from engine.games import GAMES
from engine.text import Problem
from p2p.storage.home import Home, Outcome, SavedSeat
from p2p.wire.names import clean


@dataclass(frozen=True)
class PastGame:
    """One row in the list of a home's games."""

    saved: SavedSeat
    outcome: Outcome | None  # None if it is unfinished, or that file is damaged

    @property
    def title(self) -> str:
        return GAMES[self.saved.game].title if self.saved.game in GAMES else clean(self.saved.game)

    @property
    def names(self) -> list[str]:
        return [clean(name) for name in self.saved.names]

    @property
    def started(self) -> datetime:
        return datetime.fromtimestamp(self.saved.started).astimezone()

    @property
    def can_resume(self) -> bool:
        return self.saved.game in GAMES and not self.saved.is_over

    def describe_scores(self) -> str:
        """Such as "★ Ola 21, Jan 4, Eve (out)"."""
        outcome, names = self.outcome, self.names
        if not outcome:
            return (_("unfinished") + ": ") * self.can_resume + ", ".join(names)
        return ", ".join(
            f"{'★ ' * (seat in outcome.winners)}{names[seat]} "
            + (_("(out)") if seat in outcome.out else str(outcome.scores[seat]))
            for seat in ranking(outcome.scores[: len(names)], outcome.winners, outcome.out)
        )


def past_games(home: Home) -> list[PastGame]:
    """The latest first."""
    return [PastGame(saved, _outcome(saved)) for saved in home.games()]


def _outcome(saved: SavedSeat) -> Outcome | None:
    """One damaged file must not hide the other games. `Home.problems` names it."""
    try:
        return saved.outcome
    except Problem:
        return None
