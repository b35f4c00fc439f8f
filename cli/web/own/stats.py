"""The owner's record: in each game, and against each friend."""

from cli.model.stats import GameRecord, Stats
from cli.text.game_story import game_story
from cli.text.language import _
from cli.web.blocks import Block, Group, Item, Rows, Sheet, paragraphs
from cli.web.tab import Screen
from engine.games import GAMES


class StatsScreen(Screen):
    def __init__(self, stats: Stats) -> None:
        self._stats = stats

    def draw(self) -> Sheet:
        stats = self._stats
        blocks: list[Block] = [
            *paragraphs(stats.describe()[:1], "lead"),
            *paragraphs([_("Unfinished: {count}.", count=stats.unfinished)] * bool(stats.unfinished), "muted"),
            *map(_draw_game, stats.by_game),
        ]
        if stats.friends:
            blocks.append(Group(_("Against friends"), paragraphs(friend.describe() for friend in stats.friends)))
        return Sheet("stats", _("Statistics"), blocks=[*blocks, *paragraphs(stats.warnings(), "bad")])


def _draw_game(record: GameRecord) -> Group:
    counts = {_("Games"): record.games, _("Wins"): record.wins}
    counts |= {
        feat.label[:1].upper() + feat.label[1:]: record.feats[feat.name] for feat in game_story(record.game).feats()
    }
    return Group(GAMES[record.game].title, [Rows([Item(label, value=str(count)) for label, count in counts.items()])])
