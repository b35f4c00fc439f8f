import pytest

from cli.settings import Settings
from p2p.storage.home import Home
from tests.cli.running import SHORT_SPICY, run_process


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A home in which Ola has played one game, and what her node wrote."""
    home = tmp_path_factory.mktemp("played")
    return home, run_process(home, "play", *SHORT_SPICY, "--auto", "--json")


def seats_with_cards(result):
    return {line["seat"] for line in result.of_type("event") if "cards" in line}


def test_games_lists_the_result_and_the_transcript(nodealer, played):
    home, live = played
    end = live.lines[-1]
    (line,) = nodealer("games", "--json", "--home", home).lines
    assert all(line[key] == end[key] for key in ("scores", "winners", "transcript", "verdict"))
    listed = nodealer("games", "--home", home).out
    assert f"Ola {end['scores'][0]}" in listed
    assert end["transcript"] in listed


def test_verify_takes_a_number_from_the_list(nodealer, played):
    home, live = played
    known, unknown = nodealer("verify", "1", "2", "--json", "--home", home).lines
    assert (known["file"], known["verdict"]) == (live.lines[-1]["transcript"], "valid")
    assert unknown["verdict"] == "invalid"


def test_a_replay_elsewhere_has_exactly_the_live_events(nodealer, played):
    _, live = played
    replay = nodealer("replay", "--json", live.lines[-1]["transcript"])
    assert replay.of_type("event") == live.of_type("event")
    assert (replay.lines[0]["seat"], replay.lines[-1]) == (None, live.lines[-1])


def test_a_replay_at_home_shows_our_cards_but_not_our_bots(nodealer, played):
    replay = nodealer("replay", "--json", "--home", played[0])
    assert replay.lines[0]["seat"] == 0
    assert seats_with_cards(replay) == {0}


def test_open_hands_show_every_card_to_anyone(nodealer, spicy_file):
    assert seats_with_cards(nodealer("replay", "--json", spicy_file)) == {0, 1}


def test_a_plain_replay_prints_the_whole_game(nodealer, played):
    home, live = played
    page = nodealer("replay", "1", "--home", home).out
    assert "Ola draws 6 cards: " in page
    assert live.of_type("event")[-1]["text"] + "\n\nScores:\n  Ola: " in page


def test_what_does_not_verify_is_not_replayed(nodealer, spicy_file):
    spicy_file.write_bytes(spicy_file.read_bytes() + b"junk")
    for path in (spicy_file, __file__):
        result = nodealer("replay", path)
        assert (result.status, result.out) == (1, "")
        assert f"{path} cannot be replayed." in result.complaint()


def test_a_game_that_is_not_there_points_to_the_list(nodealer):
    assert "nodealer games" in nodealer("replay", "3").complaint()
    assert "nodealer play" in nodealer("replay").complaint()


def test_the_name_is_remembered(played):
    assert Settings(Home(played[0])).name == "Ola"
