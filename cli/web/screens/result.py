"""How a game ended: who won and why, the scores along the way, and that it verified."""

from cli.model.result import GameResult
from cli.model.table import Table
from cli.text.language import _
from cli.web.blocks import Block, Chart, Item, Rows, Series, Words, paragraphs
from engine.contract import Seat


def draw_result(table: Table, result: GameResult, seat: Seat | None) -> list[Block]:
    placings = [
        Item("★ " * each.won + each.name, each.arithmetic, str(each.score), each.seat) for each in result.placings()
    ]
    scores: list[Block] = [Rows(placings), _chart(table)] if placings else []
    return [
        Words(result.headline(seat), "lead"),
        *paragraphs([" ".join(result.details())]),
        *paragraphs([" ".join(result.story())]),
        *scores,
        Words(f"{'✓' if result.is_sound else '✗'} {result.verdict()}", "good" if result.is_sound else "bad"),
    ]


def _chart(table: Table) -> Chart:
    """A point for each change of any score."""
    changes: list[tuple[int, ...]] = []
    for moment in table.moments:
        if changes[-1:] != [scores := tuple(moment.state.scores)]:
            changes.append(scores)
    series = [Series(name, seat, [scores[seat] for scores in changes]) for seat, name in enumerate(table.names)]
    return Chart(_("The scores during the game"), series)
