"""Ginny-O's board, its legend and the scores, drawn."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from cli.games.ginny_o.screen_tiles import NARROW_JOKER, draw_tile
from cli.terminal.kit import styles
from cli.terminal.kit.canvas import Area
from cli.terminal.kit.styled_text import fit, width
from cli.terminal.scene import ScreenScene
from engine.ginny_o.board import Board, Colour, Direction, Square
from engine.ginny_o.position import Position
from engine.ginny_o.state import GinnyOState
from engine.ginny_o.tiles import Tile
from engine.language import _, plural

MARGIN = 3  # for the rows' numbers
_SQUARES = {
    Colour.YELLOW: ("×2", "fg:#ffffaf bg:#878700"),
    Colour.GREEN: ("×3", "fg:#d7ffd7 bg:#005f00"),
    Colour.RED: ("«2»", "fg:#ffd7d7 bg:#af0000"),
    Colour.BLUE: ("«3»", "fg:#d7d7ff bg:#005faf"),
    Colour.CENTRE: ("(+)", "fg:#ffffff bg:#af0000"),
}
_PLAIN = ("fg:#6c6c6c bg:#303030", "fg:#6c6c6c bg:#262626")
# Two shades for each group, so that neighbouring tiles stay apart.
_GROUPS = (
    ("bg:#ffffff", "bg:#dadada"),
    ("bg:#d7ffff", "bg:#afd7d7"),
    ("bg:#ffd7ff", "bg:#d7afd7"),
    ("bg:#d7d7ff", "bg:#afafd7"),
    ("bg:#ffd7af", "bg:#d7af87"),
)
_LAST_PLAY = ("bg:#ffff87", "bg:#ffd75f")
_DRAFT = "bg:#87ffaf italic"
_CURSOR = "fg:#ff5fd7 bg:#000000 reverse bold"


class Cell(NamedTuple):
    width: int
    height: int


class BoardCursor(NamedTuple):
    square: Square
    direction: Direction


def cell_for(board: Board, columns: int, rows: int) -> Cell:
    """The largest squares with which the whole board fits, or else the smallest."""
    fitting = (
        cell
        for cell in (Cell(5, 2), Cell(4, 2), Cell(4, 1))
        if MARGIN + cell.width * board.width <= columns and 1 + cell.height * board.height <= rows
    )
    return next(fitting, Cell(3, 1))


def draw_board(
    area: Area,
    position: Position,
    cell: Cell,
    draft: Mapping[Square, Tile],
    cursor: BoardCursor | None,
    click: Callable[[Square], object],
) -> None:
    """Of a board that is too large, the part around the cursor or the last play is shown."""
    board = position.board
    focus = cursor.square if cursor else (*position.last_play, board.centre)[0]
    columns = _around(focus.column, (area.width - MARGIN) // cell.width, board.width)
    rows = _around(focus.row, (area.height - 1) // cell.height, board.height)
    for x, column in enumerate(columns):
        style = styles.ACCENT if cursor and column == focus.column else styles.MUTED
        area.write(MARGIN + x * cell.width + cell.width // 2, 0, chr(ord("A") + column), style)
    for y, row in enumerate(rows):
        style = styles.ACCENT if cursor and row == focus.row else styles.MUTED
        area.write(0, 1 + y * cell.height, f"{row + 1:2}", style)
        for x, column in enumerate(columns):
            spot, square = area.part(MARGIN + x * cell.width, 1 + y * cell.height, *cell), Square(row, column)
            _draw_square(spot, position, square, draft.get(square), cursor if cursor and square == focus else None)
            spot.on_click(partial(click, square))
    if (len(columns), len(rows)) != (board.width, board.height):
        area.write(0, 0, "←→" if len(columns) < board.width else "↑↓", styles.ACCENT)


def draw_scores(area: Area, scene: ScreenScene[GinnyOState]) -> int:
    """Returns the row after them."""
    state, y = scene.state, 0
    for seat, name in enumerate(scene.table.names):
        if seat not in state.playing:
            aside = (styles.MUTED, _("(out)"))
        elif seat in scene.absent:
            aside = (styles.BAD if scene.table.is_unreachable(seat) else styles.ACCENT, scene.absent[seat])
        else:
            aside = (styles.MUTED, "▮" * state.racks[seat])
        turn = seat == state.turn and not state.ending
        line = area.part(y=y, height=1).fill(styles.BAR if turn else "")
        taken = line.right(0, [aside, (styles.STRONG, f"{state.scores[seat]:5}")])
        room, you = (
            line.width - taken.width - 2,
            " " + _("(you)") if seat == scene.table.seat and scene.table.plays else "",
        )
        name = fit(name + (you if width(name + you) <= room else ""), room)
        line.write(0, 0, [(styles.ACCENT, "►" if turn else " "), (styles.of_seat(seat), name)])
        y += 1
        if seat in scene.said:
            y = area.part(2, height=y + 2).paragraph(y, f"“{scene.said[seat]}”", f"{styles.of_seat(seat)} reverse")
            y = min(y, line.top - area.top + 3)
    area.write(1, y, plural("{count} tile in the box", "{count} tiles in the box", state.box), styles.MUTED)
    left = state.stall_rounds - state.idle_rounds
    if state.idle_rounds and left <= 3 and not state.ending:
        y += 1
        area.write(1, y, plural("{count} idle round left", "{count} idle rounds left", left), styles.BAD)
    return y + 1


def draw_legend(area: Area, cell: Cell) -> int:
    """Returns the row after it."""
    entries = (
        (Colour.YELLOW, Colour.GREEN, _("tile's score")),
        (Colour.RED, Colour.BLUE, _("meld's score")),
        (Colour.CENTRE, Colour.RED, _("starts a group")),
    )
    for y, (*colours, meaning) in enumerate(entries):
        swatches = [(_SQUARES[colour][1], f"{_SQUARES[colour][0]:^3}") for colour in map(Colour, colours)]
        area.write(1, y, [*swatches, (styles.MUTED, f" {meaning}")])
    if cell.width > 3:
        return len(entries)
    joker, ten = (styles.MUTED, f" {_('joker')}  "), (styles.MUTED, f" {_('ten')}")
    area.write(2, len(entries), [(NARROW_JOKER, "8♦"), joker, (styles.STRONG, "T♦"), ten])
    return len(entries) + 1


def _around(focus: int, room: int, size: int) -> range:
    """It moves only a few squares at a time, so that the board does not slide under every key."""
    first = max(min((focus - room // 2 + 2) // 4 * 4, size - room), 0)
    return range(first, min(first + room, size))


def _draw_square(
    spot: Area, position: Position, square: Square, draft: Tile | None, cursor: BoardCursor | None
) -> None:
    shade, colour = sum(square) % 2, position.board.colours[square]
    if tile := draft or position.tiles.get(square):
        recent = square in position.last_play
        paper = _DRAFT if draft else (_LAST_PLAY if recent else _GROUPS[position.groups[square] % len(_GROUPS)])[shade]
        draw_tile(spot, tile, _CURSOR if cursor else paper, underlined=bool(draft) or recent)
        return
    text, style = _SQUARES.get(colour, ("·", _PLAIN[shade]))
    if cursor:
        arrow = "→" if cursor.direction is Direction.ACROSS else "↓"
        text, style = arrow + text.strip("·»«×()"), _CURSOR
    spot.fill(style).write((spot.width - len(text) + 1) // 2, 0, text)
