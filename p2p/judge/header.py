"""A table as it is fixed at the start: the game, its options and the seats. Its hash is the table's id."""

from collections.abc import Mapping
from dataclasses import dataclass

from crypto.hashing import digest
from engine.contract import Game, Rules, Setup
from engine.options import Options, read_options, write_options
from engine.text import BadOption, Problem
from p2p.judge.keys import Entry
from p2p.judge.options import all_options
from p2p.wire import limits
from p2p.wire.encoding import Malformed, pack, unpack
from p2p.wire.names import clean

PRODUCT = "nodealer"
VERSION = 1  # of the protocol, and so of the transcript
Games = Mapping[str, Rules]


@dataclass(frozen=True)
class Setting:
    name: str
    value: str


@dataclass(frozen=True)
class Player:
    name: str
    run_by: int  # its own seat, or for a bot the seat whose computer runs it and knows its cards
    entry: Entry


@dataclass(frozen=True)
class HeaderFields:
    product: str
    version: int
    game: str
    rules_version: int
    settings: tuple[Setting, ...]
    players: tuple[Player, ...]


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
    """A header that has been read and checked. Raises `Problem` if it is not sound."""

    def __init__(self, raw: bytes, games: Games) -> None:
        try:
            header = unpack(HeaderFields, raw)
        except Malformed:
            header = None
        start = pack(PRODUCT)
        if raw[1:].startswith(start) and not raw[1:].startswith(start + pack(VERSION)):
            raise Problem("It comes from a newer version of nodealer. Upgrade to read it.")
        if header is None or header.product != PRODUCT:
            raise Problem("The header is damaged.")
        self.raw, self.id = raw, digest("table", raw)
        self.players = header.players
        self.names = tuple(clean(player.name) for player in self.players)
        self.rules = find_rules(games, header.game, header.rules_version)
        self.options = read_settings(self.rules, header.settings)
        self._check_players()
        self.new_game(coin=0)

    def new_game(self, coin: int) -> Game:
        names, first = [player.name for player in self.players], self.options["first"]
        if first is not None and first not in names:
            raise BadOption("{name} is to start, but is not at the table.", name=clean(first))
        return self.rules.start(Setup(len(names), self.options, names.index(first) if first else None, coin))

    def _check_players(self) -> None:
        players, count = self.players, len(self.players)
        sound = (
            count in self.rules.players
            and len({player.name for player in players}) == count
            and len({player.entry.signing_key for player in players}) == count
            and len({player.entry.link_key for player in players}) == count
            and all(0 < len(player.name) <= limits.NAME_LENGTH and player.run_by < count for player in players)
            and all(player.entry.is_genuine() for player in players)
        )
        if not sound:
            raise Problem("The list of players is damaged or forged.")
