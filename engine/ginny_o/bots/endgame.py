"""With two players and an empty box, the tiles that a seat has not seen are the other's rack, so it can look ahead."""

from collections.abc import Sequence

from engine.contract import Advice, Card, View
from engine.ginny_o.generator import ScoredPlay, plays
from engine.ginny_o.moves import Pass
from engine.ginny_o.position import Position
from engine.ginny_o.scoring import Extension
from engine.ginny_o.state import GinnyOState
from engine.ginny_o.tiles import penalty, without
from engine.text import Text


def against_known_rack(view: View[GinnyOState], choices: Sequence[ScoredPlay]) -> Advice:
    state = view.state
    theirs = without(state.unplaced().elements(), view.hand)

    def lead(play: ScoredPlay | None) -> int:
        ends_game = not play and state.idle[state.after(view.seat)[0]]
        return 0 if ends_game else _lead(state.position, play, view.hand, theirs, state.extension)

    if best := max(choices if state.drawn else [*choices, None], key=lead):
        reason = Text("This scores {points}, and does best against the tiles that are left.", points=best.points)
        return Advice(best.move, reason)
    return Advice(Pass(), Text("Any play would give away more than it scores."))


def _lead(
    position: Position, play: ScoredPlay | None, ours: Sequence[Card], theirs: Sequence[Card], extension: Extension
) -> int:
    """What this play, or a pass, gains on the other seat by the end, if both then always take the most points."""
    if play:
        position, ours = position.after(play.move), without(ours, play.move.cards)
    reply = next(plays(position, theirs, extension), None)
    if play:
        return play.points + penalty(play.move.cards) - _lead(position, reply, theirs, ours, extension)
    # After a pass the other seat may end the game with a second one.
    return -max(0, _lead(position, reply, theirs, ours, extension)) if reply else 0
