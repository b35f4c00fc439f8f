"""A table as it is fixed at the start: the game, its options, the seats and their computers. Its hash is its id."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from crypto.hashing import digest
from crypto.signing import SigningKey, is_signed, is_usable_key
from engine.contract import Game, Rules, Seat, Setup
from engine.options import Options, read_options, write_options
from engine.text import BadOption, Problem
from p2p.judge.keys import Entry
from p2p.judge.options import all_options
from p2p.wire import limits
from p2p.wire.encoding import Bytes32, Bytes64, Malformed, pack, unpack
from p2p.wire.names import clean

PRODUCT = "nodealer"
VERSION = 2  # of the protocol, and so of the transcript
Games = Mapping[str, Rules]
_NOT_IN_A_NAME = re.compile(r"^ | $|[^\S ]|[\x00-\x1f\x7f-\x9f\u061c\u200b-\u200f\u202a-\u202e\u2066-\u2069]")


class SeatKind(StrEnum):
    PERSON = "person"  # the one who runs the computer's node, or their program
    BOT = "bot"
    PHONE = "phone"  # a guest to whom the computer lends a seat


@dataclass(frozen=True)
class Setting:
    name: str
    value: str


@dataclass(frozen=True)
class Player:
    name: str
    kind: SeatKind
    computer: int  # a place in the header's list; that computer holds the seat's keys, and so knows its cards
    entry: Entry
    voucher: Bytes64  # the computer's signature, from `vouch`


@dataclass(frozen=True)
class RoomReference:
    """Where a table stands in an evening. `previous` is the id of the room's table before it, or empty."""

    id: bytes = b""
    number: int = 0
    previous: bytes = b""


@dataclass(frozen=True)
class Addition:
    """A field that a later release may add. It is part of the table's id, but no verifier needs to understand it."""

    name: str
    value: bytes


@dataclass(frozen=True)
class HeaderFields:
    product: str
    version: int
    game: str
    rules_version: int
    settings: tuple[Setting, ...]
    players: tuple[Player, ...]
    computers: tuple[Bytes32, ...]  # the identity key of each running node, with or without a seat
    started: int  # seconds since 1970, as the host claims
    room: RoomReference
    additions: tuple[Addition, ...]


@dataclass(frozen=True)
class PlayerV1:
    name: str
    run_by: int
    entry: Entry


@dataclass(frozen=True)
class HeaderFieldsV1:
    product: str
    version: int
    game: str
    rules_version: int
    settings: tuple[Setting, ...]
    players: tuple[PlayerV1, ...]


NO_ROOM = RoomReference()


def vouch(computer_seed: bytes, kind: SeatKind, entry: Entry) -> bytes:
    """A computer signs that it runs this seat, so that nobody else can list a seat as belonging to that computer."""
    return SigningKey(computer_seed).sign("voucher", pack([kind, entry]))


def is_vouched(computer: bytes, kind: SeatKind, entry: Entry, voucher: bytes) -> bool:
    owned = kind is not SeatKind.PERSON or entry.identity == computer
    return owned and is_usable_key(computer) and is_signed(computer, "voucher", pack([kind, entry]), voucher)


def write_header(
    rules: Rules,
    options: Options,
    players: Sequence[Player],
    computers: Sequence[bytes],
    started: int,
    room: RoomReference = NO_ROOM,
    additions: Sequence[Addition] = (),
) -> bytes:
    game = rules.name, rules.version, write_settings(rules, options)
    return pack(HeaderFields(PRODUCT, VERSION, *game, tuple(players), tuple(computers), started, room, (*additions,)))


def write_settings(rules: Rules, options: Options) -> tuple[Setting, ...]:
    return tuple(Setting(*pair) for pair in sorted(write_options(all_options(rules), options).items()))


def read_settings(rules: Rules, settings: tuple[Setting, ...]) -> Options:
    options = read_options(all_options(rules), {setting.name: setting.value for setting in settings})
    if write_settings(rules, options) != settings:
        raise BadOption("The table's options are not written as nodealer writes them.")
    return options


