"""The standard game, rule by rule."""

from collections import Counter
from random import Random

import pytest

from engine.contract import Drew, Priority, Wait
from engine.dealer import PlainDealer
from engine.spicy.cards import DECK, FACES, SPICES, Trait
from engine.spicy.events import Began, Challenged, Ended, Ending, LastCard, Passed, Played, Revealed, Trophy
from engine.spicy.moves import Pass
from engine.text import BadOption
from tests.engine.spicy.table import Table, cards, new_game

LOW = (1, 2, 3)


def challenge_is_won(card, trait):
    table = Table(f"{card} 9-pepper", None).declare("2-chili").say(1, f"challenge {trait}")
    return table.state.won == (0, 1)


def last_card(card="1-chili", **options):
    """Seat 0 of three has just laid this as 1 chili."""
    return Table(card, None, None, **options).declare("1-chili")


# Cards and set-up


def test_the_deck_has_three_of_each_card_and_five_of_each_wild():
    expected = dict.fromkeys(cards(range(1, 11), "chili", "wasabi", "pepper"), 3) | {"wild-number": 5, "wild-spice": 5}
    assert Counter(DECK) == expected


@pytest.mark.parametrize("players", range(2, 7))
def test_everyone_is_dealt_six_cards_and_the_rest_is_the_pile(players):
    dealer = PlainDealer(new_game(players), Random(1))
    dealer.start()
    assert dealer.game.state.hands == tuple(map(len, dealer.hands)) == (6,) * players
    assert len(dealer.pile) == 100 - 6 * players
    assert dealer.events == [
        *(Drew(seat, 6, cards=tuple(hand)) for seat, hand in enumerate(dealer.hands)),
        Began(0, ()),
    ]


@pytest.mark.parametrize(("players", "above"), [(2, 29), (3, 41), (4, 38), (5, 52), (6, 48)])
def test_worlds_end_lies_deeper_for_more_players(players, above):
    assert Table(*[None] * players).state.until_end == above


def test_the_host_may_put_worlds_end_anywhere_in_the_pile():
    assert new_game(2, worlds_end=1).state.until_end == 1
    assert new_game(6, worlds_end=64).state.until_end == 64
    with pytest.raises(BadOption, match="at most 64"):
        new_game(6, worlds_end=65)
    with pytest.raises(BadOption, match="from 1 to 88"):
        new_game(2, worlds_end=0)


def test_the_host_may_name_who_starts():
    assert {new_game(4, first=2, coin=coin).state.turn for coin in range(8)} == {2}


def test_otherwise_the_coin_gives_everyone_the_same_chance_to_start():
    assert Counter(new_game(4, first=None, coin=coin).state.turn for coin in range(8)) == dict.fromkeys(range(4), 2)


# A turn


def test_turns_go_round_the_table():
    table = Table(None, None, None)
    assert [table.declare(declared).state.turn for declared in ("1-chili", "2-chili", "3-chili")] == [1, 2, 0]


@pytest.mark.parametrize("line", ["play 1-chili", "pass"])
def test_nobody_plays_or_passes_out_of_turn(line):
    assert Table(None, "1-chili").refusal(1, line) == "It is not your turn."


def test_a_turn_cannot_be_waited_out():
    assert Table(None, None).declare("1-chili").refusal(1, "wait") == "It is your turn: play a card or pass."


def test_any_card_may_be_played_as_any_legal_declaration():
    table = Table("9-pepper 4-chili", None).say(0, "play 9-pepper as 2-wasabi")
    assert table.events == [Played(0, FACES["2-wasabi"], cards=("9-pepper",))]
    assert (table.hands[0], table.state.hands, table.state.stack) == (["4-chili"], (1, 6), 1)


def test_only_a_card_in_hand_can_be_played():
    assert Table("9-pepper", None).refusal(0, "play 1-chili") == "You have no 1-chili. You hold: 9-pepper."


def test_an_empty_stack_takes_1_2_or_3_of_any_spice():
    assert Table(None, None).declarable() == cards(LOW, *SPICES)


@pytest.mark.parametrize("number", range(2, 10))
def test_a_higher_number_of_the_same_spice_follows(number):
    table = Table(None, None).declare("1-wasabi", f"{number}-wasabi")
    assert table.declarable() == cards(range(number + 1, 11), "wasabi")


def test_1_2_or_3_of_the_same_spice_follows_a_10():
    assert Table(None, None).declare("1-pepper", "10-pepper").declarable() == cards(LOW, "pepper")


@pytest.mark.parametrize(
    ("stack", "declared", "message"),
    [
        ((), "4-chili", "Declare 1 to 3 chili, or 1 to 3 wasabi, or 1 to 3 pepper."),
        (("3-chili",), "3-chili", "Declare 4 to 10 chili."),
        (("3-chili",), "5-wasabi", "Declare 4 to 10 chili."),
        (("3-pepper", "9-pepper"), "1-pepper", "Declare 10 pepper."),
    ],
)
def test_an_illegal_declaration_is_refused_with_the_legal_ones_and_costs_nothing(stack, declared, message):
    table = Table(None, None).declare(*stack)
    before = table.view(table.state.turn)
    assert table.refusal(before.seat, f"play {before.hand[0]} as {declared}") == message
    assert table.view(before.seat) == before


