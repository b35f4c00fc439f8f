"""Who sits where, while a host gathers its players. It has no socket."""

import time
from dataclasses import dataclass

from engine.contract import Seat, Setup
from engine.text import Problem
from p2p.config import TableConfig
from p2p.judge.header import Header, Player, SeatKind, write_header, write_settings
from p2p.judge.keys import Entry
from p2p.net.addresses import Address
from p2p.net.handshake import RosterMessage
from p2p.notices import LobbyChanged
from p2p.wire.names import clean, find_player, free_name

BOT_NAMES = ("Basil", "Clove", "Dill", "Fennel", "Ginger", "Sage", "Sorrel")


@dataclass(frozen=True, eq=False)
class Place:
    name: str
    entry: Entry
    addresses: tuple[Address, ...]
    voucher: bytes
    level: str | None = None  # of a host's bot


class Roster:
    def __init__(self, plan: TableConfig) -> None:
        self._plan = plan
        self._options = dict(plan.options)
        self.places: list[Place] = []
        limit = plan.rules.players
        if plan.players is not None and plan.players not in limit:
            raise self._wrong_size()
        self._room = plan.players or limit[-1]
        if plan.bots >= self._room:
            raise Problem(
                "That is too many bots for a table of {seats}, with you at it. Ask for fewer.", seats=self._room
            )
        self._check_options(plan.players or limit[0])

    @property
    def is_full(self) -> bool:
        return len(self.places) >= self._room

    def seat(
        self, name: str, entry: Entry, addresses: tuple[Address, ...], voucher: bytes, level: str | None = None
    ) -> Place:
        self.places.append(Place(free_name(name, self._names()), entry, addresses, voucher, level))
        return self.places[-1]

    def bot_name(self) -> str:
        return next((name for name in BOT_NAMES if name not in self._names()), BOT_NAMES[0])

    def knows(self, entry: Entry) -> bool:
        keys = [key for place in self.places for key in (place.entry.signing_key, place.entry.link_key)]
        return entry.signing_key in keys or entry.link_key in keys

    def set_first(self, typed: str | None) -> None:
        self._options["first"] = typed and self._name_of(typed)

    def notice(self, wrong_guesses: int) -> LobbyChanged:
        plan = self._plan
        return LobbyChanged(
            plan.rules, dict(self._options), self._names(), self._run_by(), 0, plan.players, wrong_guesses
        )

    def roster(self, seat: Seat) -> RosterMessage:
        rules, wanted = self._plan.rules, self._plan.players or 0
        settings = write_settings(rules, self._options)
        return RosterMessage(rules.name, rules.version, settings, self._names(), self._run_by(), seat, wanted)

    def header(self) -> Header:
        """Raises `Problem` if the game cannot start like this."""
        rules = self._plan.rules
        if len(self.places) not in rules.players:
            raise self._wrong_size()
        self.set_first(self._options["first"])
        people = [place for place in self.places if not place.level]
        players = [
            Player(place.name, SeatKind.BOT, 0, place.entry, place.voucher)
            if place.level
            else Player(place.name, SeatKind.PERSON, people.index(place), place.entry, place.voucher)
            for place in self.places
        ]
        computers = [place.entry.identity for place in people]
        return Header(write_header(rules, self._options, players, computers, int(time.time())), {rules.name: rules})

    def _names(self) -> tuple[str, ...]:
        return tuple(place.name for place in self.places)

    def _run_by(self) -> tuple[Seat, ...]:
        return tuple(0 if place.level else seat for seat, place in enumerate(self.places))

    def _name_of(self, typed: str) -> str:
        if (seat := find_player(self._names(), typed)) is None:
            raise Problem(
                "'{name}' cannot start, as nobody here has that name. Choose from: {names}.",
                name=clean(typed[:40]),
                names=", ".join(self._names()),
            )
        return self.places[seat].name

    def _check_options(self, players: int) -> None:
        self._plan.rules.start(Setup(players, self._options, None, coin=0))

    def _wrong_size(self) -> Problem:
        rules = self._plan.rules
        return Problem(
            "{game} is for {low} to {high} players, bots included.",
            game=rules.title,
            low=rules.players[0],
            high=rules.players[-1],
        )
