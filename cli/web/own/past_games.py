"""The games played from this home: replay one, or return to one that is unfinished."""

from functools import partial
from pathlib import Path

from cli.model.past_games import PastGame, past_games
from cli.model.recording import read_recording
from cli.text.language import _, say
from cli.web.blocks import Group, Item, Rows, Sheet, Words, button, paragraphs
from cli.web.own.owner import Owner
from cli.web.screens.replay import ReplayScreen
from cli.web.tab import Screen, Tab
from engine.games import GAMES
from engine.text import Text
from p2p.start import resume

_AT_A_TIME = 30


def return_to(owner: Owner, game: PastGame) -> None:
    owner.enter(partial(resume, owner.config, game.saved.transcript, GAMES))


class PastGamesScreen(Screen):
    def __init__(self, tab: Tab, owner: Owner) -> None:
        self._tab, self._owner, self._shown = tab, owner, _AT_A_TIME
        self._games = past_games(owner.config.home)
        self._damage = list(owner.config.home.problems().values())[:2]

    def draw(self) -> Sheet:
        rows = Group("", [Rows([self._row(game) for game in self._games[: self._shown]])])
        none = Words(_("No games yet. Those that you play will be listed here."), "lead")
        blocks = [*paragraphs((say(problem.text) for problem in self._damage), "bad"), rows if self._games else none]
        more = button("more", _("More"), lambda: setattr(self, "_shown", self._shown + _AT_A_TIME))
        return Sheet("past", _("Past games"), blocks=blocks, buttons=[more] * bool(self._games[self._shown :]))

    def _row(self, game: PastGame) -> Item:
        key, transcript = game.saved.folder.name, game.saved.transcript
        assert transcript
        buttons = [
            button(f"replay:{key}", _("Watch again"), partial(self._replay, transcript)),
            *[button(f"resume:{key}", _("Resume"), partial(return_to, self._owner, game), "primary")] * game.can_resume,
        ]
        return Item(f"{game.title} · {game.started:%Y-%m-%d %H:%M}", game.describe_scores(), buttons=buttons)

    def _replay(self, transcript: Path) -> None:
        job = partial(read_recording, self._owner.config.home, transcript)
        self._tab.wait_for(Text("Checking every proof in the transcript."), job, partial(ReplayScreen, self._tab))
