"""The move generator and the hard bots, on positions from seeded games."""

from itertools import islice
from random import Random

from engine.contract import Setup
from engine.dealer import PlainDealer, play_out
from engine.games import GAMES
from engine.options import read_options
from tests.benchmark.unit import Row, in_M, percentile_99, timed


class Timed:
    def __init__(self, bot, times):
        self.see, self._bot, self._times = bot.see, bot, times

    def choose(self, view):
        advice = []
        self._times.append(timed(lambda: advice.append(self._bot.choose(view))))
        return advice[0]


def game(name, seed, level, times, options=()):
    """Gives the dealer at each ask."""
    rules, players = GAMES[name], 2 + seed % 3
    dealer = PlainDealer(
        rules.start(Setup(players, read_options(rules.options, dict(options)), None, seed)), Random(seed)
    )
    bots = [Timed(rules.bots[level](seat, Random(seed)), times) for seat in range(players)]
    return (dealer for _ in play_out(dealer, bots))


def racks(jokers):
    """Real racks of eight from the middle of games, with this many jokers in place of other tiles."""
    for seed in range(12):
        views = [dealer.view(*dealer.ask.choices) for dealer in game("ginny-o", seed, "normal", [], {"jokers": "4"})]
        views = [view for view in views if len(view.hand) == 8]
        for view in islice(views, len(views) // 3, 2 * len(views) // 3, 2):
            plain = [tile for tile in view.hand if tile != "joker"][: 8 - jokers]
            if len(plain) + jokers == 8:
                yield view.state, (*plain, *["joker"] * jokers)


def rows():
    times = [timed(lambda state=state, rack=rack: list(state.plays(rack))) for state, rack in racks(1)]
    yield in_M(f"all Ginny-O plays for a rack of eight with one joker, worst of {len(times)}", times, 1000, max)
    times = [timed(lambda state=state, rack=rack: state.moves(state.turn, rack)) for state, rack in racks(4)]
    yield Row(
        f"the `moves` list for a rack with four jokers, worst of {len(times)}",
        max(each.seconds for each in times),
        "s",
        1,
    )
    for name, games in (("spicy", 20), ("ginny-o", 12)):
        times = []
        for seed in range(games):
            list(game(name, seed, "hard", times))
        work = f"a hard bot's decision in {GAMES[name].title}, 99th percentile of {len(times):,}"
        yield in_M(work, times, 10_000, percentile_99)
