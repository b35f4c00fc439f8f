"""`--json`: a seat for a program. docs/bots.md describes every line."""

import json
import time

from cli.console import write_json
from cli.jsonl.lines import Fields, end_line, event_line, option_values, public, start_line
from cli.lines.loop import LineFrontEnd
from cli.lines.orders import Order, read_order
from cli.text.language import say
from cli.text.sentences import describe_waiting
from engine.contract import MOVES_LISTED
from engine.text import Problem
from p2p.judge.events import Moment
from p2p.notices import Asked, CheckWords, Finished, Listening, LobbyChanged, Notice, Rewound, Said, Started, Waiting


class JsonFrontEnd(LineFrontEnd):
    answers_every_ask = True
    _troubled = False  # the latest `waiting` line named someone

    def show(self, notice: Notice) -> None:
        match notice:
            case Listening(addresses, code):
                every = [str(address) for address in addresses]
                write_json({"type": "listening", "address": every[0], "addresses": every, "code": code})
            case LobbyChanged():
                write_json(_lobby_line(notice))
            case Started(header, seat):
                write_json(start_line(header, seat) | {"transcript": str(notice.transcript)})
            case CheckWords(words):
                write_json({"type": "check", "words": words})
            case Moment(event) if self.started:
                write_json(event_line(self.started.header, public(event)))
            case Rewound(kept):
                write_json({"type": "rewound", "kept": kept})
            case Asked():
                write_json(_ask_line(notice))
            case Waiting() if self._troubled or notice.unreachable or notice.wishes:
                self._troubled = bool(notice.unreachable or notice.wishes)
                write_json(self._waiting_line(notice))
            case Said(seat, text):
                write_json({"type": "chat", "seat": seat, "text": text})
            case Finished(report, transcript):
                write_json(end_line(report, transcript))

    def remark(self, sentence: str) -> None:
        write_json({"type": "note", "text": sentence})

    def refuse(self, problem: Problem) -> None:
        write_json({"type": "error", "message": say(problem.text)})

    def read(self, line: str) -> Order | None:
        if not line.strip():
            return None
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict) or not isinstance(fields.get("move"), str):
            raise Problem("Answer with one JSON object on a line, such as {example}.", example='{"move": "pass"}')
        if type(fields.get("id")) not in (int, type(None)):
            raise Problem("An id is the number that came with the ask. Repeat it, or leave it out.")
        return read_order(fields["move"], fields.get("id"))

    def answer(self, order: Order) -> None:
        if order.verb:
            raise Problem("'{verb}' works only with --plain. Answer with one of the ask's moves.", verb=order.verb)
        assert self.asked and self.started
        if order.ask is not None and order.ask > self.asked.number:
            raise Problem("There has been no ask {id}. The open one is {open}.", id=order.ask, open=self.asked.number)
        if order.ask in (None, self.asked.number):
            self.move(self.asked, self.started.header.rules.parse(order.text))

    def tick(self) -> None:
        """A program keeps its own time."""

    def _waiting_line(self, waiting: Waiting) -> Fields:
        return {
            "type": "waiting",
            "task": waiting.task,
            "awaited": waiting.awaited,
            "unreachable": list(waiting.unreachable),
            "votes": [{"seat": seat, "voters": voters} for seat, voters in waiting.wishes.items()],
            "text": describe_waiting(waiting, self.names, time.monotonic()),
        }


def _lobby_line(seating: LobbyChanged) -> Fields:
    return {
        "type": "lobby",
        "game": seating.rules.name,
        "players": seating.names,
        "run_by": seating.run_by,
        "wanted": seating.wanted,
        "options": option_values(seating.rules, seating.options),
        "wrong_guesses": seating.wrong_guesses,
    }


def _ask_line(asked: Asked) -> Fields:
    view = asked.view
    line: Fields = {"type": "ask", "id": asked.number, "view": view.state.facts(view.hand)}
    moves = view.moves(MOVES_LISTED + 1)
    if len(moves) > MOVES_LISTED:
        moves, line["more"] = view.moves(), True
    return line | {"moves": [str(move) for move in moves]}
