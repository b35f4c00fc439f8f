"""`--phones`, its orders, and `join` with the phones' address, as they are typed."""

import signal
import socket
import sys

import pytest

from cli.arguments import parse
from cli.phones.links import find_room, read_link
from tests.cli.phones.helpers import assert_shut
from tests.cli.web.pages import DISMISSED, LOST, WebPage, shown, sit_down
from tests.processes.nodes import SHORT

SPICY = (*SHORT["spicy"], "--set", "window=1")


def lend(room, *arguments, names=("Jan", "Ewa")):
    lender = room.sit("host", *SPICY, "--phones", "0", *arguments)
    return lender, [sit_down(lender.expect("phones")["url"], name) for name in names]


@pytest.mark.parametrize(
    ("line", "port"),
    [
        ("host --phones spicy", ""),
        ("host spicy --phones 8000", "8000"),
        ("join --phones 192.168.1.20:7455", ""),
        ("join --phones=0 192.168.1.20", "0"),
    ],
)
def test_phones_may_stand_alone_before_a_game_or_an_address(line, port):
    arguments = parse(line.split())
    assert arguments.phones == port and (arguments.game or arguments.address)


def test_a_port_for_phones_that_is_taken_is_refused_at_once(nodealer):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = nodealer("host", "spicy", "--bind", "127.0.0.1", "--port", "0", "--phones", taken.getsockname()[1])
    assert "Give --phones another" in result.complaint()


@pytest.mark.slow
def test_phones_come_back_to_their_hands_when_a_killed_lender_resumes(room):
    lender, phones = lend(room, "--players", "3", "--set", "first=P0")
    lender.expect("ask")
    hands = [
        page.expect(lambda state: state["table"] and state["table"]["status"] == "Waiting for P0 to move.")
        and page.hand
        for page in phones
    ]
    lender.kill()
    assert all(page.wait_closed() == LOST for page in phones)
    resumed = room.resume(lender)
    assert resumed.expect("phones") == lender.expect("phones")
    phones = [WebPage(page.url) for page in phones]
    assert [page.hand for page in phones] == hands
    for player in (resumed, *phones):
        player.play()
    assert [seat["kind"] for seat in room.agree(resumed)["seats"]] == ["person", "phone", "phone"]
    assert all(page.wait_closed() == DISMISSED and page.expect("result") for page in phones)
    assert "no unfinished game" in room.resume(lender).failure()


@pytest.mark.slow
def test_phones_can_first_be_invited_on_resuming(room):
    node = room.sit("host", "spicy", "--players", 2, "--bots", 1)
    node.expect("ask")
    node.kill()
    resumed = room.resume(node, "--phones", 0)
    resumed.expect("ask")
    assert not resumed.of_type("lobby")  # which a program that resumes does not expect
    assert WebPage(resumed.expect("phones")["url"]).press("join", name="Jan").expect("table")


@pytest.mark.slow
def test_a_lender_who_had_no_seat_resumes_too(room):
    lender, phones = lend(room, "--players", "2", "--watch")
    hands = [page.hand for page in phones]
    lender.expect("event", event="began")
    lender.kill()
    room.resume(lender).expect("phones")
    assert [WebPage(page.url).hand for page in phones] == hands


@pytest.mark.slow
@pytest.mark.parametrize("stay", [(), ("--stay",)])
def test_a_lender_who_has_left_and_is_killed_resumes_for_the_phones(room, stay):
    lender, phones = lend(room, "--players", "3", "--set", "first=P0", *stay)
    lender.expect("ask")
    lender.say("leave")
    hands = [page.expect_text("leaves the game") and page.hand for page in phones]
    lender.kill()
    room.resume(lender).expect("phones")
    phones = [WebPage(page.url) for page in phones]
    assert [page.hand for page in phones] == hands
    for page in phones:
        page.play()
    assert all("Verified: every signature" in shown(page.expect("result")) for page in phones)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these")
def test_a_lender_with_no_seat_who_is_interrupted_is_told_the_way_back(room):
    lender, phones = lend(room, "--players", "2", "--watch")
    assert all(page.hand for page in phones)
    lender.process.send_signal(signal.SIGINT)
    assert "nodealer resume" in lender.expect("error")["message"]


