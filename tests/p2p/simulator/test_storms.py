import pytest

from tests.p2p.simulator.storm import storm

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("first", range(0, 60, 15))
def test_games_in_bad_weather_keep_every_guarantee(first):
    for seed in range(first, first + 15):
        storm(seed)


@pytest.mark.parametrize("seed", range(4))
def test_they_do_with_the_real_proofs_too(seed):
    storm(seed, real=True)


def test_a_seed_replays_exactly():
    assert storm(4) == storm(4) != storm(6)
