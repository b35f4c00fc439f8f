"""The timers alone, with peers that can always be heard."""

from types import SimpleNamespace

import pytest

from p2p.party.silence import Hindrance, Silence, Wait


def overdue_after(*spells):
    """Each spell is so many seconds, and who hinders a ballot in them. A party may hinder for 5 + 12 seconds."""
    peers = {party: SimpleNamespace(is_reachable=lambda now: True, status=None) for party in (1, 2)}
    silence, now = Silence(0, peers, 0), 0
    for seconds, hindering in spells:
        for _ in range(seconds):
            now += 1
            silence.time(Wait("one wait", 5, (), {}, [Hindrance(party, 3) for party in hindering]), now)
    return silence.overdue


def test_short_spells_of_hindering_add_up():
    assert overdue_after(*[(1, {2}), (3, {1})] * 10) == {1}


def test_a_party_that_ends_a_long_spell_of_hindering_has_its_time_again_but_only_once():
    deaf_for_a_while = [(20, {1}), (2, {2})]
    assert overdue_after(*deaf_for_a_while, (1, {1})) == set()
    assert overdue_after(*deaf_for_a_while * 2, (1, {1})) == {1}


def test_a_holdout_has_its_whole_time_for_each_party_that_it_spares():
    peers = {party: SimpleNamespace(is_reachable=lambda now: True, status=None) for party in (1, 2, 3)}
    silence, overdue_at = Silence(0, peers, 0), []
    for now in range(1, 40):
        silence.time(Wait("one wait", 5, (), {}, [Hindrance(1, spared=2 if now <= 7 else 3)]), now)
        if silence.overdue:
            overdue_at.append(now)
    assert overdue_at[0] == 7 + 17


def overdue_after_outages(*outages, awaited=(1,), isolated_until=0, unwanted=(), until):
    """Party 1 cannot be heard in these ranges of seconds. It may take 10."""
    peer = SimpleNamespace(is_reachable=lambda now: not any(now in each for each in outages), status=None)
    silence = Silence(0, {1: peer}, 0)
    for now in range(1, until + 1):
        silence.time(Wait("one wait", 10, awaited, {}, unwanted=unwanted), now)
        if now < isolated_until:
            silence.note_isolation(now)
    return silence.overdue


def test_a_party_that_comes_back_has_its_time_again_but_only_once():
    assert overdue_after_outages(range(2, 20), until=27) == set()
    assert overdue_after_outages(range(2, 20), range(22, 40), until=41) == {1}


def test_a_party_that_keeps_dropping_out_for_a_moment_soon_stays_overdue():
    moments = [range(second, second + 1) for second in range(4, 21, 4)]
    assert overdue_after_outages(*moments, awaited=(), until=22) == {1}


def test_our_own_outage_does_not_use_up_anothers_reset():
    assert overdue_after_outages(range(2, 8), range(20, 40), isolated_until=8, until=45) == set()


def test_a_reset_is_taken_back_if_others_go_on_asking_to_drop_the_party():
    assert overdue_after_outages(range(2, 20), unwanted=[1], until=22) == set()
    assert overdue_after_outages(range(2, 20), unwanted=[1], until=24) == {1}


@pytest.mark.parametrize(("unwanted", "overdue_at"), [((), 20), ([1], 12)], ids=["granted", "taken back"])
def test_a_party_that_restarts_has_three_seconds_more_to_wait_for_reminders(unwanted, overdue_at):
    peer = SimpleNamespace(is_reachable=lambda now: True, status=None)
    silence, now = Silence(0, {1: peer}, 0), 0
    while not silence.overdue:
        now += 1
        peer.status = SimpleNamespace(asks=(2,)) if now >= 8 else None
        silence.time(Wait("one wait", 10, [1], {}, unwanted=unwanted), now)
    assert now == overdue_at


def test_the_time_that_an_awaited_party_was_gone_counts_only_once():
    assert overdue_after_outages(range(2, 3), range(7, 8), until=11) == set()
