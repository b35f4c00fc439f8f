"""A game again, step by step, on its own screen."""

import time
from functools import partial
from pathlib import Path
from typing import Any

from cli.commands.replay import read_game
from cli.screen.app import App
from cli.screen.help import HelpPage
from cli.screen.kit import styles
from cli.screen.kit.canvas import Area
from cli.screen.kit.dialogs import Busy
from cli.screen.kit.keys import Key, key, paging, sideways, upright
from cli.screen.kit.lines import meter
from cli.screen.kit.page import Page
from cli.screen.kit.shell import Shell
from cli.screen.log import Log
from cli.screen.scene import Scene, display_of
from cli.text.language import _
from cli.text.sentences import describe_options, describe_result, describe_table, describe_verdict
from engine.contract import Seat
from engine.text import Problem
from p2p.judge.verify import Report

_LEAP = 10  # moments
_PACE = 1.1  # seconds for each, when it runs by itself


def watch(app: App, transcript: Path) -> None:
    """Verify a game again, with every key that is at hand, and replay it."""
    shell = app.shell
    busy: Busy = Busy(_("Checking every proof in the transcript."), lambda: shell.close(busy))

    def fail(problem: Problem) -> None:
        if shell.shows(busy):
            shell.close(busy)
            app.complain(problem)

    shell.open(busy)
    shell.work(
        partial(read_game, app.config.home, transcript),
        lambda game: shell.close(busy, then=ReplayPage(shell, *game)),
        fail,
    )


class ReplayPage(Page):
    def __init__(self, shell: Shell, report: Report, seat: Seat | None) -> None:
        assert report.header
        self._shell, self._report, self._header = shell, report, report.header
        game, moments = report.header.rules.name, report.moments
        self._known = sorted({seat for moment in moments for seat in moment.hands})  # whose cards may be shown
        self._scene: Scene[Any] = Scene(
            report.header.names, seat if seat in self._known else min(self._known, default=None)
        )
        self._log = Log(game, report.header.names)
        for moment in moments:
            self._log.add_event(moment.event)
        self._running: object | None = None  # stands for one press of Space, so that an old timer does nothing
        self._go_to(1)

    def heading(self) -> tuple[str, str]:
        subtitle = self._screen.subtitle() if self._screen else ""
        return self._header.rules.title + subtitle, _("replay")

    def draw(self, area: Area) -> None:
        body, strip = area.part(height=area.height - 3), area.part(y=area.height - 3).inset(1)
        shown, total = len(self._scene.moments), len(self._report.moments)
        if not self._screen:
            body.centre(body.height // 2, _("This game stopped before any card was dealt."))
            return
        self._log.draw(self._screen.draw(body), shown)
        if shown == total:
            told = " ".join([*describe_result(self._report), describe_verdict(self._report)])
            strip.part(height=2).paragraph(0, told, styles.ACCENT, centred=True)
        else:
            strip.part(height=2).paragraph(0, self._log.line(shown - 1), centred=True)
        seat = self._scene.seat
        whose = (
            [(styles.MUTED, _("No hands are known here."))]
            if seat is None
            else [(styles.MUTED, _("Hand:") + " "), *self._scene.name(seat)]
        )
        strip.part(width=strip.width - 32).write(0, 2, whose)
        strip.right(2, [*meter(shown / total, 20, styles.ACCENT), (styles.MUTED, f"{shown}/{total}".rjust(10))])

    def keys(self) -> list[Key]:
        hands = [key("tab", _("next hand"), self._next_hand)] if self._known[1:] else []
        return [
            sideways(_("step"), self._step),
            upright(_("ten steps"), lambda by: self._step(by * _LEAP)),
            key("space", _("stop") if self._running else _("run"), self._run_or_stop),
            *hands,
        ]

    def side_keys(self) -> list[Key]:
        total = len(self._report.moments)
        return [
            key("q escape", _("leave"), partial(self._shell.close, self)),
            key("home", _("beginning"), partial(self._step, -total)),
            key("end", _("end"), partial(self._step, total)),
            key("? f1", _("help"), self._help),
            paging(_("log"), self._log.page),
        ]

    def _go_to(self, count: int) -> None:
        scene = self._scene
        forward = count == len(scene.moments) + 1
        scene.moments = list(self._report.moments[: max(count, 1)])
        scene.shown_at = {count - 1: time.monotonic()} if forward else {}
        self._screen = display_of(self._header.rules.name).screen(scene) if scene.moments else None
        if self._screen:
            self._screen.update()

    def _step(self, by: int) -> None:
        self._running = None
        self._go_to(len(self._scene.moments) + by)

    def _run_or_stop(self) -> None:
        self._running = None if self._running else object()
        self._run_on(self._running)

    def _run_on(self, run: object | None) -> None:
        if run and run is self._running and self._shell.shows(self):
            self._step(1)
            if len(self._scene.moments) < len(self._report.moments):
                self._running = run
                self._shell.post(partial(self._run_on, run), _PACE)

    def _next_hand(self) -> None:
        self._scene.seat = min(self._known, key=lambda seat: (seat <= (self._scene.seat or 0), seat))
        self._step(0)

    def _help(self) -> None:
        header = self._header
        about = [describe_table(header), "", *describe_options(header.rules, header.options)]
        self._shell.open(HelpPage(self._shell, header.rules, about))
