import pytest

from tests.p2p.simulator.storm import storm
from tests.soak import how_many

pytestmark = pytest.mark.slow
# The first four reach corners that about one storm in 200 does. test_search.py fails if a change has moved them.
SEEDS = (213, 236, 468, 531, *range(how_many(40, 1000)))


@pytest.mark.parametrize("share", range(4))
def test_games_in_bad_weather_keep_every_guarantee(share):
    for seed in SEEDS[share::4]:
        storm(seed)


@pytest.mark.parametrize("seed", range(how_many(3, 40)))
def test_they_do_with_the_real_proofs_too(seed):
    storm(seed, real=True)


def test_voters_who_declined_each_other_are_not_blamed_while_a_leave_that_fits_nowhere_bars_another_attempt():
    storm(9201563)


def test_two_honest_parties_leave_a_fork_at_which_a_later_convict_keeps_declining():
    assert storm(14000238)[0]["ended"]


def test_an_honest_majority_stays_together_at_a_fork_at_which_a_later_convict_keeps_declining():
    assert storm(21003451)[0]["ended"]


def test_a_mix_that_is_due_while_a_convict_is_in_makes_no_step_final_that_its_ballot_replaces():
    assert storm(22007085)[0]["ended"]


@pytest.mark.parametrize("seed", [27000731, 27008007], ids=["a conviction", "a leave"])
def test_two_honest_parties_do_not_follow_a_void_halt_to_a_fork_that_would_undo_a_proof(seed):
    assert storm(seed)[0]["ended"]


def test_a_voter_makes_no_step_final_that_a_ballot_with_its_vote_has_replaced_elsewhere():
    assert storm(27011159)[0]["ended"]


def test_a_fork_is_found_although_one_side_cannot_halt_for_a_leave_that_fits_only_the_other():
    assert storm(16004233)[0]["ended"]


def test_a_lone_honest_party_does_not_wait_at_a_fork_for_the_vote_of_a_later_convict():
    assert storm(17014138)[0]["ended"]


def test_a_restart_on_a_slow_network_with_a_party_missing_makes_nobody_overdue():
    assert storm(20001088)[0]["ended"]


def test_nobody_is_blamed_for_an_acknowledgement_that_they_may_not_give_while_a_convict_is_in():
    storm(1619)


def test_a_seed_replays_exactly():
    assert storm(4) == storm(4) != storm(6)
