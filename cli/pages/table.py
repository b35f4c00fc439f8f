"""What surrounds a game in progress: hints, stepping away, voting and leaving."""

from functools import partial

from cli.model import actions
from cli.model.table import Table
from cli.pages.blocks import Button, Dialog, Scene, Sheet, Words, button, paragraphs
from cli.pages.rules import RulesPage
from cli.pages.stay import Stay
from cli.pages.window import Window
from engine.language import _, listed
from engine.text import Text


class TableView:
    """Draws a game in progress for a `RoomPage`. The table itself is the renderer's to draw."""

    def __init__(self, window: Window, stay: Stay) -> None:
        self._window, self._stay = window, stay

    def draw(self, table: Table) -> Sheet:
        stay, snapshot = self._stay, self._stay.snapshot
        buttons, notice = [], _("Thinking…") if stay.is_thinking else ""
        if snapshot.is_away and snapshot.is_seated:
            notice = _("A bot is playing your seat.")
            buttons.append(stay.button("come-back", _("Take your seat back"), actions.ComeBack(), "primary", keys="a"))
        elif table.seat is None:
            notice = snapshot.describe_watching()
        scene = Scene(snapshot, table, stay.make_move, stay.advice, notice)
        words = _("Check words: {words}", words=table.check_words) if table.check_words else ""
        buttons += self._vote_button(table)
        return Sheet("table", table.rules.title, words, (), buttons, self._menu(table), scene)

    def _menu(self, table: Table) -> list[Button]:
        stay, window, snapshot = self._stay, self._window, self._stay.snapshot
        rules = RulesPage(window, table.rules, self._about_table)
        menu = [button("rules", _("How to play"), partial(window.open, rules), keys="? f1", brief=_("help"))]
        if table.plays and table.header.options["hints"]:
            is_asked = bool(table.open_choice)
            menu.append(button("hint", _("Hint"), stay.ask_for_hint, keys="h", enabled=is_asked, repeats=True))
        menu.append(button("leave", _("Leave"), partial(window.ask, self._draw_leaving), "danger", keys="q c-c"))
        if table.plays:
            away = actions.StepAway("normal")
            menu.append(stay.button("away", _("Let a bot play for me"), away, keys="a", brief=_("step away")))
        if table.has_card_to_show:
            label = _("Show my last card")
            menu.append(stay.button("show", label, actions.ShowCards(), keys="y", brief=_("show")))
        if slow := snapshot.slow_players():
            label = _("Nudge {name}", name=listed(slow))
            menu.append(button("nudge", label, partial(self._nudge, slow), keys="z", brief=_("nudge")))
        if snapshot.room_invitation and not stay.is_guest:
            show = partial(window.ask, self._draw_invitation)
            menu.append(button("invite", _("How a latecomer joins"), show, keys="i", brief=_("invite")))
        return menu

    def _about_table(self) -> list[str]:
        snapshot = self._stay.snapshot
        members = snapshot.lobby.describe_members() if snapshot.lobby else []
        return [*snapshot.table.about(), "", *members] if snapshot.table else members

    def _nudge(self, names: list[str]) -> None:
        for name in names:
            self._stay.viewer.do(actions.Nudge(name))
        self._window.toast(Text("You nudge {names}.", names=listed(names)))

    def _draw_invitation(self) -> Dialog | None:
        if not (invitation := self._stay.snapshot.room_invitation):
            return None
        blocks = [Words(_("Your friends choose Join in their menu, or type:")), Words(invitation.command, "code")]
        return Dialog(_("How a latecomer joins"), blocks)

    def _vote_button(self, table: Table) -> list[Button]:
        """Votes come and go by themselves, so a tap that lands on this button only opens the dialog that has them."""
        votes, ask = table.votes(), partial(self._window.ask, self._draw_votes)
        if against := [table.names[seat] for seat, without in votes.items() if without]:
            label, brief = _("Vote to go on without {name}", name=listed(against)), _("vote out")
        elif votes:
            label, brief = _("See or change your vote"), _("your vote")
        elif self._may_shelve():
            label, brief = _("Put this game aside"), _("put aside")
        else:
            return []
        return [button("vote", label, ask, "primary" if against else "", keys="v", brief=brief)]

    def _may_shelve(self) -> bool:
        return self._stay.is_host and self._stay.snapshot.can_shelve

    def _draw_votes(self) -> Dialog | None:
        stay, table, answers = self._stay, self._stay.snapshot.table, []
        if not (table and table.status):
            return None
        for seat, without in table.votes().items():
            name = table.names[seat]
            label = _("Go on without {name}", name=name) if without else _("Wait for {name} after all", name=name)
            answers.append(stay.button(f"vote:{seat}:{without}", label, actions.Drop(seat, without)))
        told = [_("If all the others agree, the game goes on without a player who does not answer.")] if answers else []
        told += [*table.status.describe_together(table.names), table.describe_missing_votes()]
        if self._may_shelve():
            answers.append(stay.button("shelve", _("Put this game aside, and play another"), actions.Shelve()))
            told.append(_("A game that is put aside can be resumed later."))
        return Dialog(_("How shall the game go on?"), paragraphs(told), answers) if answers else None

    def _draw_leaving(self) -> Dialog | None:
        stay, table = self._stay, self._stay.snapshot.table
        if not table or table.result:
            return None
        answers, told = [], table.describe_leaving()
        if table.seat is not None and stay.is_guest:
            told = _("You may close this page and come back: your seat is kept. Leaving for good gives it up.")
        elif table.seat is not None:
            answers.append(stay.button("leave:stop", _("I am coming back: keep my seat"), actions.Stop()))
        label = _("Leave") if table.seat is None else _("I am leaving for good")
        answers.append(stay.button("leave:room", label, actions.Leave(), "danger"))
        if table.seat is not None and table.has_company:
            label = _("I give up this game, but stay and watch")
            answers.append(stay.button("leave:seat", label, actions.GiveUpSeat()))
            if not stay.is_guest:
                label = _("Put the game aside, if everyone agrees")
                answers.append(stay.button("leave:aside", label, actions.Shelve()))
        return Dialog(_("Leave the table?"), [Words(told)], answers)
