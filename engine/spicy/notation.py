"""Reading Spicy's moves as people type them, in English or Polish."""

import re

from engine.contract import HIDDEN, Card, Move, Wait
from engine.spicy.cards import FACES, WILD_NUMBER, WILD_SPICE, Trait
from engine.spicy.moves import Challenge, Copy, Pass, Play
from engine.text import BadNotation
from engine.typed import few_enough, meaning, refuse_range, spellings, words

_LAYING = {"play": "play", "zagraj": "play", "graj": "play", "copy": "copy", "kopiuj": "copy", "skopiuj": "copy"}
_BARE = {"pass": "pass", "pas": "pass", "pasuj": "pass", "wait": "wait", "czekaj": "wait", "odpusc": "wait"}
# "c" is spelt out here, because "czekaj" would make it ambiguous.
_CHALLENGE = dict.fromkeys(("c", "challenge", "sprawdz", "sprawdzam"), "challenge")
# Only in full, so that they make no short form ambiguous.
_OTHER_VERBS = spellings(
    play="lay put gram zagrywam klade kladz poloz wykladam",
    copy="kopiuje",
    wait="czekam poczekaj odpuszczam wierze",
    challenge="sprawdzic",
) | {"pasuje": "pass"}
_SPICES = {"chili": "chili", "chilli": "chili", "wasabi": "wasabi", "pepper": "pepper", "pieprz": "pepper"}
_TRAITS = {
    **dict.fromkeys(("number", "numer", "liczba", "liczbe"), Trait.NUMBER),
    **dict.fromkeys(("spice", "przyprawa", "przyprawe"), Trait.SPICE),
}
_WILD = ("wild", "w", "dzika", "joker")
_WHOLE_CARDS = {"wn": WILD_NUMBER, "wildnumber": WILD_NUMBER, "ws": WILD_SPICE, "wildspice": WILD_SPICE, HIDDEN: HIDDEN}
_AS, _WITH = ("as", "jako"), ("with", "z")
_RANGE = re.compile(r"(?<![0-9])(?=([0-9]+)[ -]?([a-z]+) ?- ?([0-9]+)[ -]?([a-z]+))")
_SMALL_WORDS = ("and", "i", "oraz", "the")


def parse(line: str) -> Move:
    verb, *rest = words(line) or [""]
    verb, rest = _OTHER_VERBS.get(verb, verb), [word for word in rest if word not in _SMALL_WORDS]
    # What follows settles a short verb: "p" passes and "p 7w" plays, "c n" challenges and "c 7w" copies.
    trait = meaning(rest[0], _TRAITS) if len(rest) == 1 else None
    expected = _CHALLENGE if trait else _LAYING if rest else _BARE | _CHALLENGE
    match meaning(verb, expected) or meaning(verb, _LAYING | _BARE | _CHALLENGE):
        case "pass" if not rest:
            return Pass()
        case "wait" if not rest:
            return Wait()
        case "challenge" if trait or not rest:
            return Challenge(trait)
        case "challenge":
            raise BadNotation("Name a trait: 'challenge number' or 'challenge spice'.")
        case "play":
            return _play(rest)
        case "copy":
            laid, slipped = _laid_and_slipped(rest)
            if len(laid) != 1:
                raise BadNotation("Name one card to copy with, such as 'copy 7-wasabi'.")
            return Copy(cards=(*laid, *slipped))
    raise BadNotation(
        "'{line}' is not a move. Try 'play 7-wasabi as 5-chili', 'pass', 'challenge number' or 'wait'.",
        line=line.strip()[:40],
    )


def _play(typed: list[str]) -> Play:
    """One card alone is a true declaration, but not beside an "as": that is a bluff typed halfway."""
    laid, slipped = _laid_and_slipped(typed)
    cut = next((place for place, word in enumerate(typed) if word in _AS), None)
    misplaced_as = cut is not None and (len(laid) != 2 or _laid_and_slipped(typed[:cut]) != (laid[:1], []))
    if len(laid) not in (1, 2) or misplaced_as:
        raise BadNotation("Name a card and what you declare, such as 'play 7-wasabi as 5-chili'.")
    if laid[-1] not in FACES:
        raise BadNotation("Declare a number and a spice, such as 'play wild-number as 5-chili'.")
    return Play(FACES[laid[-1]], cards=(laid[0], *slipped))


def _laid_and_slipped(typed: list[str]) -> tuple[list[Card], list[Card]]:
    cut = next((place for place, word in enumerate(typed) if word in _WITH), len(typed))
    for first, spice, last, last_spice in _RANGE.findall(" ".join(typed[cut + 1 :])):
        if meaning(spice, _SPICES) == meaning(last_spice, _SPICES) and abs(int(first) - int(last)) > 1:
            refuse_range(first + spice, last + last_spice)
    return _cards([word for word in typed[:cut] if word not in _AS]), _cards(typed[cut + 1 :])


def _cards(typed: list[str]) -> list[Card]:
    """A card's two halves may be joined, or have a dash or a space between them."""
    pieces = re.findall(r"[0-9]+|\?|[^\s0-9?_-]+", " ".join(typed))
    cards = []
    while pieces:
        first = pieces.pop(0)
        if first in _WHOLE_CARDS:
            cards.append(_WHOLE_CARDS[first])
            continue
        second = pieces.pop(0) if pieces else ""
        card = f"wild-{meaning(second, _TRAITS)}" if first in _WILD else f"{first}-{meaning(second, _SPICES)}"
        if card not in (*FACES, WILD_NUMBER, WILD_SPICE):
            raise BadNotation(
                "'{card}' is not a card. Cards are 1 to 10 in chili, wasabi or pepper, wild-number and wild-spice.",
                card=f"{first} {second}".strip()[:40],
            )
        cards.append(card)
    return few_enough(cards)
