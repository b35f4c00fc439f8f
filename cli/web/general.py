"""The general table, as data for static/general.js."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypedDict

import msgspec

from cli.model.table import Table
from cli.pages.general_table import make_offer
from cli.web.scene import WebGame, WebScene
from engine.contract import Card, Move, Seat, places_of
from engine.text import Problem

_MOST_PICKS = 64


class GeneralCard(TypedDict):
    card: Card
    name: str
    seat: Seat | None  # who played it


class GeneralZone(TypedDict):
    label: str
    cards: list[GeneralCard]
    face_down: int | None
    lines: Sequence[str]


class GeneralMove(TypedDict):
    value: str
    label: str


class GeneralData(TypedDict):
    zones: list[GeneralZone]
    seats: Sequence[str]
    note: str
    prompt: str
    hand: list[GeneralCard]
    usable: list[int]  # places in the hand
    asked: list[int]  # the picks that the browser last sent
    picked: Sequence[int]  # those of them that stand
    moves: list[GeneralMove]
    hint: str
    hinted: list[int]


def draw(scene: WebScene) -> GeneralData:
    table, asked = scene.table, _read_picks(scene.draft)
    offer = make_offer(table, asked)
    layout = offer.layout

    def cards(shown: Sequence[Card], seats: Sequence[Seat] = ()) -> list[GeneralCard]:
        return [
            {"card": card, "name": table.text.card_name(card), "seat": seats[place] if seats else None}
            for place, card in enumerate(shown)
        ]

    return {
        "zones": [
            {
                "label": zone.label,
                "cards": cards(zone.cards, zone.seats),
                "face_down": zone.face_down,
                "lines": zone.lines,
            }
            for zone in layout.zones
        ],
        "seats": layout.seats,
        "note": layout.note,
        "prompt": offer.prompt,
        "hand": cards(layout.hand),
        "usable": sorted(offer.usable),
        "asked": asked,
        "picked": offer.picked,
        "moves": [{"value": str(move), "label": label} for move, label in offer.moves],
        "hint": str(scene.hint or ""),
        "hinted": places_of(scene.hint.cards, layout.hand) if scene.hint else [],
    }


def read_move(table: Table, value: object) -> Move:
    if not isinstance(value, str):
        raise Problem("That is not a move.")
    return table.rules.parse(value)


def _read_picks(draft: object) -> list[int]:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(draft, list[int])[-_MOST_PICKS:]
    return []


WEB = WebGame(draw, GeneralData, read_move)
