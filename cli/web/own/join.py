"""Joining or watching a table: those found on the network, and a place to type or paste an address."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from cli.model.actions import Stop
from cli.text.language import _, plural, say
from cli.web.blocks import Block, Group, Item, Meter, Rows, Sheet, TextBox, Words, button
from cli.web.own.owner import Owner
from cli.web.tab import Screen, Tab
from engine.games import GAMES
from engine.text import Problem, Text
from p2p.errors import CodeNeeded, CodeNotNeeded
from p2p.net.addresses import Address, read_join_form
from p2p.start import join
from p2p.wire.names import clean

if TYPE_CHECKING:
    from p2p.net.discovery import Found

_SEARCH, _REST = 1.5, 3.0  # seconds


class JoinScreen(Screen):
    """Lets the owner pick a table that was found on the network, or type an address."""

    def __init__(self, tab: Tab, owner: Owner) -> None:
        self._tab, self._owner = tab, owner
        self._found: list[Found] = []
        self._outcome: Text | None = None
        tab.loop.post(self._search)

    def draw(self) -> Sheet:
        if self._owner.stay:
            cancel = button("cancel", _("Cancel"), partial(self._owner.stay[0].viewer.do, Stop()))
            return Sheet("busy", _("Join a table"), blocks=[Meter(_("Getting to the table."))], buttons=[cancel])
        found: Block = Words(say(self._outcome)) if self._outcome else Meter(_("Looking for tables on this network…"))
        sit = button("join", _("Join"), partial(self._join_typed, watch=False), "primary")
        watch = button("watch", _("Watch"), partial(self._join_typed, watch=True))
        example, typed = _("Such as 192.168.1.20:7455. The whole line will do too."), self._tab.typed
        blocks: list[Block] = [
            Group(_("On this network"), [Rows([*map(self._row, self._found)]) if self._found else found]),
            TextBox("address", _("Address"), typed.get("address", ""), 200, example, sit.act),
            TextBox("code", _("Code"), typed.get("code", ""), 200, _("Only if the host has set one."), sit.act),
        ]
        return Sheet("join", _("Join a table"), blocks=blocks, buttons=[watch, sit])

    def _row(self, found: Found) -> Item:
        game = GAMES[found.game].title if found.game in GAMES else clean(found.game)
        facts = [
            game,
            plural("{count} player", "{count} players", found.players),
            *[_("needs a code")] * found.has_code,
        ]
        buttons = [
            button(f"watch:{found.address}", _("Watch"), partial(self._join_found, found, watch=True)),
            button(f"join:{found.address}", _("Join"), partial(self._join_found, found, watch=False), "primary"),
        ]
        return Item(clean(found.host), " · ".join(facts), buttons=buttons)

    def _search(self) -> None:
        if self._tab.shows(self):
            self._tab.loop.work(self._find, self._show, self._give_up)

    def _find(self) -> list[Found]:
        from p2p.net.discovery import find_tables  # slow to load, and only this screen needs it

        return find_tables(self._owner.config.bind, _SEARCH)

    def _show(self, found: list[Found]) -> None:
        self._found = found
        self._outcome = Text("No table found yet. Some networks hide them, but an address always works.")
        self._tab.refresh()
        self._tab.loop.post(self._search, _REST)

    def _give_up(self, problem: Problem) -> None:
        self._outcome = problem.text
        self._tab.refresh()

    def _join_found(self, found: Found, *, watch: bool) -> None:
        self._join(found.address, self._tab.typed.get("code", "") if found.has_code else "", watch=watch)

    def _join_typed(self, *, watch: bool) -> None:
        self._join(self._tab.typed.get("address", ""), self._tab.typed.get("code", ""), watch=watch)

    def _join(self, given_address: Address | str, given_code: str, *, watch: bool) -> None:
        address, code = read_join_form(given_address, given_code)
        config = replace(self._owner.config, sits_out=watch)
        self._owner.enter(partial(join, config, address, code, GAMES), self._remedy)

    def _remedy(self, problem: Problem) -> bool:
        if isinstance(problem, CodeNeeded):
            self._tab.complain(Problem("This table has a code. Ask the host for it, and type it here."))
        elif isinstance(problem, CodeNotNeeded):
            self._tab.complain(
                Problem("That table has no code, so it may not be the one that you want. If it is, erase the code.")
            )
        return isinstance(problem, CodeNeeded | CodeNotNeeded)
