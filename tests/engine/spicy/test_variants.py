"""The six variants and their rulings."""

from collections import Counter

import pytest

from engine.contract import Drew
from engine.spicy.cards import FACES, SPICES
from engine.spicy.events import Challenged, Ended, Ending, LastCard, Played, Raided
from engine.spicy.variants import VARIANTS, read_variants
from engine.text import BadOption
from tests.engine.spicy.table import Table, cards, new_game

LOW = (1, 2, 3)
FOUR_CARDS = "5-chili 7-pepper 8-pepper 9-pepper"


def three(variants, second=None, third=None, **options):
    return Table(None, second, third, variants=variants, **options)


# Choosing them


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("", ()),
        ("none", ()),
        ("Random", ("random",)),
        ("copy-cat,turn-it-up", ("turn-it-up", "copy-cat")),
        (" Turn It Up ; COPYCAT, ", ("turn-it-up", "copy-cat")),
        ("'we_love_chilli'", ("we-love-chili",)),
        ("copy-cat+copy-cat", ("copy-cat",)),
    ],
)
def test_variants_are_read_as_people_type_them(typed, names):
    assert read_variants(typed) == names


def test_an_unknown_variant_gets_the_list_of_names():
    with pytest.raises(BadOption, match="no variant 'copy-dog'") as refused:
        read_variants("turn-it-up, copy-dog")
    assert all(name in str(refused.value) for name in VARIANTS)


@pytest.mark.parametrize("typed", ["copy-cat,turn-it-up,start-it-up", "random,copy-cat"])
def test_a_table_takes_at_most_two_variants(typed):
    with pytest.raises(BadOption, match="one or two"):
        read_variants(typed)


def test_the_coin_draws_each_of_the_21_choices_equally_whoever_starts():
    states = [new_game(3, first=None, coin=coin, variants="random").state for coin in range(63)]
    assert Counter(Counter((state.turn, state.variants) for state in states).values()) == {1: 63}
    assert Counter(len(state.variants) for state in states) == {1: 6 * 3, 2: 15 * 3}


# we-love-chili and start-it-up


def test_we_love_chili_lets_a_low_chili_follow_a_10():
    assert three("we-love-chili").declare("1-pepper", "10-pepper").declarable() == cards(LOW, "pepper", "chili")


def test_we_love_chili_covers_only_the_low_numbers_that_may_be_declared():
    table = three("we-love-chili").declare("1-pepper")
    assert table.declarable() == cards(range(2, 11), "pepper") | cards((2, 3), "chili")
    assert table.declare("3-pepper").declarable() == cards(range(4, 11), "pepper")


def test_we_love_chili_turns_the_stack_to_chili():
    assert three("we-love-chili").declare("1-pepper", "3-chili").declarable() == cards(range(4, 11), "chili")


def test_we_love_chili_changes_nothing_on_an_empty_stack():
    assert three("we-love-chili").declarable() == cards(LOW, *SPICES)


@pytest.mark.parametrize(("top", "numbers"), [(7, (8, 9, 10)), (8, (9, 10, *LOW)), (9, (10, *LOW)), (10, LOW)])
def test_start_it_up_lets_1_2_or_3_follow_an_8_or_a_9(top, numbers):
    assert three("start-it-up").declare("1-wasabi", f"{top}-wasabi").declarable() == cards(numbers, "wasabi")


def test_with_both_a_low_chili_follows_an_8():
    table = three("we-love-chili,start-it-up").declare("1-wasabi", "8-wasabi")
    assert table.declarable() == cards((9, 10, *LOW), "wasabi") | cards(LOW, "chili")


# spice-raider


def test_a_raider_wins_the_stack_with_the_4_when_the_next_card_is_played():
    table = three("spice-raider").declare("1-chili", "4-chili")
    assert table.state.won == (0, 0, 0)
    table.declare("6-chili")
    assert (table.events[-1], table.state.won, table.state.stack) == (Raided(1, 2), (0, 2, 0), 1)


def test_the_card_that_completes_a_raid_is_a_stack_of_its_own():
    table = three("spice-raider", third="6-chili 7-chili").declare("1-chili", "4-chili", "6-chili")
    assert table.declarable() == cards(range(7, 11), "chili")
    assert table.say(0, "challenge number").state.won == (0, 2, 1)


def test_a_challenge_cancels_a_raid():
    table = three("spice-raider", "9-chili 9-chili").declare("1-chili", "4-chili").say(0, "challenge number")
    assert (table.declare("1-chili").saw(Raided), table.state.won) == ([], (2, 0, 0))


def test_a_pass_does_not_cancel_a_raid():
    assert three("spice-raider").declare("1-chili", "4-chili").say(2, "pass").declare("6-chili").state.won == (0, 2, 0)


