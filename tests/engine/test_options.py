import pytest

from engine.options import Option, one_of, read_options, whole_number, write_options
from engine.spicy import RULES
from engine.text import BadOption, Text

KNOWN = (
    Option("size", "5", Text("how big"), whole_number("size", 1, 26)),
    Option("ends", "both-ends", Text("where"), one_of("ends", "one-end", "both-ends")),
)


def test_an_option_that_is_not_given_has_its_default():
    assert read_options(KNOWN, {"size": "7"}) == {"size": 7, "ends": "both-ends"}


def test_an_unknown_option_gets_the_list_of_options():
    with pytest.raises(BadOption, match=r"no option 'sise'\. Its options are: size, ends\."):
        read_options(KNOWN, {"sise": "7"})


@pytest.mark.parametrize(("typed", "size"), [("1", 1), (" 26 ", 26), ("007", 7)])
def test_a_whole_number_may_have_spaces_and_leading_zeros(typed, size):
    assert read_options(KNOWN, {"size": typed})["size"] == size


@pytest.mark.parametrize("typed", ["0", "27", "-1", "", "2.5", "1_0", "five", "²", "٣", "{size}", "9" * 5000])
def test_anything_else_is_told_the_range_in_a_short_message(typed):
    with pytest.raises(BadOption, match="size takes a whole number from 1 to 26") as refused:
        read_options(KNOWN, {"size": typed})
    assert len(str(refused.value)) < 100


@pytest.mark.parametrize("typed", ["one-end", " One End ", "'ONE_END'"])
def test_a_choice_is_read_as_people_type_it(typed):
    assert read_options(KNOWN, {"ends": typed})["ends"] == "one-end"


def test_an_unknown_choice_gets_the_list_of_choices():
    with pytest.raises(BadOption, match="Choose from: one-end, both-ends"):
        read_options(KNOWN, {"ends": "none"})


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ({}, {"variants": "", "worlds-end": "auto"}),
        ({"variants": "RANDOM", "worlds-end": "Auto"}, {"variants": "random", "worlds-end": "auto"}),
        (
            {"variants": "copycat, turn it up", "worlds-end": "09"},
            {"variants": "turn-it-up,copy-cat", "worlds-end": "9"},
        ),
    ],
)
def test_options_are_written_in_one_spelling_that_reads_back(given, written):
    values = read_options(RULES.options, given)
    assert write_options(RULES.options, values) == written
    assert read_options(RULES.options, written) == values
