"""Choosing a game and its options, to play against bots or to host."""

from dataclasses import replace
from functools import partial

from cli.screen.app import App
from cli.screen.help import HelpPage
from cli.screen.kit import styles
from cli.screen.kit.canvas import Area
from cli.screen.kit.field import Field
from cli.screen.kit.form import Form, Row
from cli.screen.kit.keys import Key, key
from cli.screen.kit.page import Page
from cli.screen.navigator import Navigator
from cli.screen.scene import Dial, display_of
from cli.table_options import check_table, read_pairs
from cli.text.language import _, say
from cli.text.levels import level_names
from engine.contract import Rules
from engine.games import GAMES
from engine.text import Problem
from p2p.config import NodeConfig, TableConfig
from p2p.errors import PortInUse
from p2p.judge.options import all_options
from p2p.net.addresses import LOOPBACK
from p2p.start import host
from p2p.wire.wordlist import new_code


class _Knob:
    """A dial as it has been turned. What is typed takes the place of the preset."""

    def __init__(self, dial: Dial) -> None:
        self.dial = dial
        self.typed = Field()
        self._place = 0

    @property
    def preset(self) -> str:
        return list(self.dial.presets)[self._place]

    @property
    def value(self) -> str:
        return self.typed.text.strip() or self.preset

    def turn(self, by: int) -> None:
        self._place, self.typed.text = (self._place + by) % len(self.dial.presets), ""


class NewTablePage(Page):
    def __init__(self, app: App, *, hosting: bool) -> None:
        self._app, self._hosting = app, hosting
        self._form = Form(self._rows)
        self._problem = ""
        self._level = _Knob(Dial("", _("Bots' level"), level_names()))
        self._code = _Knob(Dial("", _("Secret code"), {"": _("no"), "yes": _("yes")}))
        self._choose_game(next(iter(GAMES.values())))

    def heading(self) -> tuple[str, str]:
        return _("Host a table") if self._hosting else _("Play against bots"), ""

    def draw(self, area: Area) -> None:
        area = area.middle(76, 22)
        x = (area.width - 22 * len(GAMES)) // 2
        for place, rules in enumerate(GAMES.values()):
            chosen, card = rules is self._rules, area.part(x + 22 * place + 1, 0, 20, 3)
            style = styles.ACCENT if chosen else styles.MUTED
            card.frame(style if chosen else styles.RULE, heavy=chosen).centre(0, rules.title, style)
            card.on_click(partial(self._choose_game, rules))
        area.paragraph(3, display_of(self._rules.name).pitch(), centred=True)
        self._form.draw(area.part(y=6, height=13).middle(56))
        told, style = (self._problem, styles.BAD) if self._problem else (self._form.row.help, styles.MUTED)
        area.paragraph(20, told, style, centred=True)

    def keys(self) -> list[Key]:
        start = key("enter", _("open the table") if self._hosting else _("start"), self._start)
        rules = key("f1" if self.field() else "? f1", _("how to play"), self._help)
        return [start, *self._form.keys(), rules, key("escape", _("back"), partial(self._app.shell.close, self))]

    def field(self) -> Field | None:
        return self._form.row.field

    def touched(self) -> None:
        self._problem = ""

    def _choose_game(self, rules: Rules) -> None:
        self._rules = rules
        counts = [str(count) for count in range(rules.players[0] - 1, rules.players[-1])]
        counts = ["0", *counts[:-1]] if self._hosting else counts[1:] + counts[:1]
        self._bots = _Knob(Dial("", _("Bots"), {count: count for count in counts}))
        self._options = [_Knob(dial) for dial in (*display_of(rules.name).dials(), *self._table_dials())]

    def _table_dials(self) -> list[Dial]:
        times = {"off": _("no limit")} | {seconds: f"{seconds} s" for seconds in ("120", "60", "30", "15")}
        first = Dial("first", _("Who starts"), {"": _("chance decides"), self._app.config.name: _("you")})
        return [
            Dial("turn-time", _("Time for a move"), times),
            Dial("open-hands", _("Open hands in the replay"), {"no": _("no"), "yes": _("yes")}),
            *([] if self._hosting else [first]),
        ]

    def _rows(self) -> list[Row]:
        def row(knob: _Knob, help: str, typed: Field | None = None) -> Row:
            dial = knob.dial
            return Row(dial.label, dial.presets[knob.preset], dial.help.get(knob.preset, help), None, knob.turn, typed)

        players = self._rules.players
        seats = _("{game} is for {low} to {high} players.", game=self._rules.title, low=players[0], high=players[-1])
        rows = [
            Row(
                _("Game"),
                self._rules.title,
                _("New to it? Just press Enter: the game shows you the way."),
                turn=self._turn_game,
            ),
            row(self._bots, seats),
            row(self._level, _("An easy bot plays like a beginner. A hard one counts the cards.")),
            *([row(self._code, _("With a code, only those whom you tell it can join."))] if self._hosting else []),
        ]
        options = {option.name: option for option in all_options(self._rules)}
        for knob in self._options:
            told = say(options[knob.dial.option].help)
            told = _("{explanation}. Choose, or type your own.", explanation=told[:1].upper() + told[1:])
            rows.append(replace(row(knob, told, knob.typed), apart=knob is self._options[0]))
        return rows

    def _turn_game(self, by: int) -> None:
        games = list(GAMES.values())
        self._choose_game(games[(games.index(self._rules) + by) % len(games)])

    def _help(self) -> None:
        self._app.shell.open(HelpPage(self._app.shell, self._rules))

    def _start(self) -> None:
        rules, config, bots = self._rules, self._app.config, int(self._bots.value)
        values: dict[str, list[str]] = {}
        for knob in self._options:
            values.setdefault(knob.dial.option, []).append(knob.value)
        try:
            options = read_pairs(rules, (f"{name}={','.join(parts)}" for name, parts in values.items()))
            check_table(rules, options, max(1 + bots, rules.players[0]))
        except Problem as problem:
            self._problem = say(problem.text)
            return
        plan = TableConfig(
            rules, options, bots=bots, level=self._level.value, code=new_code() if self._code.value else None
        )
        if not self._hosting:
            plan, config = replace(plan, players=1 + bots, private=True), replace(config, bind=LOOPBACK)
        Navigator(self._app, partial(host, config, plan), self, remedy=partial(self._use_any_port, config, plan))

    def _use_any_port(self, config: NodeConfig, plan: TableConfig, problem: Problem) -> bool:
        """The usual port is only a convenience, as the lobby shows the one that friends need."""
        if config.port is not None or not isinstance(problem, PortInUse):
            return False
        Navigator(self._app, partial(host, replace(config, port=0), plan), self)
        return True
