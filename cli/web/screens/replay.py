"""A game again, step by step, on its own table."""

import time
from functools import partial
from math import inf

from cli.model.recording import Recording
from cli.text.game_story import game_story
from cli.text.language import _
from cli.web.blocks import Act, Block, Sheet, Slider, button, paragraphs, picker
from cli.web.screens.result import draw_result
from cli.web.screens.rules import RulesScreen
from cli.web.screens.table import draw_table, next_change
from cli.web.tab import Screen, Tab

_PACE = 1.1  # seconds for each moment, when it runs by itself


class ReplayScreen(Screen):
    """Steps through a recorded game on that game's own table."""

    def __init__(self, tab: Tab, recording: Recording) -> None:
        self._tab, self._recording = tab, recording
        self._known, self._total = recording.known_hands, len(recording.table.moments)
        self._seat = recording.table.seat if recording.table.seat in self._known else min(self._known, default=None)
        self._running: object | None = None  # stands for one press of the button, so that an old timer does nothing
        self._shown, self._shown_at = min(1, self._total), -inf

    def draw(self) -> Sheet:
        whole, shown, now = self._recording.table, self._shown, time.monotonic()
        snapshot = self._recording.at(shown, self._seat, self._shown_at)
        if not (snapshot.table and shown):
            told = _("This game stopped before any card was dealt.")
            return Sheet("replay", whole.rules.title, _("replay"), paragraphs([told]))
        if wait := next_change(snapshot, snapshot.table, now):
            self._tab.refresh_in(wait)
        step = _("Step {step} of {total}", step=shown, total=self._total)
        blocks: list[Block] = [Slider(step, Act("step", self._slide), shown, 1, self._total)]
        if self._known[1:]:
            hands = {str(seat): whole.names[seat] for seat in self._known}
            blocks.append(picker("hand", _("Whose hand"), hands, str(self._seat), self._show_hand))
        buttons = [
            button("previous", _("Previous"), partial(self._step_to, shown - 1), enabled=shown > 1),
            button("run", _("Pause") if self._running else _("Run by itself"), self._run_or_pause, "primary"),
            button("next", _("Next"), partial(self._step_to, shown + 1), enabled=shown < self._total),
        ]
        highlight = game_story(whole.rules.name).highlight_name()
        menu = [
            button("jump", highlight.capitalize(), lambda: self._step_to(self._recording.jump(shown))),
            button("result", _("The result"), self._show_result),
            button("rules", _("How to play"), lambda: self._tab.open(RulesScreen(whole.rules, whole.about()))),
        ]
        table = draw_table(snapshot, snapshot.table, now)
        if shown == self._total:
            table.status = f"{self._recording.result.headline(None)} {self._recording.result.verdict()}"
        return Sheet("replay", whole.rules.title, _("replay"), blocks, buttons, menu, table)

    def _show_result(self) -> None:
        self._tab.ask(_("The result"), draw_result(self._recording.table, self._recording.result, None))

    def _show_hand(self, seat: str) -> None:
        self._seat, self._shown_at = int(seat), -inf

    def _slide(self, value: str) -> None:
        if value.isdecimal() and len(value) < 10:
            self._step_to(int(value))

    def _step_to(self, count: int) -> None:
        self._running = None
        self._shown_at = time.monotonic() if count == self._shown + 1 else -inf  # only a step forward is animated
        self._shown = min(max(count, 1), self._total)

    def _run_or_pause(self) -> None:
        if self._shown == self._total:
            self._step_to(1)
        self._running = None if self._running else object()
        self._run_on(self._running)

    def _run_on(self, run: object | None) -> None:
        if run and run is self._running and self._tab.shows(self):
            self._step_to(self._shown + 1)
            self._tab.refresh()
            if self._shown < self._total:
                self._running = run
                self._tab.loop.post(partial(self._run_on, run), _PACE)
