"""Drawing blocks, one under another, on a canvas that is as tall as they need."""

from collections.abc import Sequence
from functools import partial
from typing import assert_never

from cli.model.snapshot import LogEntry
from cli.pages import blocks as kinds
from cli.pages.blocks import Block, Button, Group, Picker, Row, Tone
from cli.terminal.cards import decorate
from cli.terminal.cursor import Control, Cursor, leaves
from cli.terminal.kit import styles
from cli.terminal.kit.big import big
from cli.terminal.kit.canvas import Area, Canvas
from cli.terminal.kit.styled_text import Line, fit, width
from cli.terminal.log import painted
from cli.terminal.skins import display_of
from cli.text.qr import qr_lines

_TALLEST = 5000  # rows
_FORM_WIDTH, _PAIRS_WIDTH = 66, 44
_CHAT_HEIGHT = 14
_CONFETTI = "★ · ● ▲ · ■ ★ ·"
_BARS = "▁▂▃▄▅▆▇█"
_TONES: dict[Tone, str] = {
    "lead": styles.ACCENT,
    "code": styles.ACCENT,
    "muted": styles.MUTED,
    "good": styles.GOOD,
    "warn": styles.ACCENT,
    "bad": styles.BAD,
}


class Drawing:
    """The blocks, drawn. Text is centred, except inside a group or a column."""

    def __init__(
        self, blocks: Sequence[Block], cursor: Cursor, like: Area, *, with_extras: bool, centred: bool = True
    ) -> None:
        self._cursor, self._with_extras = cursor, with_extras
        labels = [block.label for block in leaves(blocks) if isinstance(block, kinds.TextBox | Picker)]
        self._label_width = min(max(map(width, labels), default=0), _FORM_WIDTH // 2)
        self._menu_width = _FORM_WIDTH if not any(isinstance(block, kinds.Logo) for block in blocks) else 46
        self.chosen_row: int | None = None
        self.gap: tuple[int, int] | None = None  # the top and the width of the room under a last, short, left column
        self._rows = like.height
        self.canvas = Canvas(like.width, _TALLEST, like.canvas.now, plain=like.canvas.plain, style=like.style)
        self.height = self._stack(self.canvas.whole, blocks, centred=centred)

    def _stack(self, area: Area, blocks: Sequence[Block], *, centred: bool = False, spaced: bool = False) -> int:
        """Returns how many rows they take."""
        y, before = 0, None
        for block in blocks:
            gap = int(bool(y) and (spaced or _stand_apart(before, block)))
            if height := self._draw(area.part(y=y + gap), block, centred=centred):
                y, before = y + gap + height, block
        return y

    def _draw(self, area: Area, block: Block, *, centred: bool) -> int:
        match block:
            case kinds.Logo():
                return _draw_logo(area)
            case kinds.Words(text, "headline" | "cheer" as tone):
                return _draw_headline(area, text, has_confetti=tone == "cheer")
            case kinds.Words(text, "pre"):
                return _draw_lines(area.part(2), text.split("\n"))
            case kinds.Words(text, tone):
                y = 0
                for line in text.split("\n"):
                    y = area.paragraph(y, line, _TONES.get(tone, ""), centred=centred)
                return y
            case kinds.Story(game, parts):
                return area.paragraph(0, painted(LogEntry(tuple(parts), "event"), game), centred=centred)
            case kinds.Group():
                return self._draw_group(area, block)
            case kinds.Columns(left, right):
                return self._draw_columns(area, left, right)
            case kinds.Extra(blocks):
                return self._stack(area, blocks, centred=centred) if self._with_extras else 0
            case kinds.Buttons(buttons):
                return self._draw_buttons(
                    self._form(area), [each for each in buttons if each.enabled and not each.keys]
                )
            case kinds.Rows(rows):
                return self._draw_rows(area, rows)
            case Picker(look="tabs"):
                return self._draw_tabs(area, block)
            case Picker(look="cards"):
                return self._draw_cards(area, block)
            case Picker() | kinds.TextBox() | kinds.Files():
                return self._draw_setting(self._form(area).part(height=1), block)
            case kinds.Slider(label):
                return area.paragraph(0, label, centred=centred)
            case kinds.Meter(label):
                return _draw_meter(area, label)
            case kinds.Qr(_label, rows):
                return 0 if area.canvas.plain else _draw_lines(area, qr_lines(rows), styles.QR)
            case kinds.Chart():
                return _draw_chart(area.middle(min(area.width, _FORM_WIDTH)), block)
            case kinds.WaxSeal():
                return _draw_seal(area, block)
            case kinds.Shown(scene):
                told = [kinds.Story(scene.table.rules.name, [(each.shown, None)]) for each in scene.table.shown]
                return self._stack(area, told, centred=centred)
            case kinds.Board(scene):
                decorate = display_of(scene.table.rules.name).decorate
                lines = [decorate(line) for line in scene.table.text.show_board(scene.table.state)]
                return _draw_lines(area.middle(min(max(map(width, lines)), area.width)), lines)
            case _:
                assert_never(block)

    def _form(self, area: Area) -> Area:
        return area.middle(min(area.width, self._menu_width))

    def _draw_group(self, area: Area, group: Group, least_height: int = 0) -> int:
        is_prose = all(isinstance(block, kinds.Words | kinds.Story | Group) for block in group.blocks)
        if not group.title:
            return self._stack(area, group.blocks, spaced=is_prose)
        if not group.folded:
            height = max(self._stack(area.inset(2, 1), group.blocks) + 2, least_height)
            area.part(height=height).frame(title=group.title)
            return height
        if not is_prose:
            return self._stack(area, group.blocks)
        area.write(0, 0, group.title, styles.ACCENT)
        return 2 + self._stack(area.part(y=2), group.blocks, spaced=True)

    def _draw_columns(self, area: Area, left: Sequence[Block], right: Sequence[Block]) -> int:
        columns = area.width // 2
        if left and isinstance(qr := left[0], kinds.Qr):
            columns = 0 if area.canvas.plain else width(qr_lines(qr.rows)[0]) + 2
        height, beside = self._stack(area.part(width=columns), left), area.part(columns)
        self.gap = area.top + height, columns
        if not (right and isinstance(last := right[-1], Group)):
            return max(height, self._stack(beside, right))
        y = self._stack(beside, right[:-1])  # the last frame ends level with the chat that fills the gap
        foot = min(self._rows - area.top, height + _CHAT_HEIGHT)
        return max(height, y + self._draw_group(beside.part(y=y), last, foot - y))

    def _draw_buttons(self, area: Area, buttons: Sequence[Button]) -> int:
        for y, each in enumerate(buttons):
            line = self._mark(area.part(y=y, height=1), each, styles.CHOSEN)
            line.write(3, 0, each.label)
            line.on_click(partial(self._cursor.click, each, partial(self._cursor.press, each.act)))
        return len(buttons)

    def _draw_rows(self, area: Area, rows: Sequence[Row]) -> int:
        if not any(row.detail or row.buttons for row in rows):
            return _draw_pairs(area.part(width=_PAIRS_WIDTH), rows)
        left = 3 if any(row.buttons for row in rows) else 0
        values = max((width(row.value) + 2 for row in rows if row.value), default=0)
        titles, y = min(max(width(row.title) for row in rows), area.width // 3), 0
        for row in rows:
            line, x = self._mark(area.part(y=y, height=1), row, styles.BAR), left + titles + 2
            line.write(left, 0, fit(row.title, titles), styles.STRONG if row.seat is None else styles.of_seat(row.seat))
            is_number = row.value.lstrip("-").isdecimal()
            value = row.value.rjust(values - 2) if is_number else row.value
            is_score = is_number and row.seat is not None  # then the detail may name cards, and names no player
            detail = decorate(row.detail) if is_score else [("", row.detail)]
            line.write(x, 0, value, _TONES.get(row.tone, styles.STRONG))
            if row.buttons:
                line.on_click(partial(self._click_row, row))
            y = area.part(x + values if row.value else x).paragraph(y, detail, styles.MUTED)
        return y

    def _click_row(self, row: Row) -> None:
        main = next((each for each in row.buttons if "enter" in each.keys.split()), None)
        self._cursor.click(row, lambda: main and self._cursor.press(main.act))

    def _draw_tabs(self, area: Area, picker: Picker) -> int:
        x, most = 0, area.width // len(picker.options) - 3
        fits = sum(width(option.label) + 3 for option in picker.options) <= area.width
        for option in picker.options:
            label = option.label if fits else fit(option.label, most)
            taken = area.write(x, 0, f" {label} ", styles.CHOSEN if option.value == picker.value else styles.MUTED)
            taken.on_click(partial(self._cursor.choose, picker, option.value))
            x += taken.width + 1
        return 1

    def _draw_cards(self, area: Area, picker: Picker) -> int:
        each = min(22, (area.width - 4) // len(picker.options))
        row = area.middle(each * len(picker.options) + 4).part(height=3)
        if self._cursor.is_at(picker):
            self.chosen_row = area.top
            row.write(0, 1, "‹", styles.ACCENT)
            row.right(1, "›", styles.ACCENT)
        for place, option in enumerate(picker.options):
            is_chosen, card = option.value == picker.value, row.part(3 + each * place, 0, each - 2)
            inside = card.frame(styles.ACCENT if is_chosen else styles.RULE, heavy=is_chosen)
            inside.centre(0, option.label, styles.ACCENT if is_chosen else styles.MUTED)
            card.on_click(partial(self._cursor.choose, picker, option.value))
        return 3

    def _draw_setting(self, line: Area, control: Picker | kinds.TextBox | kinds.Files) -> int:
        cursor, is_chosen = self._cursor, self._cursor.is_at(control)
        line, field = self._mark(line, control, styles.BAR), cursor.field_of(control)
        labels = width(control.label) if isinstance(control, kinds.Files) else self._label_width
        line.write(3, 0, fit(control.label, labels), styles.ACCENT if is_chosen else "")
        value, shown = line.part(labels + 5), field.text if field else ""
        line.on_click(partial(cursor.click, control))
        if isinstance(control, Picker) and not shown:
            shown = next(option.label for option in control.options if option.value == control.value)
            line.on_click(partial(cursor.turn, control, 1))
            if is_chosen:
                value.write(0, 0, [(styles.ACCENT, "‹ "), (styles.STRONG, shown), (styles.ACCENT, " ›")])
                value.part(width=2).on_click(partial(cursor.turn, control, -1))
                return 1
        if is_chosen and field:
            field.draw(value.part(2))
        else:
            value.write(2, 0, shown, styles.MUTED)
        return 1

    def _mark(self, line: Area, control: Control, style: str) -> Area:
        """Shows the cursor on this line, if it is at the control. Returns the line to write on."""
        if not self._cursor.is_at(control):
            return line
        self.chosen_row, line = line.top, line.fill(style)
        line.write(1, 0, "►", "" if style == styles.CHOSEN else styles.ACCENT)
        return line


def _stand_apart(before: Block | None, block: Block) -> bool:
    """Whether an empty row goes between two blocks."""

    def sort_of(each: Block | None) -> str:
        match each:
            case Picker(look="tabs"):
                return "tabs"
            case Picker(look="") | kinds.TextBox() | kinds.Files():
                return "setting"
            case kinds.Buttons(buttons) if not all(button.keys for button in buttons):
                return "menu"
            case Group(folded=True, blocks=[Picker(), *_]) | kinds.Board() | kinds.Extra([kinds.Chart()]):
                return "section"
        return "text"

    return sort_of(before) != sort_of(block)


def _draw_pairs(area: Area, rows: Sequence[Row]) -> int:
    for y, row in enumerate(rows):
        value = area.part(area.width // 4).right(y, row.value, _TONES.get(row.tone, styles.STRONG))
        area.part(width=area.width - value.width - 1).write(
            0, y, row.title, "" if row.seat is None else styles.of_seat(row.seat)
        )
    return len(rows)


def _draw_lines(area: Area, lines: Sequence[str | Line], style: str = "") -> int:
    for y, line in enumerate(lines):
        area.write(0, y, line, style)
    return len(lines)


def _draw_logo(area: Area) -> int:
    rows = zip(big("no", plain=area.canvas.plain), big("dealer", plain=area.canvas.plain), strict=True)
    for y, (no, dealer) in enumerate(rows):
        area.centre(y, [(styles.BAD, no + " "), (styles.ACCENT, dealer)])
    return 3


def _draw_headline(area: Area, text: str, *, has_confetti: bool) -> int:
    box = area.middle(min(width(text) + 10, area.width))
    height = box.inset(2).paragraph(1, text, styles.ACCENT, centred=True) + 1
    box.part(height=height).frame(styles.ACCENT, heavy=True)
    if has_confetti:
        confetti = [(styles.of_seat(place), f"{sign} ") for place, sign in enumerate(_CONFETTI.split())]
        side = (area.width - box.width) // 2 - 1
        area.part(width=side).right(1, confetti[::-1][-(side // 2) :])
        area.part(area.width - side + 1).write(0, 1, confetti[: side // 2 - 1])
    return height


def _draw_meter(area: Area, label: str) -> int:
    y, lit = area.paragraph(0, label, styles.STRONG, centred=True), int(area.canvas.now * 3) % 3
    area.centre(y + 1, [(styles.ACCENT, " ● ") if dot == lit else (styles.RULE, " · ") for dot in range(3)])
    area.redraw_in(1 / 3)
    return y + 2


def _draw_seal(area: Area, block: kinds.WaxSeal) -> int:
    area.write(0, 1, block.title, styles.STRONG)
    for x, label, lines, style in (
        (0, block.seal_label, [block.seal[:32], block.seal[32:]], styles.BAD),
        (38, f"{block.card_label} {block.card}", [block.salt[:32], block.salt[32:]], styles.GOOD),
    ):
        _draw_lines(area.part(x, 2, 36, 4).frame(style, label, heavy=not x).inset(1), lines, styles.MUTED)
    area.write(36, 3, "=", styles.GOOD)
    return area.paragraph(6, block.command, styles.MUTED)


def _draw_chart(area: Area, chart: kinds.Chart) -> int:
    """A row of bars for each player."""
    if area.canvas.plain:
        return 0
    scores = [score for series in chart.series for score in series.points]
    low, high, steps = min(scores), max(scores), max(len(series.points) for series in chart.series)
    names = min(max(width(series.name) for series in chart.series), 16)
    columns = area.width - names - 8
    area.centre(0, chart.label, styles.MUTED)
    for y, series in enumerate(chart.series, 1):
        places = (x * steps // columns for x in range(columns))
        levels = (series.points[place] - low for place in places if place < len(series.points))
        bars = "".join(_BARS[level * (len(_BARS) - 1) // max(high - low, 1)] for level in levels)
        area.write(0, y, fit(series.name, names), styles.of_seat(series.seat))
        area.write(names + 1, y, f"{bars} {series.final}", styles.of_seat(series.seat))
    return len(chart.series) + 1
