"""Choosing a game and its options: for a new room, or for the next game of an evening."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from cli.model.actions import SetGame
from cli.model.lobby import Lobby
from cli.table_options import check_table, read_pairs
from cli.text.game_text import Dial, game_text
from cli.text.language import _, say
from cli.text.options import describe_length, dial_settings, dials, short_game
from cli.web.blocks import Act, Block, Group, Sheet, TextBox, Words, button, picker
from cli.web.tab import Screen, Tab
from engine.contract import Rules
from engine.games import GAMES
from engine.options import Options
from p2p.judge.options import all_options


def _in_order(presets: Mapping[str, str]) -> Mapping[str, str]:
    """A dial begins at its default, but side by side numbers should rise."""
    return dict(sorted(presets.items(), key=lambda preset: int(preset[0]) if preset[0].isdecimal() else -1))


class GameChoice:
    """The part of a form that picks the game. It can read this computer's files, so no guest is ever shown it."""

    def __init__(self, tab: Tab, rules: Rules, options: Options | None = None) -> None:
        self._tab, self.rules = tab, rules
        self._options = options or read_pairs(rules, ())

    def draw(self, players: int, others: Sequence[Block], submit: Act) -> list[Block]:
        rules, options = self.rules, self._options
        short, usual = short_game(rules), read_pairs(rules, ())
        lengths = {"usual": {**options, **{name: usual[name] for name in short}}, "short": {**options, **short}}
        names = {"usual": _("usual"), "short": _("short")}
        length = "short" if options == lengths["short"] else "usual"
        helps = {option.name: say(option.help) for option in all_options(rules)}
        settings = dial_settings(rules, dials(rules), options)
        knobs = [
            picker(
                f"option:{place}:{dial.option}",
                dial.label,
                _in_order(dial.presets),
                value,
                partial(self._turn, settings, place),
                dial.help.get(value) or helps[dial.option][:1].upper() + helps[dial.option][1:] + ".",
            )
            for place, (dial, value) in enumerate(settings)
        ]
        typed_help = _("As KEY=VALUE, such as window=5. The keys are: {names}.", names=", ".join(helps))
        return [
            picker("game", _("Game"), {name: GAMES[name].title for name in GAMES}, rules.name, self._choose_game),
            Words(game_text(rules.name).pitch(), "muted"),
            *others,
            picker(
                "length",
                _("Length"),
                names,
                length,
                lambda chosen: setattr(self, "_options", lengths[chosen]),
                _("Length: {time}", time=describe_length(rules, options, players)),
            ),
            Group(
                _("Table options"),
                [*knobs, TextBox("options", _("Other values"), "", 500, typed_help, submit)],
                folded=True,
            ),
        ]

    def read(self, players: int) -> Options:
        """With what has been typed. Raises `Problem`."""
        pairs = re.split(r"[\s,;]+(?=[\w-]+ *=)", self._tab.typed.get("options", "").strip())
        options = read_pairs(self.rules, filter(None, pairs), self._options)
        check_table(self.rules, options, players)
        return options

    def _choose_game(self, name: str) -> None:
        self.rules, self._options = GAMES[name], read_pairs(GAMES[name], ())

    def _turn(self, settings: Sequence[tuple[Dial, str]], turned: int, chosen: str) -> None:
        option = settings[turned][0].option
        parts = [
            chosen if place == turned else value
            for place, (dial, value) in enumerate(settings)
            if dial.option == option
        ]
        self._options = read_pairs(self.rules, [f"{option}={','.join(parts)}"], self._options)


class ChangeGameScreen(Screen):
    def __init__(self, tab: Tab, lobby: Lobby, do: Callable[[SetGame], object]) -> None:
        self._tab, self._seats, self._do = tab, len(lobby.names), do
        self._game = GameChoice(tab, lobby.rules, lobby.options)

    @property
    def _players(self) -> int:
        allowed = self._game.rules.players
        return min(max(self._seats, allowed[0]), allowed[-1])

    def draw(self) -> Sheet:
        choose = button("choose", _("Choose"), self._submit, "primary")
        return Sheet("new", _("The next game"), blocks=self._game.draw(self._players, (), choose.act), buttons=[choose])

    def _submit(self) -> None:
        self._do(SetGame(self._game.rules, self._game.read(self._players)))
        self._tab.close(self)
