"""Opening a room, to play against bots or to host."""

from dataclasses import replace
from functools import partial

from cli.text.language import _
from cli.text.levels import level_names
from cli.web.blocks import Block, Sheet, button, picker
from cli.web.own.owner import Owner
from cli.web.screens.game_form import GameChoice
from cli.web.tab import Screen, Tab
from engine.contract import LEVELS
from engine.games import GAMES, NAMES
from engine.text import Problem
from p2p.config import NodeConfig, TableConfig
from p2p.errors import PortInUse
from p2p.net.addresses import LOOPBACK
from p2p.start import host
from p2p.wire.wordlist import new_code


class NewTableScreen(Screen):
    """The form that opens a room: the game, its options and the bots."""

    def __init__(self, tab: Tab, owner: Owner, *, hosting: bool) -> None:
        self._tab, self._owner, self._hosting = tab, owner, hosting
        self._game = GameChoice(tab, GAMES[NAMES[0]])
        self._chosen = {"bots": "2", "level": "normal", "first": "", "code": "", "role": ""}

    @property
    def _bots(self) -> int:
        return 0 if self._hosting else min(int(self._chosen["bots"]), self._game.rules.players[-1] - 1)

    @property
    def _players(self) -> int:
        return max(1 + self._bots, self._game.rules.players[0])

    def draw(self) -> Sheet:
        def choice(name: str, label: str, options: dict[str, str], help: str = "") -> Block:
            value = str(self._bots) if name == "bots" else self._chosen[name]
            return picker(name, label, options, value, partial(self._chosen.__setitem__, name), help)

        if self._hosting:
            roles = {"": _("I play"), "watch": _("I only watch")}
            rows = [
                choice("role", _("This computer"), roles, _("It can lend seats to phones either way.")),
                choice(
                    "code",
                    _("Secret code"),
                    {"": _("no"), "yes": _("yes")},
                    _("With a code, only those whom you tell it can join."),
                ),
            ]
        else:
            counts = {str(count - 1): str(count - 1) for count in self._game.rules.players}
            levels = _("An easy bot plays like a beginner. A hard one counts the cards.")
            rows = [
                choice("bots", _("Bots"), counts),
                choice("level", _("Bots' level"), {level: level_names()[level] for level in LEVELS}, levels),
                choice("first", _("Who starts"), {"": _("chance decides"), "me": _("you")}),
            ]
        start = button("open", _("Open the table") if self._hosting else _("Start the game"), self._open, "primary")
        title = _("Host a table") if self._hosting else _("Play against bots")
        return Sheet("new", title, blocks=self._game.draw(self._players, rows, start.act), buttons=[start])

    def _open(self) -> None:
        config, chosen = replace(self._owner.config, sits_out=bool(self._chosen["role"])), self._chosen
        options = {**self._game.read(self._players), **({"first": config.name} if chosen["first"] else {})}
        code = new_code() if chosen["code"] else None
        table = TableConfig(self._game.rules, options, bots=self._bots, level=chosen["level"], code=code)
        if not self._hosting:
            table, config = replace(table, players=self._players, private=True), replace(config, bind=LOOPBACK)
        self._owner.enter(partial(host, config, table, GAMES), partial(self._use_any_port, config, table))

    def _use_any_port(self, config: NodeConfig, table: TableConfig, problem: Problem) -> bool:
        """The usual port is only a convenience, as the lobby shows the one that friends need."""
        if is_taken := isinstance(problem, PortInUse):
            self._owner.enter(partial(host, replace(config, port=0), table, GAMES))
        return is_taken
