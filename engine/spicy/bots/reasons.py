"""Why the hard bot makes a move, in one line, for the player who asks for a hint."""

from engine.spicy.bots.claims import Claim
from engine.spicy.state import SpicyState, Top
from engine.text import Text


def to_lay(claim: Claim, caught: float, *, raids: bool, last: bool) -> Text:
    if not claim.false:
        return Text("It is true, so the trophy is safe.") if last else Text("It is true, so no challenge can hurt.")
    risk = _percent(caught)
    if last:
        return Text("Bluff for the trophy: the risk of being caught is about {risk}%.", risk=risk)
    if raids:
        return Text("Bluff to raid the stack: the risk of being caught is about {risk}%.", risk=risk)
    if len(claim.false) == 1 and not claim.copy:
        return Text("It is half true: the risk of being caught is about {risk}%.", risk=risk)
    return Text("Bluff to shed a card: the risk of being caught is about {risk}%.", risk=risk)


def to_pass(state: SpicyState) -> Text:
    if state.until_end == 1:
        return Text("This draw ends the game, and playing on would not help you.")
    return Text("Playing a card now would risk more than drawing one costs.")


def to_challenge(top: Top, lie: float) -> Text:
    if top.last:
        return Text("A trophy is at stake, and this challenge wins about {chance}% of the time.", chance=_percent(lie))
    return Text("This challenge wins about {chance}% of the time, which is worth the risk.", chance=_percent(lie))


def to_wait(lie: float) -> Text:
    return Text("A challenge would win about {chance}% of the time: not enough here.", chance=_percent(lie))


def _percent(chance: float) -> int:
    """It is an estimate, so it comes in fives and is never certain."""
    return min(max(5 * round(20 * chance), 5), 95)
