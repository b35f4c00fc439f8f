"""The JSON objects that a live seat, `replay` and `verify` have in common."""

import re
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

from cli.text.sentences import describe
from engine.contract import Event, HandEvent, Rules, Seat
from engine.options import Options
from p2p.judge.header import Header
from p2p.judge.options import all_options
from p2p.judge.verify import Report

Fields = dict[str, object]


def start_line(header: Header, seat: Seat | None) -> Fields:
    return {
        "type": "start",
        "game": header.rules.name,
        "seat": seat,
        "players": header.names,
        "options": option_values(header.rules, header.options),
    }


def option_values(rules: Rules, options: Options) -> Fields:
    """A value that JSON has no form for appears as `--set` spells it."""
    values = ((option, options[option.name]) for option in all_options(rules))
    return {option.name: option.write(value) if is_dataclass(value) else value for option, value in values}


def event_line(header: Header, event: Event) -> Fields:
    facts = _facts(event)
    if isinstance(event, HandEvent) and not event.cards:
        del facts["cards"]
    name = re.sub(r"(?<=.)(?=[A-Z])", "-", type(event).__name__).lower()
    return {"type": "event", "event": name, **facts, "text": describe(header.rules.name, event, header.names)}


def public(event: Event) -> Event:
    return replace(event, cards=()) if isinstance(event, HandEvent) else event


def end_line(report: Report, transcript: Path) -> Fields:
    return {
        "type": "end",
        "scores": report.scores,
        "winners": report.winners,
        "transcript": str(transcript),
        "verdict": report.verdict,
        "out": outs(report),
    }


def outs(report: Report) -> list[Fields]:
    return [_facts(out) for out in report.outs]


def _facts(record: object) -> Fields:
    assert is_dataclass(record)
    return {field.name: _value(getattr(record, field.name)) for field in fields(record)}


def _value(value: object) -> object:
    """Whatever has a notation, such as a tile or a move, appears in it."""
    if isinstance(value, tuple):
        return [_value(each) for each in value]
    if is_dataclass(value):
        return str(value) if "__str__" in vars(type(value)) else _facts(value)
    return value
