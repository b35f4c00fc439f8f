"""What a line asks for: a move in the game, or one of the words that every table understands."""

from dataclasses import dataclass
from enum import StrEnum

from engine.typed import fold


class Verb(StrEnum):
    HINT = "hint"
    MOVES = "moves"
    TABLE = "table"
    SAY = "say"
    HELP = "help"
    RULES = "rules"
    DROP = "drop"
    KEEP = "keep"
    LEAVE = "leave"
    QUIT = "quit"
    START = "start"
    BOT = "bot"
    REMOVE = "remove"
    FIRST = "first"


URGENT = (Verb.LEAVE, Verb.DROP, Verb.KEEP)  # they never queue behind a move, since its ask may never come
IN_LOBBY = (Verb.START, Verb.BOT, Verb.REMOVE, Verb.FIRST)

# None of these is a move in any game, and none may be shortened, so that a slip of the finger cannot leave the table.
_ALSO = {
    Verb.HINT: "podpowiedz",
    Verb.MOVES: "ruchy",
    Verb.TABLE: "board hand rack stol plansza",
    Verb.SAY: "powiedz",
    Verb.HELP: "? pomoc",
    Verb.RULES: "zasady",
    Verb.DROP: "wyklucz",
    Verb.KEEP: "zostaw",
    Verb.LEAVE: "odejdz",
    Verb.QUIT: "exit wyjdz",
    Verb.REMOVE: "usun",
    Verb.FIRST: "zaczyna",
}
_SPELLINGS = {word: verb for verb in Verb for word in (verb.value, *_ALSO.get(verb, "").split())}


@dataclass(frozen=True)
class Order:
    verb: Verb | None  # None for a move
    text: str  # the move, or what follows the verb
    ask: int | None = None  # the number of the ask that was open when it was meant


def read_order(line: str, ask: int | None = None) -> Order:
    word, *rest = line.split(maxsplit=1) or [""]
    if verb := _SPELLINGS.get(fold(word).strip("\"'`“”„.!")):
        return Order(verb, "".join(rest).strip(), ask)
    return Order(None, line, ask)
