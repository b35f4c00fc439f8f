"""Spicy as data for the page: the hand, what each card may be declared as, and the moves that need no card."""

import msgspec

from cli.games.spicy.sentences import card_name, spice_name
from cli.games.spicy.web_table import draw_middle, draw_pile, draw_seats
from cli.model.table import Table
from cli.text.language import _, say
from cli.web.scene import WebGame, WebScene
from engine.contract import Card, Move, Priority, Wait
from engine.spicy.cards import DECK, FACES, SPICES, Declaration, Trait, in_order
from engine.spicy.moves import Challenge, Copy, Pass, Play
from engine.spicy.state import SpicyState, describe, false_traits
from engine.text import Problem

_COPY = "copy"


class _Laying(msgspec.Struct):
    """The first card is declared as `claim`, or is a copy. Any others are slipped under it."""

    cards: list[Card]
    claim: str


def draw(scene: WebScene) -> dict[str, object]:
    table, state = scene.table, scene.table.state
    assert isinstance(state, SpicyState)
    hand = in_order(table.hand)
    claims = _claims(table, state) if table.plays else {}
    return {
        "subject": table.choice.subject if table.choice else None,
        "variants": [variant.name for variant in state.variants],
        "seats": draw_seats(table.settled(scene.now)),
        "pile": draw_pile(state),
        "middle": draw_middle(table, state, scene.now),
        "hand": hand,
        "claims": [_draw_claim(state, hand, claim, declared) for claim, declared in claims.items()],
        "moves": _plain_moves(table, state) if table.plays else [],
        "prompt": _prompt(table, state) if table.plays else "",
        "hint": scene.hint and _draw_hint(scene.hint),
    }


def read_move(table: Table, value: object) -> Move:
    if isinstance(value, str):
        return table.rules.parse(value)
    try:
        laying = msgspec.convert(value, _Laying)
    except msgspec.ValidationError:
        laying = None
    if not (laying and laying.cards and set(laying.cards) <= set(DECK) and laying.claim in (*FACES, _COPY)):
        raise Problem("That is not a move.")
    cards = tuple(laying.cards)
    return Copy(cards=cards) if laying.claim == _COPY else Play(FACES[laying.claim], cards=cards)


def words() -> dict[str, str]:
    return {
        **{card: card_name(card) for card in DECK},
        **{spice: spice_name(spice) for spice in SPICES},
        "wild": _("wild"),
        "number": _("number"),
        "spice": _("spice"),
        "copy": _("copy"),
        "needsNoLie": _("{card}, needs no lie", card="{card}"),
        "declare": _("What do you say it is?"),
        "lay": _("Lay {card} and say “{declared}”.", card="{card}", declared="{declared}"),
        "sayIt": _("Say “{declared}”", declared="{declared}"),
        "slip": _("Slip under"),
        "maySlip": _("You may slip up to two more cards under the 5, and draw as many."),
        "slipped": _("Slip under it: {cards}.", cards="{cards}"),
    }


def _claims(table: Table, state: SpicyState) -> dict[str, Declaration]:
    claims = {str(each): each for each in state.declarations()} if table.may(Priority.TURN) else {}
    if state.top and table.may(Priority.CUT_IN):
        claims[_COPY] = state.top.declared
    return claims


def _draw_claim(state: SpicyState, hand: tuple[Card, ...], claim: str, declared: Declaration) -> dict[str, object]:
    lies = {card: false_traits(card, declared, state.variants) for card in hand}
    return {
        "claim": claim,
        "declared": str(declared),
        "under": state.cards_under(declared),
        "lies": {card: len(traits) for card, traits in lies.items()},
        "risks": {card: describe_risk(traits, copy=claim == _COPY) for card, traits in lies.items()},
    }


def describe_risk(lies: tuple[Trait, ...], *, copy: bool) -> str:
    if lies and copy:
        return _("That is a lie, and any challenge would catch it.")
    return {
        (): _("That is the truth."),
        (Trait.NUMBER,): _("The number is a lie, but the spice is true."),
        (Trait.SPICE,): _("The spice is a lie, but the number is true."),
    }.get(lies, _("Both halves are a lie."))


def _plain_moves(table: Table, state: SpicyState) -> list[dict[str, str]]:
    labels: dict[Move, str] = {}
    if state.top and state.top.copy:
        labels[Challenge(None)] = _("Not a true copy!")
    else:
        labels |= {Challenge(Trait.NUMBER): _("Not that number!"), Challenge(Trait.SPICE): _("Not that spice!")}
    labels |= {Pass(): _("Pass and draw"), Wait(): _("Let it go")}
    return [
        {"value": str(move), "label": label, "tone": "danger" if isinstance(move, Challenge) else ""}
        for move, label in labels.items()
        if table.may(move.priority)
    ]


def _prompt(table: Table, state: SpicyState) -> str:
    top = state.top
    if isinstance(table.sent, Play | Pass) and top and top.open:
        return _("Your move goes ahead once the others have had time to challenge.")
    if table.sent:
        return ""
    if table.may(Priority.TURN):
        choices = say(describe(state.declarations())) if top else _("1, 2 or 3 of any spice")
        honest = any(
            not false_traits(card, each, state.variants) for card in table.hand for each in state.declarations()
        )
        advice = _("Those marked ✓ need no lie.") if honest else _("You must bluff, or pass.")
        return _("Pick any card: you will declare it as {choices}.", choices=choices) + " " + advice
    if not (top and table.may(Priority.CHALLENGE)):
        return ""
    if top.last:
        advice = _("It is a last card: if it stands, it earns a trophy.")
    elif top.copy:
        advice = _("A copy must be right in both number and spice.")
    elif table.may(Priority.CUT_IN):
        advice = _("Challenge it, or pick a card to copy it.")
    else:
        advice = _("If not, which is the lie: number or spice?")
    return _("Is that really {card}?", card=card_name(str(top.declared))) + " " + advice


def _draw_hint(move: Move) -> dict[str, object]:
    return {"move": str(move), "cards": move.cards, "claim": str(move.declared) if isinstance(move, Play) else _COPY}


WEB = WebGame(draw, read_move)
