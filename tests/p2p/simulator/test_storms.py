import pytest

from tests.p2p.simulator.stand_ins import stand_in_proofs
from tests.p2p.simulator.storm import Storm, storm
from tests.p2p.simulator.world import seeded_secrets

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("first", range(0, 60, 15))
def test_games_in_bad_weather_keep_every_guarantee(first):
    for seed in range(first, first + 15):
        storm(seed)


@pytest.mark.parametrize("seed", range(4))
def test_they_do_with_the_real_proofs_too(seed):
    storm(seed, real=True)


def test_two_cheats_who_part_a_leaver_from_the_players_leave_a_conviction_of_that_step():
    with seeded_secrets(seed := 602155), stand_in_proofs():
        (weathered := Storm(seed, real=False)).play()
        reports = [node.report() for node in weathered.oracle.running]
    assert [report.finished for report in reports] == [True, False, True]
    for report in reports:
        assert [(each.seat, each.evidence[0].position.slot) for each in report.convictions] == [(3, (2, 4))]


def test_a_seed_replays_exactly():
    assert storm(4) == storm(4) != storm(6)
