"""How a game ended: who won and why, the scores along the way, and that it verified."""

from cli.model.result import GameResult
from cli.model.table import Table
from cli.text.language import _
from cli.text.phrase import joined, parts_of
from cli.web.blocks import Block, Chart, Item, Rows, Series, Story, Words, paragraphs
from engine.contract import Seat


def draw_result(table: Table, result: GameResult, seat: Seat | None) -> list[Block]:
    placings = [
        Item("★ " * each.won + each.name, each.arithmetic, str(each.score), each.seat) for each in result.placings()
    ]
    story = result.story()
    return [
        Words(result.headline(seat), "lead"),
        *[Rows(placings)] * bool(placings),
        *paragraphs([" ".join(result.details())]),
        *[Story(parts_of(joined(story)))] * bool(story),
        *([_chart(table)] if placings else []),
        Words(f"{'✓' if result.is_sound else '✗'} {result.verdict()}", "good" if result.is_sound else "bad"),
    ]


def _chart(table: Table) -> Chart:
    """A point for each change of any score. A player's line ends where they went out."""
    changes: list[dict[Seat, int]] = []
    for state in (moment.state for moment in table.moments):
        if changes[-1:] != [scores := {seat: state.scores[seat] for seat in state.playing}]:
            changes.append(scores)
    series = []
    for seat, name in enumerate(table.names):
        points = [scores[seat] for scores in changes if seat in scores]
        series.append(Series(name, seat, points, str(points[-1]) if seat in changes[-1] else _("(out)")))
    return Chart(_("The scores during the game"), series)
