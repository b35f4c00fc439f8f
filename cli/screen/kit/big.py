"""Large letters, three rows high, made of half blocks."""

_SHAPES = {
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# .## ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# .#. .#.",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "?": "### ..# .## ... .#.",
    "a": ".##. #..# #### #..# #..#",
    "d": "###. #..# #..# #..# ###.",
    "e": "#### #... ###. #... ####",
    "l": "#... #... #... #... ####",
    "n": "#..# ##.# #.## #..# #..#",
    "o": ".##. #..# #..# #..# .##.",
    "r": "###. #..# ###. #.#. #..#",
}
_BLOCKS = {"##": "█", "#.": "▀", ".#": "▄", "..": " "}


def big(text: str, *, plain: bool) -> list[str]:
    """ASCII has no blocks, so there the text keeps its size."""
    if plain:
        return ["", text.upper(), ""]
    dots = [".".join(row) for row in zip(*(_SHAPES[letter].split() for letter in text), strict=True)]
    dots.append("." * len(dots[0]))
    return ["".join(_BLOCKS[a + b] for a, b in zip(dots[y], dots[y + 1], strict=True)) for y in (0, 2, 4)]