def test_a_raiders_own_card_may_complete_the_raid():
    table = three("spice-raider").declare("1-chili", "4-chili").say(2, "pass").say(0, "pass").declare("6-chili")
    assert table.saw(Raided) == [Raided(1, 2)]


def test_a_last_card_that_is_let_go_still_raids():
    table = three("spice-raider", "9-pepper").declare("1-chili", "4-chili").say(2, "wait").declare("6-chili")
    assert (table.state.won, table.state.trophies) == ((0, 2, 0), (0, 1, 0))


def test_only_a_declared_4_raids_and_only_in_its_variant():
    assert not three("spice-raider", "4-chili 4-chili").declare("1-chili", "5-chili", "6-chili").saw(Raided)
    assert not three("").declare("1-chili", "4-chili", "6-chili").saw(Raided)


# change-your-luck


@pytest.mark.parametrize("slipped", [(), ("7-pepper",), ("7-pepper", "8-pepper")])
def test_up_to_two_cards_go_under_a_5_count_in_the_stack_and_are_replaced_at_once(slipped):
    table = three("change-your-luck", FOUR_CARDS).declare("1-chili")
    state = table.say(1, "play 5-chili" + " with " * bool(slipped) + " ".join(slipped)).state
    assert table.saw(Played)[-1] == Played(1, FACES["5-chili"], len(slipped), cards=("5-chili", *slipped))
    assert (state.stack, state.hands[1], state.until_end) == (2 + len(slipped), 3, 41 - len(slipped))


@pytest.mark.parametrize(
    ("variants", "line"),
    [
        ("change-your-luck", "play 5-chili with 7-pepper 8-pepper 9-pepper"),
        ("change-your-luck", "play 5-chili as 6-chili with 7-pepper"),
        ("", "play 5-chili with 7-pepper"),
    ],
)
def test_no_other_cards_are_slipped(variants, line):
    assert "only under a 5" in three(variants, FOUR_CARDS).declare("1-chili").refusal(1, line)


def test_the_5_cannot_be_slipped_under_itself():
    table = three("change-your-luck", FOUR_CARDS).declare("1-chili")
    assert table.refusal(1, "play 5-chili with 5-chili") == "You do not have that many of 5-chili."


def test_nobody_lays_more_hidden_cards_than_they_hold():
    table = three("change-your-luck", "5-chili 7-pepper").declare("1-chili")
    assert table.refusal(1, "play ? as 5-chili with ? ?") == "You do not hold that many cards."


@pytest.mark.parametrize(
    ("line", "won"), [("play 5-chili with 7-pepper", (0, 3, 0)), ("play 7-pepper as 5-chili with 5-chili", (0, 0, 3))]
)
def test_a_challenge_looks_only_at_the_5(line, won):
    table = three("change-your-luck", FOUR_CARDS).declare("1-chili").say(1, line).say(2, "challenge number")
    assert table.state.won == won


def test_a_5_is_a_last_card_only_if_the_hand_is_empty_after_the_draw():
    table = three("change-your-luck", "5-chili 7-pepper").declare("1-chili").say(1, "play 5-chili with 7-pepper")
    assert (table.saw(LastCard), table.state.hands[1]) == ([], 1)
    assert three("change-your-luck", "5-chili").declare("1-chili", "5-chili").saw(LastCard) == [LastCard(1)]


def test_the_draw_for_slipped_cards_can_reach_worlds_end():
    table = three("change-your-luck", FOUR_CARDS, worlds_end=1).declare("1-chili")
    table.say(1, "play 5-chili with 7-pepper 8-pepper")
    assert (table.state.hands[1], table.events[-1]) == (2, Ended(Ending.WORLDS_END))


def test_cards_slipped_onto_a_raid_are_not_part_of_the_haul():
    table = three("change-your-luck,spice-raider", third=FOUR_CARDS).declare("1-chili", "4-chili")
    state = table.say(2, "play 5-chili with 7-pepper 8-pepper").state
    assert (state.won, state.stack) == ((0, 2, 0), 3)


# turn-it-up


@pytest.mark.parametrize(
    ("variants", "card", "declared", "trait", "winner"),
    [
        ("turn-it-up", "6-chili", "9-chili", "number", 1),
        ("turn-it-up", "9-chili", "6-chili", "number", 1),
        ("turn-it-up", "6-chili", "6-chili", "number", 1),
        ("turn-it-up", "6-pepper", "9-chili", "spice", 2),
        ("turn-it-up", "6-chili", "8-chili", "number", 2),
        ("turn-it-up", "wild-spice", "9-chili", "number", 2),
        ("", "6-chili", "9-chili", "number", 2),
    ],
)
def test_a_6_and_a_9_pass_for_each_other_when_the_number_is_challenged(variants, card, declared, trait, winner):
    table = three(variants, f"{card} 1-pepper").declare("1-chili", declared).say(2, f"challenge {trait}")
    assert table.state.won[winner] == 2


