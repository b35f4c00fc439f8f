"""A new pile, after a seat has gone out with its key.

The remaining seats shuffle a fresh deck, and a list of all the cards that they have or that lie face up. Blinding
and decrypting both gives each card a tag, and the fresh cards whose tags are not in that list are the new pile.
Every seat mixes each list and blinds it, so one honest seat is enough for a tag to say nothing about its card.
"""

from collections.abc import Sequence

from crypto.blinding import blind, read_blinded
from crypto.cards import Locked, card_point
from crypto.group import total
from engine.contract import Seat
from p2p.judge.evidence import Offence
from p2p.judge.message import Kind
from p2p.judge.rounds import Keys, Round, Rounds, Task, lock_for_all, share, shuffle
from p2p.judge.versions import Version


def open_list(keys: Keys, indexes: Sequence[int]) -> list[Locked]:
    """These cards in locked form, but with no secret randomness, so every seat computes the same list."""
    joint = total(keys.values())
    return [Locked.openly(card_point(index), joint) for index in indexes]


def rebuild(
    version: Version, keys: Keys, size: int, hidden: Sequence[tuple[Locked, Seat]], face_up: Sequence[int]
) -> Rounds[list[Locked]]:
    fresh = yield from shuffle(Task.REBUILD, keys, open_list(keys, range(size)))
    if not hidden and not face_up:
        return fresh
    copies = yield from lock_for_all(Task.REBUILD, version, keys, hidden)
    in_play = yield from shuffle(Task.REBUILD, keys, copies + open_list(keys, face_up))

    blinded = fresh + in_play
    for seat in keys:
        blinded = (yield _blinding(seat, blinded))[seat]
    shares = yield from share(Task.REBUILD, version, keys, [(card, keys) for card in blinded])
    tags = [card.unlock(point).c2 for card, point in zip(blinded, shares, strict=True)]

    struck = set(tags[size:])
    return [card for card, tag in zip(fresh, tags[:size], strict=True) if tag not in struck]


def _blinding(seat: Seat, cards: list[Locked]) -> Round:
    return Round(
        Task.REBUILD,
        [seat],
        write=lambda me: (Kind.BLIND, blind(me.context, cards)),
        read=lambda message: read_blinded(message.context, cards, *message.parts(Kind.BLIND, 1)),
        offence=Offence.FALSE_BLINDING,
    )
