"""The games played from this home: replay one, or return to one that is unfinished."""

from contextlib import suppress
from datetime import datetime
from functools import partial

from cli.screen.app import App
from cli.screen.kit import styles
from cli.screen.kit.canvas import Area
from cli.screen.kit.form import Form, Row
from cli.screen.kit.keys import Key, key
from cli.screen.kit.page import Page
from cli.screen.navigator import Navigator
from cli.screen.replay import watch
from cli.text.language import _
from engine.games import GAMES
from engine.text import Problem
from p2p.start import resume
from p2p.storage.home import Home, Outcome, SavedSeat
from p2p.wire.names import clean


def unfinished(home: Home) -> SavedSeat | None:
    """The latest game that can be resumed."""
    return next((saved for saved, outcome in _games(home) if not outcome), None)


def return_to(app: App, saved: SavedSeat, origin: Page | None = None) -> None:
    Navigator(app, partial(resume, app.config, saved.transcript, GAMES), origin)


class PastGamesPage(Page):
    def __init__(self, app: App) -> None:
        self._app = app
        self._games = _games(app.config.home)
        self._rows = [
            Row(_summary(saved, outcome), help=clean(str(path)), choose=partial(watch, app, path))
            for saved, outcome in self._games
            if (path := saved.transcript)
        ]
        self._form = Form(lambda: self._rows)

    def heading(self) -> tuple[str, str]:
        return _("Past games"), ""

    def draw(self, area: Area) -> None:
        area = area.middle(min(area.width - 2, 110)).part(y=1)
        if not self._rows:
            area.centre(area.height // 2 - 1, _("No games yet. Those that you play will be listed here."), styles.MUTED)
            return
        self._form.draw(area.part(height=area.height - 3))
        area.paragraph(area.height - 2, self._form.row.help, styles.MUTED, centred=True)

    def keys(self) -> list[Key]:
        back = key("escape q", _("back"), partial(self._app.shell.close, self))
        if not self._rows:
            return [back]
        saved, outcome = self._games[self._form.place]
        again = [] if outcome else [key("r", _("resume"), partial(return_to, self._app, saved, self))]
        return [*self._form.keys(_("watch again")), *again, back]


def _games(home: Home) -> list[tuple[SavedSeat, Outcome | None]]:
    games = []
    for saved in home.games():
        with suppress(Problem):  # one damaged file must not hide the other games
            if saved.game in GAMES:
                games.append((saved, saved.outcome))
    return games


def _summary(saved: SavedSeat, outcome: Outcome | None) -> str:
    names = [clean(name) for name in saved.names]
    if outcome:
        scores = sorted(
            enumerate(outcome.scores[: len(names)]),
            key=lambda pair: (pair[0] not in outcome.winners, pair[0] in outcome.out, -pair[1]),
        )
        result = ", ".join(
            f"{'★ ' * (seat in outcome.winners)}{names[seat]} {_('(out)') if seat in outcome.out else score}"
            for seat, score in scores
        )
    else:
        result = f"{_('unfinished')}: {', '.join(names)}"
    return f"{datetime.fromtimestamp(saved.started):%Y-%m-%d %H:%M}  {GAMES[saved.game].title:<8} {result}"
