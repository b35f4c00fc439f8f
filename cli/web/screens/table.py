"""The frame around any game's table: the seats, who is awaited, the clocks and the log."""

from collections.abc import Iterable
from itertools import islice

from cli.model.hints import describe_advice
from cli.model.snapshot import FRESH, LogEntry, Snapshot
from cli.model.table import Table
from cli.text.language import _
from cli.web.blocks import Countdown, LogLine, SeatView, ShuffleView, TableView
from cli.web.scene import WebScene, web_game
from engine.contract import Advice, Seat
from p2p.judge.header import SeatKind

LOG_LINES = 30


def draw_table(
    snapshot: Snapshot,
    table: Table,
    now: float,
    draft: object = None,
    advice: Advice | None = None,
    lines: int = LOG_LINES,
) -> TableView:
    choice, status, settled = table.open_choice, table.status, table.settled(now)
    scene = WebScene(table, now, draft, advice.move if advice else None)
    return TableView(
        game=table.rules.name,
        id=f"{table.header.id[:6].hex()}-{table.seat}",
        step=len(table.moments),
        you=table.seat,
        plays=table.plays,
        seats=[_seat(snapshot, settled if settled.moments else table, seat, now) for seat in range(len(table.names))],
        status=table.describe_awaited(),
        trouble=status.describe_trouble(table.names, now, can_stop=False) if status else "",
        hint=describe_advice(table, advice) if advice else "",
        yours=bool(choice and choice.holds_table_up),
        choice=_countdown(table, now),
        shuffle=None if table.moments else _shuffle(table),
        log=log_lines(snapshot.log(now), lines),
        data=web_game(table.rules.name).draw(scene) if table.moments else None,
    )


def next_change(snapshot: Snapshot, table: Table, now: float) -> float | None:
    """In how many seconds the table will look different, even if nothing happens."""
    times = [line.at + FRESH - now for line in snapshot.fresh_chat(now).values()]
    if (turning := len(table.settled(now).moments)) < len(table.moments):
        times.append(table.shown_at[turning] + table.text.turning(table.moments[turning].event) - now)
    if table.status and table.status.unreachable:
        times.append(1)
    return min(times, default=None)


def log_lines(newest_first: Iterable[LogEntry], most: int = LOG_LINES) -> list[LogLine]:
    return [LogLine(entry.parts, entry.kind) for entry in islice(newest_first, most)][::-1]


def _seat(snapshot: Snapshot, table: Table, seat: Seat, now: float) -> SeatView:
    name, lobby, kind = table.names[seat], snapshot.lobby, table.header.players[seat].kind
    state, said = table.state if table.moments else None, snapshot.fresh_chat(now).get(name)
    notes = {
        _("no contact"): table.is_unreachable(seat),
        _("a bot stands in"): bool(lobby and name in lobby.away),
        _("phone away"): bool(lobby and name in lobby.asleep),
    }
    note = next((text for text, applies in notes.items() if applies), "")
    return SeatView(
        name=name,
        score=state.scores[seat] if state else 0,
        note=note or (_("bot") if kind is SeatKind.BOT else ""),
        said=said.text if said else "",
        turn=bool(state and state.turn == seat and not table.result),
        awaited=bool(table.status and seat in table.status.awaited),
        out=bool(state and seat not in state.playing),
        away=bool(note),
    )


def _countdown(table: Table, now: float) -> Countdown | None:
    """A choice that has closed still has its subject, since a challenge may yet be made."""
    if not (choice := table.choice):
        return None
    window, time = (
        round(max(ends - now, 0), 2) if ends and choice.is_open else None
        for ends in (choice.window_ends, choice.time_ends)
    )
    return Countdown(choice.subject, window, table.header.options["window"], time)


def _shuffle(table: Table) -> ShuffleView:
    return ShuffleView(
        table.status.shuffled if table.status else 0,
        _("There is no dealer. Each computer shuffles in turn, and proves that it did so fairly."),
        table.check_words and _("Check words: {words}", words=table.check_words),
    )
