"""What a line asks for: a move in the game, or one of the words that every table understands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from cli.arguments import find_name
from cli.model import actions
from cli.model.snapshot import Snapshot
from cli.table_options import read_pairs
from cli.text.language import current_language
from cli.text.options import short_game
from engine.contract import LEVELS
from engine.games import GAMES, NAMES
from engine.text import Problem
from engine.typed import fold, meaning
from p2p.wire.names import find_player


class Verb(StrEnum):
    """The first word of a line that is not a move."""

    HINT = "hint"
    MOVES = "moves"
    TABLE = "table"
    SAY = "say"
    HELP = "help"
    RULES = "rules"
    WHO = "who"
    DROP = "drop"
    KEEP = "keep"
    AWAY = "away"
    BACK = "back"
    NUDGE = "nudge"
    READY = "ready"
    WATCH = "watch"
    SIT = "sit"
    FORFEIT = "forfeit"
    LEAVE = "leave"
    QUIT = "quit"
    START = "start"
    BOT = "bot"
    REMOVE = "remove"
    FIRST = "first"
    GAME = "game"
    SET = "set"
    WATCHERS = "watchers"
    SHELVE = "shelve"
    CLOSE = "close"
    PHONES = "phones"


# These never queue behind a move, since its ask may never come.
URGENT = (Verb.LEAVE, Verb.FORFEIT, Verb.DROP, Verb.KEEP, Verb.AWAY, Verb.BACK, Verb.NUDGE, Verb.SHELVE, Verb.PHONES)
BETWEEN_GAMES = (Verb.START, Verb.BOT, Verb.FIRST, Verb.GAME, Verb.SET, Verb.CLOSE)
WITH_NAME = (Verb.DROP, Verb.KEEP, Verb.REMOVE, Verb.FIRST, Verb.NUDGE)

# None of these is a move in any game, and none may be shortened, so that a slip of the finger cannot leave the table.
_POLISH = {
    Verb.HINT: "podpowiedź",
    Verb.MOVES: "ruchy",
    Verb.TABLE: "stół plansza",
    Verb.SAY: "powiedz",
    Verb.HELP: "pomoc",
    Verb.RULES: "zasady",
    Verb.WHO: "kto",
    Verb.DROP: "wyklucz",
    Verb.KEEP: "zostaw",
    Verb.AWAY: "przerwa",
    Verb.BACK: "wracam",
    Verb.NUDGE: "szturchnij",
    Verb.READY: "gotowe gotowy gotowa",
    Verb.WATCH: "oglądam",
    Verb.SIT: "siadam",
    Verb.FORFEIT: "rezygnuję",
    Verb.LEAVE: "odejdź",
    Verb.QUIT: "wyjdź",
    Verb.REMOVE: "usuń",
    Verb.FIRST: "zaczyna",
    Verb.GAME: "gra",
    Verb.SET: "ustaw",
    Verb.WATCHERS: "widzowie",
    Verb.SHELVE: "wstrzymaj",
    Verb.CLOSE: "zamknij",
    Verb.PHONES: "telefony",
}
_ALSO = {Verb.TABLE: "board hand rack", Verb.HELP: "?", Verb.QUIT: "exit"}
_SPELLINGS = {
    fold(word): verb
    for verb in Verb
    for word in (verb.value, *f"{_ALSO.get(verb, '')} {_POLISH.get(verb, '')}".split())
}
_BARE: dict[Verb | None, actions.ViewerAction] = {
    Verb.BACK: actions.ComeBack(),
    Verb.WATCH: actions.SitOut(True),
    Verb.SIT: actions.SitOut(False),
    Verb.FORFEIT: actions.GiveUpSeat(),
    Verb.LEAVE: actions.Leave(),
    Verb.QUIT: actions.Stop(),
    Verb.START: actions.Start(),
    Verb.SHELVE: actions.Shelve(),
    Verb.CLOSE: actions.CloseRoom(),
}
_YES_OR_NO = dict.fromkeys(("", "yes", "on", "tak"), True) | dict.fromkeys(("no", "off", "nie"), False)


@dataclass(frozen=True)
class Order:
    verb: Verb | None  # None for a move
    text: str  # the move, or what follows the verb
    ask: int | None = None  # the number of the ask that a program means
    begun: float | None = None  # when a person began to type it


def spelling(verb: Verb) -> str:
    """In the reader's language."""
    return _POLISH.get(verb, verb).split()[0] if current_language() == "pl" else verb


def read_order(line: str, ask: int | None = None, begun: float | None = None) -> Order:
    word, *rest = line.split(maxsplit=1) or [""]
    if verb := _SPELLINGS.get(_bare(word)):
        return Order(verb, "".join(rest).strip(), ask, begun)
    return Order(None, line, ask, begun)


def action_of(order: Order, snapshot: Snapshot) -> actions.ViewerAction | None:
    """None for a move, and for a verb that only shows something. Raises `Problem`."""
    text, lobby = order.text, snapshot.lobby
    everyone = lobby.everyone if lobby else snapshot.names
    match order.verb:
        case Verb.SAY:
            return actions.Chat(text)
        case Verb.DROP | Verb.KEEP:
            return actions.Drop(_find(snapshot.names, text), wanted=order.verb is Verb.DROP)
        case Verb.NUDGE:
            slow = snapshot.slow_players()
            return actions.Nudge(slow[0] if len(slow) == 1 and not text else everyone[_find(everyone, text)])
        case Verb.REMOVE:
            place = _find(everyone, text)
            return actions.Remove(place if lobby and place < len(lobby.names) else everyone[place])
        case Verb.FIRST:
            found = find_player(everyone, text)
            return actions.SetFirst((text or None) if found is None else everyone[found])
        case Verb.BOT | Verb.AWAY:
            level = meaning(_bare(text) or "normal", {level: level for level in LEVELS}) or text
            return actions.AddBot(level) if order.verb is Verb.BOT else actions.StepAway(level)
        case Verb.READY | Verb.WATCHERS:
            if (wanted := _YES_OR_NO.get(_bare(text))) is None:
                raise Problem("Put yes or no after '{verb}'.", verb=order.verb)
            return actions.SetReady(wanted) if order.verb is Verb.READY else actions.AllowWatching(wanted)
        case Verb.GAME:
            name, short = re.subn(r"\s+(short|krotka)$", "", _bare(text))
            if not (game := find_name(name, NAMES)):
                raise Problem("Name one of the games: {names}.", names=", ".join(NAMES))
            return actions.SetGame(GAMES[game], read_pairs(GAMES[game], (), short_game(GAMES[game]) if short else None))
        case Verb.SET:
            return actions.set_options(
                snapshot, re.split(r"\s+(?=[A-Za-z_-]+=)", re.sub(r"\s*=\s*(?![A-Za-z_-]+=)", "=", text))
            )
    return _BARE.get(order.verb)


def _bare(typed: str) -> str:
    return fold(typed).strip("\"'`“”„.!")


def _find(names: Sequence[str], typed: str) -> int:
    if (place := find_player(names, typed)) is None:
        raise Problem("Name one of the players: {names}.", names=", ".join(names))
    return place