def find_rules(games: Games, name: str, version: int) -> Rules:
    if name not in games or games[name].version != version:
        raise Problem("This nodealer does not know those rules of '{game}'. Upgrade it.", game=clean(name[:40]))
    return games[name]


class Header:
    """A header of either format that has been read and checked. Raises `Problem` if it is not sound."""

    def __init__(self, raw: bytes, games: Games) -> None:
        fields, self.run_by = _read_fields(raw)  # for each seat, the seat of its computer's owner, or else itself
        self.raw, self.id, self.version = raw, digest("table", raw), fields.version
        self.players, self.computers = fields.players, fields.computers
        self.started, self.room, self.additions = fields.started, fields.room, fields.additions
        self.bots = frozenset(seat for seat, player in enumerate(self.players) if player.kind is SeatKind.BOT)
        self.names = tuple(clean(player.name) for player in self.players)
        self.rules = find_rules(games, fields.game, fields.rules_version)
        self.options = read_settings(self.rules, fields.settings)
        if not self._has_sound_players() or (self.version > 1 and not self._has_sound_computers()):
            raise Problem("The list of players is damaged or forged.")
        self.new_game(coin=0)

    def seats_on(self, computer: int) -> tuple[Seat, ...]:
        return tuple(seat for seat, player in enumerate(self.players) if player.computer == computer)

    def new_game(self, coin: int) -> Game:
        names, first = [player.name for player in self.players], self.options["first"]
        if first is not None and first not in names:
            raise BadOption("{name} is to start, but is not at the table.", name=clean(first))
        return self.rules.start(Setup(len(names), self.options, names.index(first) if first else None, coin))

    def _has_sound_players(self) -> bool:
        players, count = self.players, len(self.players)
        return (
            count in self.rules.players
            and len({player.name for player in players}) == count
            and len({player.entry.signing_key for player in players}) == count
            and len({player.entry.link_key for player in players}) == count
            and all(0 < len(player.name) <= limits.NAME_LENGTH for player in players)
            and all(player.entry.is_genuine() for player in players)
        )

    def _has_sound_computers(self) -> bool:
        owners = [player.computer for player in self.players if player.kind is SeatKind.PERSON]
        return len(set(owners)) == len(owners) and all(
            not _NOT_IN_A_NAME.search(player.name)
            and player.computer < len(self.computers)
            and is_vouched(self.computers[player.computer], player.kind, player.entry, player.voucher)
            for player in self.players
        )


def _read_fields(raw: bytes) -> tuple[HeaderFields, tuple[Seat, ...]]:
    opening = pack(PRODUCT)
    try:
        if raw[1:].startswith(opening + pack(1)):
            return _from_version_1(unpack(HeaderFieldsV1, raw))
        if raw[1:].startswith(opening + pack(VERSION)):
            fields = unpack(HeaderFields, raw)
            if {len(fields.room.id), len(fields.room.previous)} <= {0, 32}:
                seated = list(enumerate(fields.players))
                owners = {player.computer: seat for seat, player in seated if player.kind is SeatKind.PERSON}
                return fields, tuple(owners.get(player.computer, seat) for seat, player in seated)
        elif raw[1:].startswith(opening):
            raise Problem("It comes from a newer version of nodealer. Upgrade to read it.")
    except Malformed:
        pass
    raise Problem("The header is damaged.")


def _from_version_1(old: HeaderFieldsV1) -> tuple[HeaderFields, tuple[Seat, ...]]:
    """Version 1 says only which seat runs each bot."""
    run_by = tuple(player.run_by for player in old.players)
    owners = sorted(set(run_by))
    if any(owner >= len(run_by) for owner in owners):
        raise Problem("The list of players is damaged or forged.")
    players = tuple(
        Player(each.name, SeatKind.PERSON if owner == seat else SeatKind.BOT, owners.index(owner), each.entry, b"")
        for seat, (each, owner) in enumerate(zip(old.players, run_by, strict=True))
    )
    computers = tuple(old.players[owner].entry.identity for owner in owners)
    game = old.game, old.rules_version, old.settings
    return HeaderFields(old.product, old.version, *game, players, computers, 0, NO_ROOM, ()), run_by
