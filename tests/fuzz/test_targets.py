from random import Random

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_parser_survives_seeded_damage_to_good_input(name):
    target, make_seeds = TARGETS[name]
    dice, seeds = Random(0), list(make_seeds())
    assert seeds
    for seed in seeds:
        target(seed)
    for _ in range(150):
        seed = dice.choice(seeds)
        at = dice.randrange(len(seed))
        target(seed[:at] + dice.randbytes(dice.randrange(3)) + seed[at + dice.randrange(3) :])
