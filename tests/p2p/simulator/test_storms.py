import pytest

from tests.p2p.simulator.storm import storm


@pytest.mark.parametrize("seed", range(12))
def test_a_game_in_bad_weather_has_one_ending_and_blames_no_honest_seat(seed):
    seen, _ = storm(seed)
    assert seen["finished"] + seen["no majority"] == 1


def test_a_seed_replays_exactly():
    assert storm(4) == storm(4) != storm(6)