def test_a_pass_draws_one_card_and_leaves_the_stack():
    table = Table(None, None).declare("3-chili").say(1, "pass")
    assert table.events[1:] == [Passed(1), Drew(1, 1, cards=(table.hands[1][-1],))]
    assert (table.state.hands, table.state.until_end, table.state.stack, table.state.turn) == ((5, 7), 28, 1, 0)
    assert table.declarable() == cards(range(4, 11), "chili")


def test_one_may_pass_on_an_empty_stack():
    assert Table(None, None).say(0, "pass").state.hands == (7, 6)


def test_running_out_of_time_passes_on_your_turn_and_otherwise_waits():
    state = Table(None, None, None).declare("1-chili").state
    assert (state.harmless_move(1, ()), state.harmless_move(2, ())) == (Pass(), Wait())
    assert last_card().state.harmless_move(1, ()) == Wait()


def test_a_program_sees_its_own_hand_and_counts_of_the_rest():
    table = Table("9-pepper 4-chili", None).declare("3-chili")
    assert table.state.facts(table.hands[0]) == {
        "turn": 1,
        "hand": ["4-chili"],
        "hands": [1, 6],
        "won": [0, 0],
        "trophies": [0, 0],
        "stack": 1,
        "top": {"seat": 0, "declared": "3-chili"},
        "until_end": 29,
        "variants": [],
    }


# A challenge


def test_anyone_may_challenge_out_of_turn():
    table = Table(None, None, None, None).declare("1-chili").say(3, "challenge spice")
    assert table.saw(Challenged) == [Challenged(3, 0, Trait.SPICE)]


def test_nobody_challenges_their_own_card():
    table = Table(None, None).declare("1-chili").say(1, "pass")
    assert table.refusal(0, "challenge number") == "You cannot challenge your own card."


def test_an_empty_stack_cannot_be_challenged():
    assert Table(None, None).refusal(1, "challenge number") == "There is no card to challenge now."


def test_a_card_can_still_be_challenged_after_passes():
    table = Table("9-chili 9-chili", None, None).declare("1-chili").say(1, "pass").say(2, "pass").say(0, "pass")
    assert table.say(1, "challenge number").state.won == (0, 1, 0)


def test_a_challenge_names_a_trait():
    assert "Name a trait" in Table(None, None).declare("1-chili").refusal(1, "challenge")


def test_only_the_top_card_is_turned_over():
    table = Table("9-pepper 9-pepper", "2-chili 9-pepper").declare("1-chili", "2-chili").say(0, "challenge number")
    assert table.saw(Revealed) == [Revealed(1, "2-chili", FACES["2-chili"], Trait.NUMBER, 0, winner=1, stack=2)]
    assert table.face_up == ["2-chili"]


@pytest.mark.parametrize(
    ("card", "false"),
    [("2-chili", []), ("7-chili", ["number"]), ("2-pepper", ["spice"]), ("7-pepper", ["number", "spice"])],
)
def test_only_the_named_trait_counts(card, false):
    assert [trait for trait in Trait if challenge_is_won(card, trait)] == false


def test_wild_number_wins_a_number_challenge():
    assert not challenge_is_won("wild-number", "number")


def test_wild_number_loses_a_spice_challenge():
    assert challenge_is_won("wild-number", "spice")


def test_wild_spice_wins_a_spice_challenge():
    assert not challenge_is_won("wild-spice", "spice")


def test_wild_spice_loses_a_number_challenge():
    assert challenge_is_won("wild-spice", "number")


@pytest.mark.parametrize(
    ("trait", "won", "hands", "turn"), [("number", (2, 0, 0), (5, 3, 6), 1), ("spice", (0, 2, 0), (7, 1, 6), 0)]
)
def test_the_winner_takes_the_stack_and_the_loser_draws_two_and_starts_afresh(trait, won, hands, turn):
    table = Table(None, "9-chili 9-chili", None).declare("1-chili", "2-chili").say(0, f"challenge {trait}")
    state = table.state
    assert (state.won, state.hands, state.turn, state.stack, state.top) == (won, hands, turn, 0, None)


@pytest.mark.parametrize("turn", ["pass", "play 2-chili"])
def test_a_challenge_comes_before_a_play_or_a_pass(turn):
    table = Table(None, "2-chili 3-chili", None).declare("1-chili").at_once({1: turn, 2: "challenge number"})
    assert table.events[1] == Challenged(2, 0, Trait.NUMBER)


def test_of_simultaneous_challenges_the_nearest_after_the_cards_player_stands():
    table = Table(None, None, None, None).declare("1-chili", "2-chili").say(2, "pass")
    table.at_once({0: "challenge spice", 3: "challenge spice", 2: "challenge number"})
    assert table.saw(Challenged) == [Challenged(2, 1, Trait.NUMBER)]


