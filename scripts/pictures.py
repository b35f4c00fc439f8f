"""Take the pictures in docs/pictures, by playing the real program in a pseudo-terminal. From the checkout:

    python -m scripts.pictures

The cards are really shuffled, so every run gives other pictures.
"""

import re
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from tests.cli.terminal.terminal import ENTER, Terminal

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
SIZE = (120, 40)
WIDE, TALL, MARGIN = 9, 18, 12  # pixels
_BLOCKS = {"█": (0, TALL), "▀": (0, TALL // 2), "▄": (TALL // 2, TALL // 2)}  # top and height
# Fonts leave gaps between these, so they are drawn as lines from the middle of the cell.
_ARMS = {"─━": "lr", "│┃": "ud", "╭┏": "rd", "╮┓": "ld", "╰┗": "ru", "╯┛": "lu"}
_STEPS = {"l": (-WIDE / 2, 0), "r": (WIDE / 2, 0), "u": (0, -TALL / 2), "d": (0, TALL / 2)}


def main() -> None:
    for game, pose in (("spicy", _pose_spicy), ("ginny-o", _pose_ginny_o)):
        arguments = ("play", game, "--bots", "3", "--name", "Ola", "--set", "window=0")
        while True:
            with TemporaryDirectory() as home, closing(Terminal(home, *arguments, size=SIZE)) as terminal:
                if pose(terminal):
                    (FOLDER / f"{game}.svg").write_text(svg(terminal.screen), "utf-8")
                    break


def _pose_spicy(terminal: Terminal) -> bool:
    """A bluff about to be laid on a stack, some way into the game. False if the game ends first."""
    while "Scores" not in (text := terminal.text):
        if re.search(r"┃ [5-7] cards[\s\S]* › [\s\S]*is a lie, but", text) and text.count(" plays ") > 8:
            return True
        terminal.press(" " if "let it go" in text else "p" if re.search("┃ [1-4] card", text) else ENTER)
        time.sleep(0.5)
    return False


def _pose_ginny_o(terminal: Terminal) -> bool:
    """A play laid out, with its score, on a board that is filling up."""
    while not (found := terminal.see(r"(Scores)|(\d+) tiles in the box[\s\S]*Enter +draw"))[1] and int(found[2]) > 25:
        terminal.press(ENTER)
        terminal.see("D +discard")
        terminal.press("h")
        if terminal.see("Enter +(play|discard)")[1] == "play" and int(found[2]) < 50:
            terminal.press("s")
            return bool(terminal.see(r"✓ \d+ point"))
        terminal.press(ENTER)
        terminal.see_no("Enter +(play|discard)")
    return False


def svg(screen) -> str:
    width, height = screen.columns * WIDE + 2 * MARGIN, screen.lines * TALL + 2 * MARGIN
    rows = [[screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines)]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-MARGIN} {-MARGIN} {width} {height}" width="{width}"'
            f' height="{height}" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">',
            f'<rect x="{-MARGIN}" y="{-MARGIN}" width="{width}" height="{height}" rx="10" fill="#1c1c1c"/>',
            '<g shape-rendering="crispEdges">',
            *("".join(_backgrounds(row, y * TALL)) for y, row in enumerate(rows)),
            "</g>",
            *("".join(_letters(row, y * TALL)) for y, row in enumerate(rows)),
            "</svg>\n",
        ]
    )


def _colours(cell) -> tuple[str, str]:
    ink, paper = (
        f"#{default if own == 'default' else own}" for own, default in ((cell.fg, "e4e4e4"), (cell.bg, "1c1c1c"))
    )
    return (paper, ink) if cell.reverse else (ink, paper)


def _backgrounds(row, y: int) -> Iterator[str]:
    for paper, run in groupby(range(len(row)), key=lambda x: _colours(row[x])[1]):
        columns = list(run)
        if paper != "#1c1c1c":
            left, width = columns[0] * WIDE, len(columns) * WIDE
            yield f'<rect x="{left}" y="{y}" width="{width}" height="{TALL}" fill="{paper}"/>'
    for x, cell in enumerate(row):
        ink = _colours(cell)[0]
        if cell.data in _BLOCKS or cell.underscore:
            top, height = _BLOCKS.get(cell.data, (TALL - 2, 1))
            yield f'<rect x="{x * WIDE}" y="{y + top}" width="{WIDE}" height="{height}" fill="{ink}"/>'


def _letters(row, y: int) -> Iterator[str]:
    strokes: dict[tuple[str, int], str] = {}
    for x, cell in enumerate(row):
        ink = _colours(cell)[0]
        if pair := next((pair for pair in _ARMS if cell.data and cell.data in pair), None):
            middle = (x + 0.5) * WIDE, y + TALL / 2
            start, end = (f"{middle[0] + _STEPS[arm][0]:g} {middle[1] + _STEPS[arm][1]:g}" for arm in _ARMS[pair])
            pen = ink, 1 + 2 * pair.index(cell.data)
            corner = f"{'Q' if cell.data in '╭╮╰╯' else 'L'}{middle[0]:g} {middle[1]:g} "
            strokes[pen] = strokes.get(pen, "") + f"M{start}{corner}{end}"
        elif cell.data.strip() and cell.data not in _BLOCKS:
            weight = ' font-weight="bold"' if cell.bold else ""
            yield f'<text x="{x * WIDE}" y="{y + 14}" fill="{ink}"{weight}>{escape(cell.data)}</text>'
    for (ink, thickness), path in strokes.items():
        yield f'<path d="{path}" stroke="{ink}" stroke-width="{thickness}" fill="none"/>'


if __name__ == "__main__":
    main()
