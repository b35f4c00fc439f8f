"""The lobby in plain text, told as what has changed."""

from cli.text.language import _, listed, plural
from cli.text.sentences import describe_options, seat_names
from p2p.notices import LobbyChanged


def lobby_lines(before: LobbyChanged | None, now: LobbyChanged) -> list[str]:
    lines = []
    if not before:
        lines.append(_("A table of {game}, hosted by {name}:", game=now.rules.title, name=now.names[0]))
    known = describe_options(before.rules, before.options) if before else []
    lines += ("  " + line for line in describe_options(now.rules, now.options) if line not in known)
    if now.wrong_guesses > (before.wrong_guesses if before else 0):
        lines.append(
            plural(
                "Someone has tried a wrong code, {count} time so far.",
                "Someone has tried a wrong code, {count} times so far.",
                now.wrong_guesses,
            )
        )
    if not before or before.names != now.names:
        lines.append(f"{_('Seated: {names}.', names=listed(seat_names(now.names, now.run_by)))} {_outlook(now)}")
    return lines


def _outlook(seating: LobbyChanged) -> str:
    if seating.wanted:
        missing = seating.wanted - len(seating.names)
        waiting = plural("Waiting for {count} more player.", "Waiting for {count} more players.", missing)
        return waiting if missing else ""
    if seating.seat:
        return _("Waiting for {name} to start the game.", name=seating.names[0])
    return _("Type 'start' when everyone is here, 'bot' to add one, or 'help'.")
