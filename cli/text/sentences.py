"""What happens at any table, in words. Each game's own sentences are in its folder."""

from collections.abc import Sequence
from pathlib import Path

from cli.text.game_text import Names, game_text
from cli.text.language import _, listed, plural, say
from engine.contract import Event, Rules, Seat
from engine.options import Option, Options, write_options
from p2p.judge.blame import DEEDS
from p2p.judge.events import Moment, Reason, Rebuilt, WentOut
from p2p.judge.header import Header
from p2p.judge.options import all_options
from p2p.judge.rounds import Task
from p2p.judge.verify import Report, Verdict
from p2p.net.addresses import is_loopback
from p2p.notices import Listening, Waiting
from p2p.wire.names import clean


def describe(game: str, event: Event, names: Names) -> str:
    """Hidden cards are named only if the event carries them."""
    match event:
        case WentOut():
            return _went_out(event, names)
        case Rebuilt(cards):
            return game_text(game).describe_rebuilt(cards)
    return game_text(game).describe(event, names)


def describe_waiting(waiting: Waiting, names: Names, now: float) -> str:
    sentences = [_awaited(waiting.task, listed(names[seat] for seat in waiting.awaited))] if waiting.awaited else []
    for seat, since in waiting.unreachable.items():
        sentences.append(_("No contact with {name} for {time}.", name=names[seat], time=duration(now - since)))
    for seat, voters in waiting.wishes.items():
        if voters:
            sentences.append(
                plural(
                    "{voters} wants to go on without {name}.",
                    "{voters} want to go on without {name}.",
                    len(voters),
                    voters=listed(names[voter] for voter in voters),
                    name=names[seat],
                )
            )
    return " ".join(sentences)


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(int(seconds), 0), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def shown_options(rules: Rules) -> tuple[Option, ...]:
    return tuple(option for option in all_options(rules) if option.name not in game_text(rules.name).idle_options)


def describe_options(rules: Rules, options: Options) -> list[str]:
    """A line for each option, with its name and value as `--set` takes them."""
    known = shown_options(rules)
    values = write_options(known, options) | dict(game_text(rules.name).show_options(options))
    return [f"{option.name}: {clean(values[option.name]) or '-'} ({say(option.help)})" for option in known]


def describe_report(report: Report, transcript: Path) -> list[str]:
    """How a game ended, for one of its players."""
    return [*describe_result(report), _("Transcript: {path}", path=clean(str(transcript))), describe_verdict(report)]


def describe_result(report: Report) -> list[str]:
    """Who won, who went out and who cheated."""
    names = report.header.names if report.header else ()
    lines = []
    if winners := [names[seat] for seat in report.winners]:
        lines.append(plural("{names} wins!", "{names} share the win!", len(winners), names=listed(winners)))
    lines += (_went_out(out, names) for out in report.outs if out.reason is not Reason.CONVICTED)
    lines += (
        _("At step {step}, {name} cheated: {deed}.", step=each.step, name=names[each.seat], deed=DEEDS[each.offence])
        for each in report.convictions
    )
    return lines


def describe_verdict(report: Report) -> str:
    match report.verdict:
        case Verdict.VALID:
            return _("Verified: every signature, proof and rule holds.")
        case Verdict.UNFINISHED:
            return _("Verified as far as it goes, which is not to the end of the game.")
        case Verdict.CHEAT:
            return _("Verified: the transcript proves the cheating.")
    return say(report.flaw) if report.flaw else ""


def explain_scores(game: str, names: Names, moments: Sequence[Moment]) -> list[str]:
    """A line for each seat, in seat order."""
    if not moments:
        return []
    state, explain = moments[-1].state, game_text(game).explain_score
    return [
        f"{name}: {state.scores[seat]} = {explain(state, seat)}" + ("" if seat in state.playing else " " + _("(out)"))
        for seat, name in enumerate(names)
    ]


def describe_table(header: Header) -> str:
    return f"{header.rules.title}: {listed(seat_names(header.names, header.run_by))}."


def seat_names(names: Names, run_by: Sequence[Seat]) -> list[str]:
    """A bot's cards are known to the computer that runs it, so everyone is told whose it is."""
    return [
        name if owner == seat else _("{name} ({owner}'s bot)", name=name, owner=names[owner])
        for seat, (name, owner) in enumerate(zip(names, run_by, strict=True))
    ]


def describe_ending(report: Report, transcript: Path, moments: Sequence[Moment]) -> list[str]:
    """The last page of a game in plain text."""
    lines = []
    if report.header and moments:
        game = report.header.rules.name
        lines += game_text(game).show_board(moments[-1].state)
        lines.append(_("Scores:") if report.finished else _("Scores so far:"))
        lines += ("  " + line for line in explain_scores(game, report.header.names, moments))
    return [*lines, *describe_report(report, transcript)]


def invitation(listening: Listening) -> list[str]:
    """The line that others type, and then any other addresses."""
    first, *rest = listening.addresses
    lines = [f"nodealer join {first}" + (f" --code {listening.code}" if listening.code else "")]
    if others := [str(address) for address in rest if not is_loopback(address.host)]:
        lines.append(_("If that address fails, try: {addresses}", addresses=", ".join(others)))
    return lines


def _awaited(task: Task, names: str) -> str:
    return {
        Task.KEY: _("Waiting for {names} to set up keys.", names=names),
        Task.SHUFFLE: _("Waiting for {names} to shuffle.", names=names),
        Task.DEAL: _("Waiting for {names} to help deal.", names=names),
        Task.MOVE: _("Waiting for {names} to move.", names=names),
        Task.SHOW: _("Waiting for {names} to show.", names=names),
        Task.PUT_BACK: _("Waiting for {names} to lock what was put back.", names=names),
        Task.REBUILD: _("Waiting for {names} to help rebuild the pile.", names=names),
        Task.SIGN: _("Waiting for {names} to sign the result.", names=names),
        Task.VOTE: _("Waiting for {names} to vote.", names=names),
        Task.CONFIRM: _("Waiting for {names} to confirm the last step.", names=names),
    }[task]


def _went_out(out: WentOut, names: Names) -> str:
    name = names[out.seat]
    if out.reason is Reason.LEFT:
        return _("{name} leaves the game.", name=name)
    if out.offence:
        return _("{name} is out for cheating: {deed}.", name=name, deed=DEEDS[out.offence])
    voters = listed(names[seat] for seat in out.voters)
    return _("{name} does not answer, and is voted out by {voters}.", name=name, voters=voters)
