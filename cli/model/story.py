"""What a game is remembered for. It all comes from what everyone saw, so it is the same on every screen."""

from collections.abc import Sequence

from cli.text.game_story import game_story
from cli.text.game_text import Names
from cli.text.phrase import marked
from engine.contract import Event
from p2p.judge.events import Moment


def tell(game: str, moments: Sequence[Moment], names: Names) -> list[str]:
    """At most three sentences, each a `Phrase`."""
    return game_story(game).tell(_public(moments), marked(names)) if moments else []


def count_feats(game: str, moments: Sequence[Moment], seats: int) -> list[dict[str, int]]:
    """For each seat, how much it has of each of the game's feats."""
    story = game_story(game)
    feats = {feat.name: feat for feat in story.feats()}
    counts = [dict.fromkeys(feats, 0) for _seat in range(seats)]
    for event in _public(moments):
        for seat, name, amount in story.credit(event):
            counts[seat][name] = feats[name].combine(counts[seat][name], amount)
    return counts


def highlights(game: str, moments: Sequence[Moment]) -> list[int]:
    """Where a replay shows a challenge or a big play, as the counts that `Recording.at` takes."""
    return [place + 1 for place in game_story(game).highlights(_public(moments))]


def next_highlight(game: str, moments: Sequence[Moment], count: int, *, back: bool = False) -> int:
    """The count to jump to from this one. Beyond the last highlight lies the end, and before the first the start."""
    counts = highlights(game, moments)
    if back:
        return max((each for each in counts if each < count), default=1)
    return min((each for each in counts if each > count), default=len(moments))


def _public(moments: Sequence[Moment]) -> list[Event]:
    return [moment.event.public() for moment in moments]