@pytest.mark.slow
def test_a_lender_who_leaves_waits_for_the_phones_to_finish(room):
    lender, phones = lend(room, "--players", "3", "--set", "first=P0")
    lender.expect("ask")
    lender.say("leave")
    for page in phones:
        page.play()
    assert all("Verified: every signature" in shown(page.expect("result")) for page in phones)
    assert lender.wait() == 0


@pytest.mark.slow
def test_a_lender_at_a_prompt_confirms_removes_and_renews(room):
    lender, [jan] = lend(room, "--watch", names=["Jan"])
    again = WebPage(url := lender.expect("phones")["url"]).press("join", name="Jan").press("same")
    lender.expect("claim", name="Jan", displaces=True)
    lender.say("phones yes jan")
    assert again.expect("lobby") and jan.wait_closed() == DISMISSED
    lender.say("phones renew")
    lender.say("phones remove Jan")
    assert again.wait_closed() == DISMISSED
    assert_shut(url)
    lender.say("phones remove Jan")
    assert lender.expect("error")["message"] == "No phone of this computer is called 'Jan'."


@pytest.mark.parametrize(
    ("typed", "secret"),
    [
        ("192.168.1.20:7480/bcdfgh", "bcdfgh"),
        ("(https://192.168.1.20:7480/BCDFGH).", "bcdfgh"),
        ("Come: http://192.168.1.20:7480/#AbCdEfGhIjKlMnOpQr-t_v.", "AbCdEfGhIjKlMnOpQr-t_v"),
        ("nodealer join 192.168.1.20:7480/bcdfgh", "bcdfgh"),
    ],
)
def test_the_phones_address_is_read_as_people_paste_it(typed, secret):
    link = read_link(typed)
    assert (str(link.address), link.secret) == ("192.168.1.20:7480", secret)


@pytest.mark.parametrize("typed", ["192.168.1.20:7455", "tcp://192.168.1.20:7455/", "tcp://bcdfgh"])
def test_a_hosts_own_address_is_not_taken_for_the_phones(typed):
    assert read_link(typed) is None


@pytest.mark.slow
@pytest.mark.parametrize(("invite", "typed"), [("invite", False), ("invite", True), ("invite:https", True)])
def test_a_laptop_joins_with_the_phones_address_and_the_scanned_one_brings_the_code(hosting, room, invite, typed):
    owner = hosting.open_room(invite, code="no" if typed else "yes")
    laptop = room.sit("join", hosting.lending.short_addresses[0] if typed else hosting.lending.url)
    assert laptop.expect("lobby")["players"] == ["Ola", "P0"] and owner.expect_text("P0")
    assert not hosting.lending.guests


def test_the_six_typed_letters_do_not_give_away_the_rooms_code(hosting):
    hosting.open_room(code="yes")
    address, code = hosting.lending.short_addresses[0], hosting.site.owner.stay.snapshot.room_invitation.code
    assert find_room(read_link(address), "127.0.0.1")[1] is None
    page = WebPage(hosting.start("Jan").url).press("join").press("join", address=address)
    assert page.expect_text("This table has a code")
    assert page.press("join", address=address, code=code).expect("lobby")["title"] == "Ola's table"


def test_the_page_for_joining_takes_the_phones_address_of_a_lender_who_is_not_the_host(hosting):
    hosting.open_room()
    lender = WebPage((second := hosting.start("Jan")).url).press("join").press("join", address=hosting.lending.url)
    lender.press("invite")
    third = WebPage(hosting.start("Ewa").url).press("join")
    assert third.press("join", address=second.owner.stay.phones.status.url).expect("lobby")["title"] == "Ola's table"


def test_a_phones_address_that_leads_nowhere_is_explained(hosting, nodealer):
    def complaint(address):
        return nodealer("join", address, "--bind", "127.0.0.1", "--name", "Jan").complaint()

    hosting.open_room()
    lending = hosting.lending
    wrong = lending.short_addresses[0][:-1] + ("b" if lending.short_addresses[0][-1] != "b" else "c")
    assert all("does not lead to a table" in complaint(each) for each in (lending.television_url, wrong))
    hosting.stop(hosting.site)
    assert "Nothing answers" in complaint(lending.url)