def test_the_declared_number_decides_what_follows_a_turned_card():
    table = three("turn-it-up", "9-chili 1-pepper").declare("1-chili", "6-chili")
    assert table.declarable() == cards(range(7, 11), "chili")


# copy-cat


def copied(card, *, variants="copy-cat", rest="9-pepper"):
    """Seat 2 has copied seat 0's 2 chili, out of turn."""
    return three(variants, "2-chili 8-pepper", f"{card} {rest}").declare("2-chili").say(2, f"copy {card}")


def test_a_copy_repeats_the_declaration_and_play_goes_on_after_the_copier():
    table = copied("7-wasabi")
    assert table.events[-1] == Played(2, FACES["2-chili"], copy=True, cards=("7-wasabi",))
    assert (table.state.turn, table.state.stack) == (0, 2)


def test_one_may_copy_in_turn():
    assert three("copy-cat", "2-chili 8-pepper").declare("2-chili").say(1, "copy 2-chili").state.turn == 2


def test_copying_needs_the_variant():
    assert "needs the variant" in three("", "2-chili").declare("2-chili").refusal(1, "copy 2-chili")


def test_a_copy_can_be_copied_but_never_by_its_own_player():
    table = copied("2-chili")
    assert "only another player's card" in table.refusal(2, "copy 9-pepper")
    assert table.say(1, "copy 2-chili").state.stack == 3


def test_a_challenge_of_a_copy_names_no_trait():
    assert "just 'challenge'" in copied("2-chili").refusal(0, "challenge number")


@pytest.mark.parametrize(("card", "winner"), [("2-chili", 2), ("2-pepper", 1), ("3-chili", 1)])
def test_a_copier_wins_only_if_both_traits_match(card, winner):
    assert copied(card).say(1, "challenge").state.won[winner] == 2


@pytest.mark.parametrize("card", ["wild-number", "wild-spice"])
def test_a_wild_card_always_loses_as_a_copy(card):
    assert copied(card).say(1, "challenge").state.won == (0, 2, 0)


@pytest.mark.parametrize("move", ["pass", "challenge number"])
def test_a_pass_or_a_challenge_ends_the_chance_to_copy(move):
    table = three("copy-cat", third="2-chili 9-pepper").declare("2-chili").say(1, move)
    assert "before the next move" in table.refusal(2, "copy 2-chili")


def test_a_last_card_is_never_copied():
    table = Table("2-chili", "2-chili 9-pepper", variants="copy-cat").declare("2-chili")
    assert "no last card" in table.refusal(1, "copy 2-chili")
    assert "no last card" in table.say(1, "wait").refusal(1, "copy 2-chili")


def test_a_copy_may_be_a_last_card():
    table = copied("2-chili", rest="").say(1, "challenge")
    assert table.state.trophies == (0, 0, 1)
    assert [(drew.seat, drew.count) for drew in table.saw(Drew)] == [(1, 2), (2, 6)]


def race(lines):
    table = Table(None, *["2-chili 3-chili"] * 3, variants="copy-cat").declare("2-chili")
    return table.at_once(lines).events[1]


def test_a_challenge_comes_before_a_copy():
    assert isinstance(race({1: "play 3-chili", 2: "copy 2-chili", 3: "challenge spice"}), Challenged)


def test_a_copy_comes_before_a_turn_and_the_nearest_copy_stands():
    first = race({1: "play 3-chili", 3: "copy 2-chili", 2: "copy 2-chili"})
    assert (first.seat, first.copy) == (2, True)


def test_a_copied_4_completes_one_raid_and_starts_another():
    table = three("copy-cat,spice-raider", third="4-chili 9-pepper").declare("1-chili", "4-chili")
    assert table.say(2, "copy 4-chili").declare("5-chili").saw(Raided) == [Raided(1, 2), Raided(2, 1)]


def test_cards_may_be_slipped_under_a_copied_5():
    table = three("copy-cat,change-your-luck", third=FOUR_CARDS).declare("1-chili", "5-chili")
    state = table.say(2, "copy 5-chili with 7-pepper 8-pepper").state
    assert (state.stack, state.hands[2], state.until_end) == (5, 3, 39)


def test_a_6_is_a_true_copy_of_a_9_with_turn_it_up():
    table = three("copy-cat,turn-it-up", third="6-chili 9-pepper").declare("1-chili", "9-chili")
    assert table.say(2, "copy 6-chili").say(0, "challenge").state.won == (0, 0, 3)
