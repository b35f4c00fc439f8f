from types import SimpleNamespace

import pytest

from engine.text import Problem
from p2p.net.addresses import Address, own_addresses, read_bind, read_invitation

LAN = Address("192.168.1.20", 7455)


@pytest.mark.parametrize(
    ("typed", "address", "code"),
    [
        ("192.168.1.20", LAN, None),
        (" 192.168.1.20 : 7455\r\n", LAN, None),
        ("192.168.1.20 7455", LAN, None),
        ("192. 168. 1. 20.", LAN, None),
        ("TCP://192.168.1.20:7455/", LAN, None),
        ("“192.168.1.20:7455”", LAN, None),
        ("\ufeff192.168.1.20\u200b", LAN, None),
        ("192.168.001.020", LAN, None),
        ("nodealer join 192.168.1.20:7455", LAN, None),
        ("Others type:  nodealer join 192.168.1.20:7455 --code tango-panda-radio", LAN, "tango-panda-radio"),
        ("$ .venv/bin/nodealer join 192.168.1.20 —code=tango panda", LAN, "tango panda"),
        ("Laptop.local:9000", Address("laptop.local", 9000), None),
        ("fd77::1", Address("fd77::1", 7455), None),
        ("tcp://[FD77:0::1]:9000", Address("fd77::1", 9000), None),
        ("[fe80::1%eth0]", Address("fe80::1%eth0", 7455), None),
        ("::ffff:192.168.1.20", LAN, None),
    ],
)
def test_an_address_is_read_as_people_type_it(typed, address, code):
    assert read_invitation(typed) == (address, code)


@pytest.mark.parametrize(
    "typed", ["", ":7455", "192.168.1", "300.1.1.1", "a b c", "['f1]:9", "::1%a]", "host:port", "host:0", "host:70000"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(Problem):
        read_invitation(typed)


def test_bind_takes_only_numbers_or_localhost():
    assert [read_bind(each) for each in (None, "localhost", " [::1] ")] == ["::", "127.0.0.1", "::1"]
    with pytest.raises(Problem, match="--bind"):
        read_bind("laptop")


def test_the_likeliest_lan_address_comes_first_and_loopback_last(monkeypatch):
    found = {"lo": "127.0.1.1", "docker0": "172.17.0.1", "wg0": "10.9.0.2", "eth0": "169.254.3.3", "wlan0": LAN.host}
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    hosts = [address.host for address in own_addresses("::", 7455)]
    assert hosts == [LAN.host, "169.254.3.3", "10.9.0.2", "172.17.0.1", "127.0.0.1"]


@pytest.mark.parametrize("address", [("example.org", 80), ("127.0.0.1", 0), ("fe80::1%a;b", 1), ("", 1)])
def test_a_peer_can_ask_us_to_dial_only_plain_numbers(address):
    assert not Address(*address).is_sound()
