import pytest

from cli.commands import match

MATCH = ("match", "spicy", "--levels", "normal,easy,easy", "--games", "25")


def test_wins_are_counted_for_each_level_as_given(nodealer):
    (line,) = nodealer(*MATCH, "--json").lines
    assert line["games"] == sum(line["wins"]) + line["ties"] == 25
    assert line["wins"][0] > max(line["wins"][1:])


@pytest.mark.slow
def test_the_seed_decides_the_result_on_any_number_of_cores(nodealer, monkeypatch):
    results = []
    for cores, seed in ((1, 7), (2, 7), (1, 8)):
        monkeypatch.setattr(match, "cores", lambda cores=cores: cores)
        (line,) = nodealer(*MATCH, "--json", "--seed", seed).lines
        results.append(line["wins"])
    assert results[0] == results[1] != results[2]


def test_each_level_gets_a_confidence_interval_and_a_pipe_gets_no_bar(nodealer):
    result = nodealer("match", "ginny-o", "--levels", "easy, normal", "--games", "1", "--set", "jokers=0")
    assert result.out.count("95% confidence") == 2
    assert (result.status, result.err) == (0, "")
