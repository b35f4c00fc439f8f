"""The result: who won and why, that it verified, the tally, and a rematch."""

from collections import Counter
from functools import partial
from typing import Any

from cli.screen.app import App
from cli.screen.kit import styles
from cli.screen.kit.canvas import Action, Area
from cli.screen.kit.keys import Key, key
from cli.screen.kit.lines import NO_BREAK, fit, joined, width
from cli.screen.kit.page import Page
from cli.screen.replay import watch
from cli.screen.scene import Scene
from cli.text.game_text import game_text
from cli.text.language import _
from cli.text.sentences import describe, describe_result, describe_verdict
from p2p.judge.events import WentOut
from p2p.judge.verify import Verdict
from p2p.notices import Finished
from p2p.wire.names import clean

_CONFETTI = "★ · ● ▲ · ■ ★ ·"


class ResultPage(Page):
    def __init__(self, app: App, finished: Finished, scene: Scene[Any], tally: Counter[str], rematch: Action) -> None:
        assert finished.report.header
        self._app, self._scene, self._tally, self._rematch = app, scene, tally, rematch
        self._report, self._transcript, self._rules = (
            finished.report,
            finished.transcript,
            finished.report.header.rules,
        )

    def heading(self) -> tuple[str, str]:
        return self._rules.title, _("the result")

    def draw(self, area: Area) -> None:
        report, names = self._report, self._scene.names
        area = area.middle(min(area.width - 4, 90), min(area.height, len(names) + 17))
        results = describe_result(report)
        headline = results.pop(0) if report.winners else _("The game is over for you.")
        self._draw_banner(area.part(height=3), _("You win!") if report.winners == (self._scene.seat,) else headline)
        if report.finished and self._scene.moments and not isinstance(self._scene.moments[-1].event, WentOut):
            results.insert(0, describe(self._rules.name, self._scene.moments[-1].event, names))
        y = 3
        for line in results:
            y = area.paragraph(y, line, centred=True)
        y += y + len(names) + 9 < area.height
        if self._scene.moments:
            self._draw_scores(area.part(y=y, height=len(names) + 2).frame(title=_("Scores")).inset(1))
            y += len(names) + 2
        tally = (
            [*self._scene.name(seat), (styles.STRONG, f"{NO_BREAK}{self._tally[name]}")]
            for seat, name in enumerate(names)
        )
        y = area.paragraph(y, [(styles.MUTED, _("Games won:") + "  "), *joined(tally, "   ")], centred=True) + 1
        sound = report.verdict in (Verdict.VALID, Verdict.UNFINISHED)
        verdict = f"{'✓' if sound else '✗'} {describe_verdict(report)}"
        y = area.paragraph(y, verdict, styles.GOOD if sound else styles.BAD, centred=True)
        area.paragraph(y, _("Transcript: {path}", path=clean(str(self._transcript))), styles.MUTED, centred=True)

    def keys(self) -> list[Key]:
        """Enter does nothing here, since it may have been meant for a last move."""
        again = [key("r", _("rematch"), self._rematch)] if self._report.finished else []
        look = [key("v", _("watch again"), partial(watch, self._app, self._transcript))] if self._scene.moments else []
        return [*again, *look, key("q escape", _("leave"), partial(self._app.shell.close, self))]

    def _draw_banner(self, area: Area, headline: str) -> None:
        inside = area.middle(width(headline) + 10).frame(styles.ACCENT, heavy=True)
        inside.centre(0, headline, styles.ACCENT)
        if self._scene.seat in self._report.winners:
            confetti = [(styles.of_seat(place), f"{sign} ") for place, sign in enumerate(_CONFETTI.split())]
            side = (area.width - inside.width) // 2 - 2
            area.part(width=side).right(1, confetti[::-1][-(side // 2) :])
            area.part(area.width - side + 1).write(0, 1, confetti[: side // 2 - 1])

    def _draw_scores(self, area: Area) -> None:
        state, names, winners = self._scene.state, self._scene.names, self._report.winners
        columns = min(max(map(width, names)), 16)
        ranked = sorted(
            range(len(names)), key=lambda seat: (seat not in winners, seat not in state.playing, -state.scores[seat])
        )
        for y, seat in enumerate(ranked):
            area.write(
                0,
                y,
                [(styles.ACCENT, "★ " if seat in winners else "  "), (styles.of_seat(seat), fit(names[seat], columns))],
            )
            sums = game_text(self._rules.name).explain_score(state, seat) + (
                "" if seat in state.playing else " " + _("(out)")
            )
            area.write(columns + 3, y, [(styles.STRONG, f"{state.scores[seat]:4}"), (styles.MUTED, f" = {sums}")])
