"""`nodealer match`: bots against bots on the plain dealer, on all cores."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from cli import console
from cli.arguments import Arguments
from cli.cores import cores, spread
from cli.progress import Progress
from cli.table_options import check_table, read_pairs
from cli.text.language import _, plural
from engine.games import GAMES
from engine.match import confidence_interval, play_game
from engine.options import Options

_BATCH = 10  # games a job: enough to outweigh the sending, few enough to keep the bar moving


def run(arguments: Arguments) -> int:
    assert arguments.game
    rules, levels, games = GAMES[arguments.game], arguments.levels, arguments.games
    options = read_pairs(rules, arguments.options)
    check_table(rules, options, len(levels))
    work = partial(play_batch, rules.name, options, levels, arguments.seed)
    batches = (range(first, min(first + _BATCH, games)) for first in range(0, games, _BATCH))
    tally: Counter[int | None] = Counter()
    with Progress(_("Playing"), games) as progress, spread(work, batches, min(cores(), games // _BATCH)) as results:
        for winners in results:
            tally.update(winners)
            progress.reach(tally.total())
    wins = [tally[place] for place in range(len(levels))]
    if arguments.json:
        console.write_json(
            {
                "game": rules.name,
                "levels": levels,
                "seed": arguments.seed,
                "games": games,
                "wins": wins,
                "ties": tally[None],
                "intervals": [[round(end, 4) for end in confidence_interval(count, games)] for count in wins],
            }
        )
    else:
        console.show(
            plural(
                "{game}, {count} game, seed {seed}:",
                "{game}, {count} games, seed {seed}:",
                games,
                game=rules.title,
                seed=arguments.seed,
            ),
            *(_row(level, count, games) for level, count in zip(levels, wins, strict=True)),
            _("Ties, which count for nobody: {count}.", count=tally[None]),
        )
    return 0


def play_batch(game: str, options: Options, levels: Sequence[str], seed: int, numbers: range) -> list[int | None]:
    return [play_game(GAMES[game], options, levels, seed, number) for number in numbers]


def _row(level: str, wins: int, games: int) -> str:
    low, high = confidence_interval(wins, games)
    interval = _("95% confidence: {low} to {high}", low=f"{low:.1%}", high=f"{high:.1%}")
    return f"  {level:<6}  {wins:>{len(str(games))}}  {wins / games:>6.1%}  ({interval})"
