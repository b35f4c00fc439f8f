"""A verified transcript in plain words: what it proves, about whom, and what it cannot prove."""

from contextlib import suppress
from datetime import UTC, datetime

from cli.model.people import describe_seat, identify
from cli.text.options import option_rows
from cli.text.sentences import describe_reservation, describe_result, describe_verdict
from engine.language import _, listed, plural
from p2p.judge.events import Reason
from p2p.judge.header import Header, SeatKind
from p2p.judge.verify import Report, Verdict
from p2p.storage.friends import Friends

MARKS = {"good": "✓", "warn": "!", "bad": "✗"}  # for each tone of a verdict


def verdict_name(verdict: Verdict) -> str:
    return {
        Verdict.VALID: _("valid"),
        Verdict.UNFINISHED: _("unfinished"),
        Verdict.CHEAT: _("cheat"),
        Verdict.INVALID: _("invalid"),
    }[verdict]


def summarise(report: Report) -> str:
    """The verdict's name, with whatever keeps it from being the whole truth."""
    name = verdict_name(report.verdict)
    reservation = describe_reservation(report) if report.verdict is Verdict.VALID else ""
    return _("{verdict}, but {reservation}", verdict=name, reservation=reservation) if reservation else name


def explain(report: Report, friends: Friends) -> list[str]:
    """The table, its people, the result and the verdict. The lines for the seats are indented."""
    if report.verdict is Verdict.INVALID or not (header := report.header):
        return [describe_verdict(report)]
    seats, options = identify(report, friends), option_rows(header.rules, header.options)
    return [
        *describe_game(header, report),
        "; ".join(f"{row.label}: {row.value}" for row in options) + ".",
        *describe_check_words(report),
        _("Keys and players:"),
        *(f"  {seat.key}  {seat.name}: {describe_seat(seat, seats)}" for seat in seats),
        *describe_outcome(header, report),
        *describe_proof(header, report),
    ]


def describe_game(header: Header, report: Report) -> list[str]:
    lines = [plural("{game}, {count} step.", "{game}, {count} steps.", report.steps, game=header.rules.title)]
    if date := started(header):
        lines.append(_("Started on {date}, by the host's clock.", date=f"{date:%Y-%m-%d %H:%M}"))
    return lines


def describe_check_words(report: Report) -> list[str]:
    return [_("Check words: {words}", words=report.check_words)] if report.check_words else []


def describe_outcome(header: Header, report: Report) -> list[str]:
    scores = ", ".join(f"{name} {score}" for name, score in zip(header.names, report.scores, strict=True))
    is_final = report.has_result
    lines = [_("Scores: {scores}.", scores=scores) if is_final else _("Scores so far: {scores}.", scores=scores)]
    lines += [*describe_result(report), *describe_help(report)]
    if report.awaited:
        lines.append(_("Next to speak: {names}.", names=listed(header.names[seat] for seat in report.awaited)))
    return lines


def describe_help(report: Report) -> list[str]:
    """For each person who had any, how many of their moves a bot made, and how many hints they took."""
    header, lines = report.header, []
    for seat, help in enumerate(report.help or ()):
        assert header
        name = header.names[seat]
        if help.bot_moves and header.players[seat].kind is not SeatKind.BOT:
            lines.append(
                plural(
                    "A bot made {made} of {name}'s {count} move.",
                    "A bot made {made} of {name}'s {count} moves.",
                    help.moves,
                    made=help.bot_moves,
                    name=name,
                )
            )
        if help.hints:
            lines.append(plural("{name} took {count} hint.", "{name} took {count} hints.", help.hints, name=name))
    return lines


def describe_proof(header: Header, report: Report) -> list[str]:
    """The verdict, and then what it leaves open."""
    lines = [describe_verdict(report), *caveats(report), *describe_shuffle(header, report)]
    if header.version == 1:
        lines.append(
            _(
                "Format 1 cannot rule out that a ballot was moved to an earlier step, or that evidence was cut out. "
                "If in doubt, verify another player's transcript together with it."
            )
        )
    return lines


def describe_shuffle(header: Header, report: Report) -> list[str]:
    if report.shuffled_by == 1:
        return [_("Only one computer shuffled, so it could have known or chosen every card.")]
    told = plural("{count} computer shuffled the deck.", "{count} computers shuffled the deck.", report.shuffled_by)
    return [told] if report.shuffled_by else []


def caveats(report: Report) -> list[str]:
    """Why the result is not simply that of a game played to its end."""
    names, lines = report.header.names if report.header else (), []
    trusted = set(report.on_the_word_of)
    if silent := [out for out in report.outs if out.reason is Reason.SILENT and trusted.issuperset(out.voters)]:
        lines.append(
            _(
                "The result rests on the word of {voters} that nothing came from {names}. No proof can show that.",
                voters=listed(names[seat] for seat in sorted({seat for out in silent for seat in out.voters})),
                names=listed(names[out.seat] for out in silent),
            )
        )
    if report.finished and not report.played_out:
        lines.append(_("The game was not played to its end. The winner is whoever was left."))
    for out in report.outs if report.finished else ():
        if out.awaited:
            waited = listed(names[seat] for seat in out.awaited)
            lines.append(_("{name} left while waiting for {names}.", name=names[out.seat], names=waited))
    if report.abandoned:
        lines.append(
            _(
                "The game was abandoned after the cheating, on the word of {names}. It has scores, but no winner.",
                names=listed(names[seat] for seat in report.on_the_word_of),
            )
        )
    return lines


def started(header: Header) -> datetime | None:
    """In local time. Format 1 has no date, and a host may claim one that no calendar has."""
    with suppress(OverflowError, OSError, ValueError):
        if header.started:
            return datetime.fromtimestamp(header.started, UTC).astimezone()
    return None
