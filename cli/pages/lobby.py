"""The room between games: how friends get in, who is here, and the next game."""

from collections.abc import Callable, Sequence
from functools import partial

from cli.model import actions
from cli.model.lobby import Lobby
from cli.model.setups import Setups
from cli.model.snapshot import Snapshot
from cli.pages.blocks import (
    Block,
    Button,
    Buttons,
    Columns,
    Dialog,
    Extra,
    Group,
    Row,
    Rows,
    Sheet,
    Words,
    button,
    paragraphs,
)
from cli.pages.game_form import ChangeGamePage
from cli.pages.past_games import open_past_games
from cli.pages.phones import draw_invitation_offer, draw_qr
from cli.pages.rules import RulesPage
from cli.pages.stats import open_stats
from cli.pages.stay import Stay
from cli.pages.window import Window
from cli.text.levels import level_names
from cli.text.options import describe_options
from engine.game_text import game_text
from engine.language import _, listed, plural
from p2p.storage.friends import Known


class LobbyView:
    """Draws the lobby for a `RoomPage`, with the buttons that set up the next game for the host."""

    def __init__(self, window: Window, stay: Stay, *, has_menu: bool) -> None:
        self._window, self._stay, self._has_menu = window, stay, has_menu

    def draw(self, lobby: Lobby) -> Sheet:
        stay, snapshot = self._stay, self._stay.snapshot
        sets_up = stay.is_host and not lobby.in_game
        for_players, for_game = [], []
        if sets_up:
            change = button("change", _("Change the game"), self.change_game, keys="g", brief=_("game"))
            for_game.append(change)
        if sets_up and lobby.can_add_bot:
            for_players.append(button("bot", _("Add a bot"), partial(self._window.ask, self._draw_bots), keys="a"))
        people = draw_people(snapshot, lobby, lobby.notes, partial(self._member_buttons, lobby), for_players)
        blocks = [
            *self._draw_invitation(),
            *paragraphs(lobby.warnings(), "bad"),
            Columns([people], [*self._draw_phones(lobby), _draw_next_game(lobby, for_game)]),
        ]
        title = _("Your table") if stay.is_host else _("{name}'s table", name=lobby.host)
        games = snapshot.tally.games if snapshot.tally else 0
        when = plural("after {count} game", "after {count} games", games) if games else _("before the game")
        namesake = next((name for name, known in lobby.known.items() if known is Known.NAMESAKE), "")
        buttons, menu = self._buttons(lobby), self._menu(lobby)
        return Sheet("lobby", title, when, blocks, buttons, menu, status=_status(lobby), focus=namesake)

    def change_game(self) -> None:
        def choose(game: actions.SetGame) -> None:
            self._stay.viewer.do(game)
            self._stay.has_read_result = True

        if lobby := self._stay.snapshot.lobby:
            self._window.open(ChangeGamePage(self._window, Setups(self._stay.home), lobby, choose))

    def leave_button(self, lobby: Lobby, keys: str) -> Button:
        """Alone with bots, there is nobody to consider and so nothing to ask."""
        if lobby.private and not lobby.people[1:]:
            label = _("Back to the menu") if self._has_menu else _("Leave")
            brief = _("menu") if self._has_menu else None
            return self._stay.button("leave", label, actions.Leave(), keys=keys, brief=brief)
        return button("leave", _("Leave"), partial(self._window.ask, self._draw_leaving), "danger", keys=keys)

    def _draw_invitation(self) -> list[Block]:
        blocks: list[Block] = []
        if not self._stay.is_guest and (invitation := self._stay.snapshot.own_invitation):
            told = Words(_("Your friends choose Join in their menu, or type:"), "muted")
            blocks += [told, Words(invitation.command, "code"), *paragraphs(invitation.advice(), "muted")]
        if self._stay.phones and (lending := self._stay.phones.status):
            address = lending.short_addresses[0]
            blocks.append(Words(_("Phones scan the QR code, or type {address}", address=address), "muted"))
        return blocks

    def _draw_phones(self, lobby: Lobby) -> list[Block]:
        phones = self._stay.phones
        if not (phones and phones.can_invite) or (lobby.private and not phones.status):
            return []
        if lending := phones.status:
            blocks = [draw_qr(lending), *paragraphs(lending.describe_silence(), "bad")]
        else:
            blocks = draw_invitation_offer(phones)
        return [Extra([Group(_("Friends with a phone"), blocks)])]

    def _buttons(self, lobby: Lobby) -> list[Button]:
        stay = self._stay
        if stay.is_host and lobby.in_game:
            label = _("Put this game aside, and play another")
            shelve = stay.button("shelve", label, actions.Shelve(), keys="s", brief=_("put the game aside"))
            return [shelve] if lobby.can_shelve else []
        if stay.is_host:
            start, label = partial(stay.viewer.do, actions.Start()), _("Start the game")
            return [button("start", label, start, "primary", keys="enter", brief=_("start"), enabled=lobby.can_start)]
        if lobby.sits_out:
            return []
        if lobby.you in lobby.ready:
            return [
                stay.button("unready", _("I am not ready"), actions.SetReady(False), keys="enter", brief=_("not ready"))
            ]
        return [
            stay.button("ready", _("I am ready"), actions.SetReady(True), "primary", keys="enter", brief=_("ready"))
        ]

    def _menu(self, lobby: Lobby) -> list[Button]:
        stay, window = self._stay, self._window
        rules = RulesPage(window, lobby.rules, self._about_table)
        menu = [
            button("rules", _("How to play"), partial(window.open, rules), keys="? f1", brief=_("help")),
            self.leave_button(lobby, "q escape"),
        ]
        if lobby.sits_out:
            menu.append(stay.button("sit", _("Take a seat"), actions.SitOut(False), keys="w", brief=_("play")))
        else:
            menu.append(
                stay.button("sit-out", _("Sit out, and watch"), actions.SitOut(True), keys="w", brief=_("sit out"))
            )
        if stay.is_host and lobby.watching_allowed:
            forbid = actions.AllowWatching(False)
            menu.append(stay.button("no-watchers", _("Allow no watchers"), forbid, keys="o", brief=_("no watchers")))
        elif stay.is_host:
            menu.append(stay.button("watchers", _("Allow watchers"), actions.AllowWatching(True), keys="o"))
        return [*menu, *self.record_buttons()]

    def record_buttons(self) -> list[Button]:
        """A guest has no menu of their own, so the room offers them their record."""
        window, home = self._window, self._stay.home
        if not self._stay.is_guest:
            return []
        return [
            button("stats", _("Your record"), partial(open_stats, window, home)),
            button("past", _("Past games"), partial(open_past_games, window, home)),
        ]

    def _about_table(self) -> list[str]:
        lobby = self._stay.snapshot.lobby
        return [*describe_options(lobby.rules, lobby.options), "", *lobby.describe_members()] if lobby else []

    def _member_buttons(self, lobby: Lobby, name: str) -> list[Button]:
        stay, buttons = self._stay, list[Button]()
        if lobby.known.get(name) is Known.NAMESAKE and not stay.is_guest:
            ask = partial(self._window.ask, partial(self._draw_namesake, name))
            buttons.append(button(f"same:{name}", _("Same person?"), ask, keys="k"))
        if not stay.is_host or lobby.in_game:
            return buttons
        if name == lobby.options["first"]:
            buttons.append(stay.button(f"not-first:{name}", _("Not first"), actions.SetFirst(None), keys="f"))
        elif name in lobby.names and game_text(lobby.rules.name).has_first:
            buttons.append(stay.button(f"first:{name}", _("Goes first"), actions.SetFirst(name), keys="f"))
        if name in lobby.people and name != lobby.you:
            ask = partial(self._window.ask, partial(self._draw_removal, name))
            buttons.append(button(f"remove:{name}", _("Remove"), ask, "danger", keys="r delete"))
        elif name != lobby.you:
            buttons.append(stay.button(f"remove:{name}", _("Remove"), actions.Remove(name), "danger", keys="r delete"))
        return buttons

    def _draw_namesake(self, name: str) -> Dialog:
        told = _(
            "You have played with someone of this name, on another computer. Ask them aloud. If it is the same "
            "person, they keep their record here."
        )
        confirm = button(
            "same", _("Yes, it is {name}", name=name), partial(self._stay.viewer.confirm_friend, name), "primary"
        )
        return Dialog(_("Is it {name}?", name=name), [Words(told)], [confirm])

    def _draw_removal(self, name: str) -> Dialog:
        remove = self._stay.button("remove", _("Remove {name}", name=name), actions.Remove(name), "danger")
        return Dialog(name, [Words(_("They cannot come back this evening."))], [remove])

    def _draw_bots(self) -> Dialog:
        answers = [
            self._stay.button(f"bot:{level}", name, actions.AddBot(level)) for level, name in level_names().items()
        ]
        return Dialog(_("Add a bot"), [Words(_("How well should it play?"))], answers)

    def _draw_leaving(self) -> Dialog | None:
        stay = self._stay
        if not (lobby := stay.snapshot.lobby):
            return None
        answers = [stay.button("leave:room", _("Leave"), actions.Leave(), "danger")]
        if stay.is_host and lobby.people[1:] and not lobby.in_game:
            answers.append(stay.button("leave:all", _("End the evening for everyone"), actions.CloseRoom(), "danger"))
        told = _("To come back, scan the QR code again.") if stay.is_guest else lobby.describe_leaving()
        return Dialog(_("Leave the room?"), [Words(told)], answers)


