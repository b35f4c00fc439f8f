"""What the hard bot would do."""

from collections.abc import Sequence
from random import Random

from engine.contract import Advice, Rules
from p2p.judge.events import Moment
from p2p.notices import Asked


def advise(rules: Rules, moments: Sequence[Moment], asked: Asked) -> Advice:
    """A new bot is told the whole game each time, so asking twice gives the same answer. It may take a while."""
    bot = rules.bots["hard"](asked.view.seat, Random(len(moments)))
    for moment in moments:
        bot.see(moment.event)
    return bot.choose(asked.view)
