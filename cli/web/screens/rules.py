"""How to play: a primer, this table's options, and the full rules."""

from collections.abc import Sequence

from cli.text.game_text import Section, game_text
from cli.text.language import _
from cli.text.rulebook import legend
from cli.web.blocks import Block, Group, Sheet, Words, paragraphs, picker
from cli.web.tab import Screen
from engine.contract import Rules
from engine.games import GAMES


class RulesScreen(Screen):
    """With no `about_table`, the reader may turn to any game."""

    def __init__(self, rules: Rules, about_table: Sequence[str] = ()) -> None:
        self._game, self._about_table = rules.name, about_table

    def draw(self) -> Sheet:
        text, titles = game_text(self._game), {name: GAMES[name].title for name in GAMES}
        games = picker("game", _("Game"), titles, self._game, lambda game: setattr(self, "_game", game))
        blocks: list[Block] = [
            *[games] * (not self._about_table),
            Words(text.pitch(), "lead"),
            *paragraphs(text.primer()),
            *[Group(_("This table"), paragraphs(self._about_table), folded=True)] * bool(self._about_table),
            Group(_("Full rules"), [Words(legend(), "muted"), *map(_section, text.rules())]),
        ]
        return Sheet("rules", _("How to play"), titles[self._game], blocks)


def _section(section: Section) -> Group:
    lines = [line for paragraph in section.paragraphs for line in paragraph.split("\n")]
    return Group(section.title, [*paragraphs(lines), *paragraphs(["\n".join(section.example)], "pre")], folded=True)