def draw_people(
    snapshot: Snapshot,
    lobby: Lobby,
    notes_of: Callable[[str], Sequence[str]],
    buttons_of: Callable[[str], Sequence[Button]] = lambda name: (),
    buttons: Sequence[Button] = (),
) -> Group:
    wins, rows = snapshot.tally.wins if snapshot.tally else {}, []
    for name in lobby.everyone:
        marks = [f"★{wins[name]}" if wins.get(name) else "", _("✓ ready") if name in lobby.ready else ""]
        seat = lobby.names.index(name) if name in lobby.names else None
        notes = ", ".join(notes_of(name))
        rows.append(Row(name, notes, " ".join(marks).strip(), seat, buttons_of(name), "good"))
    tally = paragraphs([snapshot.tally.describe()] if snapshot.tally else [], "muted")
    return Group(_("Players"), [Rows(rows), Buttons(buttons), Extra(tally)])


def _draw_next_game(lobby: Lobby, buttons: Sequence[Button]) -> Group:
    options = Rows([Row(row.label, value=row.value) for row in lobby.option_rows()])
    blocks: list[Block] = [
        Extra([Words(game_text(lobby.rules.name).pitch())]),
        *paragraphs([lobby.describe_length()], "muted"),
        *paragraphs(note for row in lobby.option_rows() for note in row.notes),
        Group(_("Table options"), [options], folded=True),
        Buttons(buttons),
    ]
    return Group(lobby.rules.title, blocks)


def _status(lobby: Lobby) -> str:
    if not lobby.can_start:
        return lobby.status()
    if lobby.missing:
        return f"{lobby.status()} {_('You can also start now.')}"
    if lobby.ready and lobby.unready:
        return _("Not ready yet: {names}. You can start all the same.", names=listed(lobby.unready))
    return _("Everyone is ready.") if lobby.ready else _("Start when everyone is here.")
