"""What `help`, `moves` and `hint` say at the plain prompt."""

from collections.abc import Iterable, Sequence
from random import Random

from cli.text.game_text import game_text
from cli.text.language import _, plural
from cli.text.rulebook import in_columns
from engine.contract import Event, Move, Rules, State, View

_SHOWN_OF_A_KIND = 10


def help_lines(rules: Rules | None, *, hosting: bool) -> list[str]:
    lobby = {
        "start": _("begin the game"),
        "bot [easy|normal|hard]": _("seat a bot"),
        "remove NAME": _("send a player or a bot away"),
        "first NAME": _("name who starts"),
    }
    always = {
        "hint": _("ask the hard bot what it would do"),
        "moves [all]": _("list your legal moves"),
        "table": _("show the table again"),
        "say TEXT": _("chat with the other players"),
        "rules": _("read the rules"),
        "drop NAME": _("vote to go on without a silent player"),
        "keep NAME": _("take that vote back"),
        "quit": _("stop for now, and resume later"),
        "leave": _("give up your seat for good"),
    }
    first = lobby if hosting else game_text(rules.name).notation() if rules else {}
    return ["  " + line for line in in_columns({**first, **always})]


def moves_lines(moves: Iterable[Move], *, every: bool) -> list[str]:
    """Unless `every`, only the first few of each kind. Where moves score, those are the best."""
    kinds: dict[str, list[str]] = {}
    for move in map(str, moves):
        kinds.setdefault(move.split()[0], []).append(move)
    lines = []
    for kind in kinds.values():
        shown = kind if every else kind[:_SHOWN_OF_A_KIND]
        lines += shown
        if hidden := len(kind) - len(shown):
            lines.append(plural("... and {count} more: 'moves all'", "... and {count} more: 'moves all'", hidden))
    return ["  " + line for line in lines]


def hint_line(rules: Rules, view: View[State], events: Sequence[Event]) -> str:
    bot = rules.bots["hard"](view.seat, Random(len(events)))  # seeded, so that asking again gives the same answer
    for event in events:
        bot.see(event)
    advice = bot.choose(view)
    return _("Hint: {move}. {reason}", move=advice.move, reason=advice.reason)
