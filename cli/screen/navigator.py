"""One game at one table. It takes the node's notices, and turns the page from lobby to table to result."""

import time
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cli.screen.app import App
from cli.screen.connection import NodeConnection, Opener
from cli.screen.kit.dialogs import Busy
from cli.screen.kit.page import Page
from cli.screen.lobby import LobbyPage
from cli.screen.result import ResultPage
from cli.screen.table import TablePage
from cli.text.language import _, say
from engine.text import Problem
from p2p.judge.events import Moment
from p2p.notices import Finished, Listening, LobbyChanged, Notice, Refused, Started, Stopped
from p2p.start import rematch


class Navigator:
    """It opens over the page `origin`, which comes back if the game never starts, and goes once it does.

    `remedy` says whether that page has dealt with a problem itself, since advice about flags is no use on a form.
    """

    def __init__(
        self,
        app: App,
        opener: Opener,
        origin: Page | None = None,
        tally: Counter[str] | None = None,
        waiting: str = "",
        remedy: Callable[[Problem], bool] = lambda problem: False,
    ) -> None:
        self._app, self._origin, self._remedy = app, origin, remedy
        self._tally = tally or Counter()  # games won, by name
        self._listening: Listening | None = None
        self._held: deque[Notice] = deque()
        self._held_until = 0.0
        self._page: Page = Busy(waiting or _("Getting to the table."), self._give_up)
        app.shell.open(self._page)
        self._connection = NodeConnection(app.shell, opener, self._receive)
        app.connections.append(self._connection)

    def _receive(self, notice: Notice) -> None:
        self._held.append(notice)
        if len(self._held) == 1:
            self._show_held()

    def _show_held(self) -> None:
        """An event that builds suspense keeps the next from the screen, and all behind it wait in order."""
        while self._held:
            if isinstance(self._held[0], Moment | Finished) and (left := self._held_until - time.monotonic()) > 0:
                self._app.shell.post(self._show_held, left)
                return
            notice = self._held.popleft()
            if self._app.shell.shows(self._page):
                self._show(notice)

    def _show(self, notice: Notice) -> None:
        page = self._page
        match notice:
            case Listening():
                self._listening = notice
            case LobbyChanged() if isinstance(page, LobbyPage):
                page.update(notice)
            case LobbyChanged():
                self._turn_to(LobbyPage(self._app, self._connection, notice, self._listening, self._give_up))
            case Started():
                self._app.config = replace(self._app.config, transcript=None)  # a file that was named holds one game
                self._page = TablePage(self._app, self._connection, notice, self._part)
                self._app.shell.close(self._origin or page, then=self._page)
            case Finished() if isinstance(page, TablePage):
                self._tally.update(page.scene.names[seat] for seat in notice.report.winners)
                self._turn_to(
                    ResultPage(self._app, notice, page.scene, self._tally, partial(self._rematch, page.scene.names[0]))
                )
            case Stopped() if not isinstance(page, ResultPage):
                self._end(notice.problem)
            case Stopped(Problem() as problem):
                self._app.complain(problem)
            case Refused(problem) if isinstance(page, LobbyPage):
                page.refusal = say(problem.text)
            case _ if isinstance(page, TablePage):
                if suspense := page.receive(notice):
                    self._held_until = time.monotonic() + suspense

    def _turn_to(self, page: Page) -> None:
        self._app.shell.close(self._page, then=page)
        self._page = page

    def _end(self, problem: Problem | None) -> None:
        self._app.shell.close(self._page)
        if problem and self._remedy(problem):
            self._connection.problem = None
        elif problem:
            self._app.complain(problem)

    def _give_up(self) -> None:
        self._connection.stop()
        self._end(None)

    def _part(self, for_good: bool) -> None:
        """The page stays until the node has stopped, so that the seat can be resumed at once."""
        if for_good:
            self._connection.leave()
        else:
            self._connection.stop()
        self._turn_to(Busy(_("Leaving the table."), self._give_up))

    def _rematch(self, host: str) -> None:
        waiting = _("Waiting for {host} to start the game.", host=host)
        Navigator(self._app, partial(rematch, self._connection.node), self._page, self._tally, waiting)