def test_each_card_gets_one_challenge_window_however_many_pass():
    table = Table(None, None, None).declare("1-chili")
    subject = table.ask.subject
    assert table.say(1, "pass").ask.subject == subject
    assert table.declare("2-chili").ask.subject != subject


# The last card, and trophies


def test_a_last_card_is_announced():
    assert last_card().events[-1] == LastCard(0)
    assert not Table("1-chili 2-chili", None).declare("1-chili").saw(LastCard)


def test_nobody_moves_until_all_have_decided_on_a_last_card():
    table = last_card()
    assert table.ask.choices == dict.fromkeys((1, 2), (Priority.WAIT, Priority.CHALLENGE))
    assert "last card" in table.refusal(1, "pass")


def test_a_last_card_that_all_let_go_wins_a_trophy_and_six_cards_and_the_stack_stays():
    table = last_card("9-pepper").at_once({1: "wait", 2: "wait"})
    state = table.state
    assert (state.trophies, state.hands, state.won, state.stack, state.turn) == ((1, 0, 0), (6, 6, 6), (0, 0, 0), 1, 1)
    assert table.declarable() == cards(range(2, 11), "chili")


def test_a_last_card_that_all_let_go_can_no_longer_be_challenged():
    table = last_card("9-pepper").at_once({1: "wait", 2: "wait"})
    assert table.refusal(1, "challenge number") == "There is no card to challenge now."


def test_letting_any_other_card_go_wins_nothing():
    table = Table(None, None, None).declare("1-chili")
    before = table.state
    assert table.say(2, "wait").state == before


def test_a_last_card_that_holds_up_wins_a_trophy_and_the_stack_and_the_challenger_starts():
    state = last_card().at_once({1: "wait", 2: "challenge number"}).state
    assert (state.trophies, state.won, state.hands, state.turn, state.top) == ((1, 0, 0), (1, 0, 0), (6, 6, 8), 2, None)


def test_a_last_card_that_is_caught_wins_no_trophy_and_its_player_draws_two_and_starts():
    state = last_card("9-chili").say(2, "challenge number").state
    assert (state.trophies, state.won, state.hands, state.turn, state.top) == ((0, 0, 0), (0, 0, 1), (2, 6, 6), 0, None)


def test_the_stack_and_trophy_are_awarded_then_the_loser_draws_then_the_trophys_winner():
    events = last_card().say(2, "challenge number").events[-4:]
    assert [(type(event), event.seat) for event in events] == [(Revealed, 0), (Trophy, 0), (Drew, 2), (Drew, 0)]


# The end


@pytest.mark.parametrize("answer", ["wait", "challenge number"])
def test_a_second_trophy_wins_alone_whatever_the_points_and_nobody_draws(answer):
    table = last_card().put(trophies=(1, 0, 0), won=(0, 60, 0)).say(1, answer)
    assert table.events[-2:] == [Trophy(0), Ended(Ending.SECOND_TROPHY)]
    assert (table.ask, table.state.winners(), table.state.hands) == (None, (0,), (0, 6, 6))


def test_a_second_trophy_wins_alone_also_when_it_is_the_third():
    table = last_card().put(trophies=(1, 1, 0), won=(0, 60, 0)).say(1, "wait")
    assert (table.events[-1], table.state.winners()) == (Ended(Ending.SECOND_TROPHY), (0,))


def test_the_third_trophy_ends_the_game_and_points_decide():
    table = last_card().put(trophies=(0, 1, 1), won=(0, 0, 7)).say(1, "challenge number")
    assert table.events[-2:] == [Trophy(0), Ended(Ending.LAST_TROPHY)]
    assert (table.state.scores, table.state.winners()) == ((11, 4, 11), (0, 2))


def test_the_game_ends_as_soon_as_the_last_card_above_worlds_end_is_drawn():
    table = Table(None, None, worlds_end=2).say(0, "pass")
    assert table.ask
    assert (table.say(1, "pass").ask, table.events[-1]) == (None, Ended(Ending.WORLDS_END))


def test_worlds_end_cuts_a_draw_of_two_short():
    table = last_card(worlds_end=1).say(1, "challenge number")
    assert (table.state.hands, table.state.trophies, table.ask) == ((0, 7, 6), (1, 0, 0), None)


def test_worlds_end_cuts_a_draw_of_six_short():
    table = last_card(worlds_end=5).say(1, "challenge number")
    assert (table.state.hands, table.events[-1]) == ((3, 8, 6), Ended(Ending.WORLDS_END))


def test_a_score_is_cards_won_plus_ten_a_trophy_minus_cards_in_hand():
    state = Table("1-chili 2-chili", None).put(won=(7, 4), trophies=(1, 0)).state
    assert (state.scores, state.winners()) == ((15, -2), (0,))


def test_cards_left_on_the_stack_count_for_nobody():
    table = Table(None, None, worlds_end=1).declare("1-chili", "2-chili").say(0, "pass")
    assert (table.state.stack, table.state.scores) == (2, (-6, -5))


def test_tied_players_all_win():
    assert Table(None, None, None, worlds_end=1).say(0, "pass").state.winners() == (1, 2)
