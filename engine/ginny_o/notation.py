"""Reading Ginny-O's moves as people type them, in English or Polish."""

import re

from engine.contract import HIDDEN, Card, Move
from engine.ginny_o.board import Direction, Square
from engine.ginny_o.moves import Discard, Draw, Exchange, Pass, Place
from engine.ginny_o.tiles import JOKER, RANKS, Tile, in_order
from engine.text import BadNotation
from engine.typed import few_enough, meaning, words


def _spellings(**spellings: str) -> dict[str, str]:
    return {word: meant for meant, typed in spellings.items() for word in typed.split()}


_BARE = _spellings(draw="draw dobierz dobieram ciagnij") | dict.fromkeys(("pass", "pas", "pasuj", "pasuje"), "pass")
_WITH_TILES = _spellings(
    place="place play put poloz wyloz uloz zagraj",
    discard="discard odrzuc wyrzuc",
    exchange="exchange swap x wymien wymiana",
)
_DIRECTIONS = _spellings(across="across right horizontal poziomo", down="down vertical pionowo")
_RANKS = {rank.lower(): rank for rank in RANKS} | {"t": "10"}
_RANKS |= _spellings(A="ace as", J="jack walet w", Q="queen dama d", K="king krol")
_SUITS = _spellings(S="spades pik ♠ ♤", H="hearts kier ♥ ♡", D="diamonds karo ♦ ♢", C="clubs trefl ♣ ♧")
_JOKERS = ("joker", "dzoker", "jok", "jo", "jk", "*", "🃏")


def parse(line: str) -> Move:
    verb, *rest = words(line) or [""]
    # What follows settles a short verb: "d" draws and "d 7h" discards, "p" passes and "p h8 7h" places.
    match meaning(verb, _WITH_TILES if rest else _BARE) or meaning(verb, _BARE | _WITH_TILES):
        case "draw" if not rest:
            return Draw()
        case "pass" if not rest:
            return Pass()
        case "place":
            return _place(rest)
        case "discard":
            if len(cards := _cards(rest)) != 1:
                raise BadNotation("Name one tile to discard, such as 'discard 7H'.")
            return Discard(cards=cards)
        case "exchange":
            if not (cards := _cards(rest)):
                raise BadNotation("Name the tiles to exchange, such as 'exchange 7H KS'.")
            return Exchange(cards=in_order(cards))
    raise BadNotation(
        "'{line}' is not a move. Try 'draw', 'place G8 across 7H 8H 9H', 'discard 7H', 'exchange 7H KS' or 'pass'.",
        line=line.strip()[:40],
    )


def _place(typed: list[str]) -> Place:
    square = re.fullmatch(r"([a-z])0?([1-9][0-9]?)", typed[0]) if typed else None
    # "ac" is the ace of clubs, though "across" begins with it.
    direction = meaning(typed[1], _DIRECTIONS) if typed[1:] and typed[1] != "ac" else None
    tiles = _tiles(typed[2 if direction else 1 :]) if square else ()
    if not square or not tiles:
        raise BadNotation("Name a square, a direction and your tiles, such as 'place G8 across 7H 8H 9H'.")
    if tiles[1:] and not direction:
        raise BadNotation("Say 'across' or 'down' after the square.")
    return Place(Square(int(square[2]) - 1, ord(square[1]) - ord("a")), Direction(direction or "across"), tiles)


def _tiles(typed: list[str]) -> tuple[Tile, ...]:
    pieces, tiles = _pieces(typed), []
    while pieces:
        if pieces[0] in (*_JOKERS, "j") and pieces[1:2] == ["="] and pieces[2:]:
            del pieces[:2]
            tiles.append(Tile(_take_face(pieces), joker=True))
        elif pieces[0] in _JOKERS:
            raise BadNotation("Say what the joker stands for, such as 'joker=8H'.")
        else:
            tiles.append(Tile(_take_face(pieces)))
    return tuple(few_enough(tiles))


def _cards(typed: list[str]) -> tuple[Card, ...]:
    pieces, cards = _pieces(typed), []
    while pieces:
        if pieces[0] == HIDDEN or pieces[0] in _JOKERS:
            cards.append(HIDDEN if pieces.pop(0) == HIDDEN else JOKER)
        else:
            cards.append(_take_face(pieces))
    return tuple(few_enough(cards))


def _pieces(typed: list[str]) -> list[str]:
    text = " ".join({"jako": "=", "of": ""}.get(word, word) for word in typed)
    return re.findall(r"=|[^\s=_-]+", text.replace(":", "="))


def _take_face(pieces: list[str]) -> Card:
    """A tile's rank and suit may be joined, or have a dash or a space between them."""
    first = pieces.pop(0)
    if first in _RANKS and pieces and (suit := meaning(pieces[0], _SUITS)):
        pieces.pop(0)
        return _RANKS[first] + suit
    for cut in range(1, len(first)):
        if first[:cut] in _RANKS and (suit := meaning(first[cut:], _SUITS)):
            return _RANKS[first[:cut]] + suit
    raise BadNotation(
        "'{tile}' is not a tile. Tiles are a rank and a suit, such as AS, 10H, JD or QC, or a joker.", tile=first[:40]
    )
