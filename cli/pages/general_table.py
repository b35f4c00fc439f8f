"""The general table, for any game that has no skin: pick cards, and then choose a move that uses them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cli.model.table import Table
from engine.contract import Card, Move
from engine.game_text import Layout
from engine.language import _, say
from engine.text import IllegalMove

MOVES_OFFERED = 30


@dataclass(frozen=True)
class Offer:
    """What a player can do with the cards that they have picked. Cards are known by their places in `layout.hand`."""

    layout: Layout
    picked: tuple[int, ...]
    usable: frozenset[int]  # some move takes the card
    moves: Sequence[tuple[Move, str]]  # those that use just the picked cards, each with its label
    prompt: str


def make_offer(table: Table, picked: Sequence[int] = ()) -> Offer:
    """Picks that no move would use together are dropped, the oldest first. So any list of numbers will do."""
    layout = table.text.layout(table.view, table.names)
    hand, legal = layout.hand, table.moves() if table.plays else []
    needs = [Counter(cards) for cards in {tuple(sorted(move.cards)) for move in legal}]
    cards_used = {card for need in needs for card in need}
    usable = frozenset(place for place, card in enumerate(hand) if card in cards_used)
    kept = [place for place in dict.fromkeys(picked) if place in usable]
    while kept and not any(Counter(hand[place] for place in kept) <= need for need in needs):
        del kept[0]
    cards = sorted(hand[place] for place in kept)
    moves = [move for move in legal if sorted(move.cards) == cards][:MOVES_OFFERED]
    labelled = [(move, table.text.describe_move(move).rstrip(".")) for move in moves]
    prompt = layout.prompt or (_("Pick the cards for your move.") if usable else _("Choose your move."))
    if picked and picked[-1] in range(len(hand)) and picked[-1] not in usable:
        prompt = _why_not(table, legal, hand[picked[-1]]) or prompt
    return Offer(layout, tuple(kept), usable, labelled, prompt if legal else "")


def _why_not(table: Table, legal: Sequence[Move], card: Card) -> str:
    """What the rules say against a card, when it takes the place of another in a move that is legal."""
    if example := next((move for move in legal if len(move.cards) == 1), None):
        try:
            table.view.check(replace(example, cards=(card,)))
        except IllegalMove as illegal:
            return say(illegal.text)
    return ""
