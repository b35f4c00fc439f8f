"""A table before its start: the line that others type, who is seated, and the options."""

from functools import partial

from cli.screen.app import App
from cli.screen.connection import NodeConnection
from cli.screen.help import HelpPage
from cli.screen.kit import styles
from cli.screen.kit.canvas import Action, Area
from cli.screen.kit.dialogs import Dialog
from cli.screen.kit.keys import Key, key, upright
from cli.screen.kit.lines import width
from cli.screen.kit.page import Page
from cli.text.language import _, plural
from cli.text.levels import level_names
from cli.text.sentences import describe_options, invitation
from p2p.notices import Listening, LobbyChanged


class LobbyPage(Page):
    def __init__(
        self, app: App, connection: NodeConnection, seating: LobbyChanged, listening: Listening | None, leave: Action
    ) -> None:
        self._app, self._node, self._listening, self._leave = app, connection.node, listening, leave
        self._seating = seating
        self._chosen = 0
        self.refusal = ""

    def update(self, seating: LobbyChanged) -> None:
        self._seating, self._chosen = seating, min(self._chosen, len(seating.names) - 1)

    def heading(self) -> tuple[str, str]:
        return self._seating.rules.title, _("before the game")

    def draw(self, area: Area) -> None:
        area = area.middle(min(area.width - 2, 100), min(area.height, 28))
        gap = int(area.height > 24)
        top = self._draw_invitation(area.part(height=5)) + gap
        seats = area.part(y=top, height=self._seating.rules.players[-1] + 2)
        self._draw_seats(seats.frame(title=_("Players")).inset(1))
        options = area.part(y=top + seats.height + gap, height=area.height - top - seats.height - gap - 1)
        self._draw_options(options)
        area.centre(area.height - 1, self.refusal or self._outlook(), styles.BAD if self.refusal else styles.ACCENT)

    def keys(self) -> list[Key]:
        seating = self._seating
        if not self._hosting:
            return self._common_keys()
        start = [key("enter", _("start"), self._node.start)] if len(seating.names) in seating.rules.players else []
        bot = [key("a", _("add a bot"), self._add_bot)] if len(seating.names) < seating.rules.players[-1] else []
        remove = [key("r delete", _("remove"), partial(self._node.remove, self._chosen))] if self._chosen else []
        return [*start, *bot, upright(_("player"), self._move), key("f", _("goes first"), self._set_first), *remove]

    def side_keys(self) -> list[Key]:
        return self._common_keys() if self._hosting else []

    def _common_keys(self) -> list[Key]:
        return [key("? f1", _("how to play"), self._help), key("q escape", _("leave"), self._ask_to_leave)]

    def touched(self) -> None:
        self.refusal = ""

    @property
    def _hosting(self) -> bool:
        return self._seating.seat == 0

    def _draw_invitation(self, area: Area) -> int:
        if not (self._hosting and self._listening and self._listening.addresses):
            area.centre(1, _("You are at {host}'s table.", host=self._seating.names[0]), styles.STRONG)
            return 3
        line, *more = invitation(self._listening)
        area.centre(0, _("Your friends choose Join in their menu, or type:"), styles.MUTED)
        y = area.paragraph(1, line, styles.ACCENT, centred=True)
        for text in more:
            area.centre(y, text, styles.MUTED)
        if guesses := self._seating.wrong_guesses:
            told = plural(
                "{count} wrong guess at the code so far.", "{count} wrong guesses at the code so far.", guesses
            )
            area.centre(y + len(more), told, styles.BAD)
        return max(y + len(more) + bool(guesses), 3)

    def _draw_seats(self, area: Area) -> None:
        seating = self._seating
        for seat in range(len(seating.names), seating.wanted or area.height):
            area.write(2, seat, _("empty seat"), styles.RULE)
        for seat, (name, owner) in enumerate(zip(seating.names, seating.run_by, strict=True)):
            chosen = self._hosting and seat == self._chosen
            line = area.part(y=seat, height=1).fill(styles.BAR if chosen else "")
            notes = {
                _("you"): seat == seating.seat,
                _("host"): seat == 0,
                _("a bot run by {owner}", owner=seating.names[owner]): owner != seat,
                _("goes first"): name == seating.options["first"],
            }
            told = ", ".join(note for note, applies in notes.items() if applies)
            mark = (styles.ACCENT, "► " if chosen else "  ")
            line.write(0, 0, [mark, (styles.of_seat(seat), name)])
            line.write(max(map(width, seating.names)) + 5, 0, told, styles.MUTED)
            line.on_click(partial(self._move, seat - self._chosen))

    def _draw_options(self, area: Area) -> None:
        """If there is no room to explain them, they go in two columns."""
        lines = describe_options(self._seating.rules, self._seating.options)
        inside = area.part(height=len(lines) + 2).frame(title=_("Options")).inset(1)
        rows = len(lines) if len(lines) <= inside.height else -(-len(lines) // 2)
        for place, line in enumerate(lines):
            setting, _bracket, explanation = line.partition(" (")
            name, colon, value = setting.partition(":")
            parts = [("", name + colon), (styles.STRONG, value)]
            if rows == len(lines):
                inside.write(0, place, [*parts, (styles.MUTED, f" ({explanation}")])
            else:
                inside.part(place // rows * inside.width // 2, width=inside.width // 2).write(0, place % rows, parts)

    def _outlook(self) -> str:
        seating = self._seating
        if seating.wanted:
            missing = max(seating.wanted - len(seating.names), 0)
            told = plural("Waiting for {count} more player.", "Waiting for {count} more players.", missing)
            can_start = self._hosting and missing and len(seating.names) in seating.rules.players
            return f"{told} {_('Or press Enter to start now.')}" if can_start else told
        if not self._hosting:
            return _("Waiting for {host} to start the game.", host=seating.names[0])
        if len(seating.names) in seating.rules.players:
            return _("Press Enter when everyone is here.")
        return _("Wait for a friend, or add a bot.")

    def _move(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self._seating.names)

    def _set_first(self) -> None:
        name = self._seating.names[self._chosen]
        self._node.set_first(None if name == self._seating.options["first"] else name)

    def _add_bot(self) -> None:
        answers = [(name, partial(self._node.add_bot, level)) for level, name in level_names().items()]
        self._app.shell.open(Dialog(self._app.shell, _("Add a bot"), _("How well should it play?"), answers))

    def _help(self) -> None:
        rules = self._seating.rules
        self._app.shell.open(HelpPage(self._app.shell, rules, describe_options(rules, self._seating.options)))

    def _ask_to_leave(self) -> None:
        text = _("The table will close for everyone.") if self._hosting else _("You will give up your seat.")
        self._app.shell.open(Dialog(self._app.shell, _("Leave the table?"), text, [(_("Leave"), self._leave)]))
