"""Who is awaited, who is out of reach, and how far a shuffle has got."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import Any

from cli.screen.kit import styles
from cli.screen.kit.canvas import Area
from cli.screen.kit.lines import Line, meter, wrap
from cli.screen.scene import Scene
from cli.text.language import _
from cli.text.sentences import describe_waiting
from p2p.judge.rounds import Task
from p2p.notices import Waiting

_HURRY = 5  # seconds


def draw_status(line: Area, waiting: Waiting | None, scene: Scene[Any]) -> None:
    now, aside = line.canvas.now, _aside(line, waiting, scene)
    taken = line.right(0, aside)
    if waiting:
        awaited = replace(waiting, unreachable={}, wishes={})
        yours = waiting.task is Task.MOVE and awaited.awaited == (scene.seat,) and scene.send
        text = _("Waiting for you.") if yours else describe_waiting(awaited, scene.names, now)
        line.part(width=line.width - taken.width - 1).write(0, 0, text, styles.MUTED)


def draw_trouble(area: Area, waiting: Waiting | None, names: Sequence[str], least: int) -> Area:
    """Who cannot be reached, and who wants to go on without whom. Returns the rows above, at least `least` of them."""
    if not waiting or not (text := describe_waiting(replace(waiting, awaited=()), names, area.canvas.now)):
        return area
    if waiting.unreachable:
        area.redraw_in(1)
    free = max(area.height - len(wrap(text, area.width)), least)
    area.part(y=free).fill(styles.ALARM).paragraph(0, text, centred=True)
    return area.part(height=free)


def draw_shuffle(area: Area, waiting: Waiting | None, names: Sequence[str], check_words: str) -> None:
    """Fills the table until the first cards are dealt."""
    area = area.middle(64, len(names) + 10)
    area.centre(0, _("Shuffling"), styles.ACCENT)
    area.centre(1, meter(_progress(waiting), 30, styles.ACCENT))
    shuffled = round(_progress(waiting) * len(names))
    for seat, name in enumerate(names):
        mark = (styles.GOOD, "✓") if seat < shuffled else (styles.RULE, "·")
        area.write(17, 3 + seat, [mark, (styles.of_seat(seat), f" {name}")])
    told = _("There is no dealer. Each computer shuffles in turn, and proves that it did so fairly.")
    y = area.paragraph(len(names) + 4, told, styles.MUTED, centred=True)
    if check_words:
        area.centre(y + 1, _("Everyone should see the same check words:"), styles.MUTED)
        area.centre(y + 2, check_words, styles.STRONG)


def _aside(line: Area, waiting: Waiting | None, scene: Scene[Any]) -> Line:
    if (asked := scene.open_ask) and asked.time_ends and (left := asked.time_ends - line.canvas.now) > 0:
        line.redraw_in(left % 1 or 1)
        return [(styles.BAD if left <= _HURRY else styles.ACCENT, _("{seconds} s left", seconds=ceil(left)))]
    if waiting and waiting.task is Task.SHUFFLE and scene.moments:
        return meter(_progress(waiting), 12, styles.ACCENT)
    return []


def _progress(waiting: Waiting | None) -> float:
    if not waiting or waiting.task is Task.KEY:
        return 0
    if waiting.task is Task.SHUFFLE and waiting.awaited and waiting.awaited[0] in waiting.seats:
        return waiting.seats.index(waiting.awaited[0]) / len(waiting.seats)
    return 1
