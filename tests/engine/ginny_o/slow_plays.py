"""Every play of a rack, found slowly from the rules alone. It shares no judging or scoring with the product."""

from itertools import pairwise, product

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
FACES = [rank + suit for rank in RANKS for suit in "SHDC"]
WAYS = ((0, 1), (1, 0))


def is_set(faces):
    return len({face[:-1] for face in faces}) == 1 and len(set(faces)) == len(faces)


def is_run(faces):
    if len({face[-1] for face in faces}) > 1 or len(set(faces)) < len(faces):
        return False
    low = [RANKS.index(face[:-1]) for face in faces]
    high = [rank or 13 for rank in low]
    return any({b - a for a, b in pairwise(ranks)} in ({1}, {-1}) for ranks in (low, high))


def could_be_in_a_meld(faces):
    return is_set(faces) or is_run(faces)


def is_meld(faces):
    return len(faces) >= 3 and could_be_in_a_meld(faces)


def slow_plays(position, rack, extension):
    """Each play, as a set of (square, face, is a joker), with its points."""
    rows = position.board.rows
    colours = {(row, column): rows[row][column] for row, column in product(range(len(rows)), range(len(rows[0])))}
    old = {tuple(square): (tile.face, tile.joker) for square, tile in position.tiles.items()}
    groups = _groups(old)
    found = {}
    for square, way in product(colours, WAYS):
        if square not in old:
            for new in _layings(colours, old, {}, square, way, list(rack)):
                if _is_legal(colours, old, groups, new):
                    points = sum(_points(colours, old, new, line, extension) for line in _lines(old, new))
                    found[frozenset((at, *tile) for at, tile in new.items())] = points
    return found


def _layings(colours, old, new, square, way, rack):
    """Every way to go on laying tiles from the square, for as long as the line could still become a meld."""
    while square in old:
        square = _step(square, way)
    if square not in colours:
        return
    for card in set(rack):
        rest = rack.copy()
        rest.remove(card)
        for face in FACES if card == "joker" else [card]:
            longer = new | {square: (face, card == "joker")}
            tiles = old | longer
            if could_be_in_a_meld([tiles[at][0] for at in _line(tiles, square, way)]):
                yield longer
                yield from _layings(colours, old, longer, _step(square, way), way, rest)


def _is_legal(colours, old, groups, new):
    touched = {groups[near] for square in new for near in _around(square) if near in old}
    if len(touched) > 1 or not (touched or any(colours[square] == ("R" if old else "*") for square in new)):
        return False
    tiles, lines = old | new, _lines(old, new)
    return bool(lines) and all(is_meld([tiles[square][0] for square in line]) for line in lines)


def _points(colours, old, new, line, extension):
    tiles = old | new
    in_set = is_set([tiles[square][0] for square in line])
    earlier = fresh = 0
    times = 1
    for square in line:
        face, joker = tiles[square]
        value = 0 if joker else 15 if in_set and face[0] == "A" else min(10, RANKS.index(face[:-1]) + 1)
        if square in new:
            fresh += value * {"Y": 2, "G": 3}.get(colours[square], 1)
            times *= {"R": 2, "B": 3}.get(colours[square], 1)
        else:
            earlier += value
    if any(all(square in old for square in line[at : at + 3]) for at in range(len(line) - 2)):
        return (earlier if extension == "whole-meld" else 0) + fresh * times
    return (earlier + fresh) * times


def _lines(old, new):
    tiles = old | new
    return {line for square, way in product(new, WAYS) if len(line := _line(tiles, square, way)) > 1}


def _line(tiles, square, way):
    while _step(square, way, -1) in tiles:
        square = _step(square, way, -1)
    line = []
    while square in tiles:
        line.append(square)
        square = _step(square, way)
    return tuple(line)


def _groups(tiles):
    groups = {}
    for first in tiles:
        reached = [first]
        while reached:
            if (square := reached.pop()) in tiles and square not in groups:
                groups[square] = first
                reached += _around(square)
    return groups


def _around(square):
    return [_step(square, way, by) for way in WAYS for by in (-1, 1)]


def _step(square, way, by=1):
    return square[0] + way[0] * by, square[1] + way[1] * by
