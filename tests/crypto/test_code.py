import pytest

from crypto.code import CodeChannel
from crypto.group import Invalid

CODE = "plum-otter"


def meet(guest_code=CODE):
    host, guest = CodeChannel(CODE, host=True), CodeChannel(guest_code, host=False)
    host.accept(guest.opening)
    guest.accept(host.opening)
    return host, guest


def test_the_same_code_opens_a_channel_both_ways():
    host, guest = meet()
    for text in (b"one", b"two", b""):
        assert host.open(guest.seal(text)) == guest.open(host.seal(text)) == text


def test_another_code_opens_nothing():
    host, guest = meet("plum-otters")
    with pytest.raises(Invalid):
        host.open(guest.seal(b"hello"))


def test_each_handshake_has_its_own_opening_and_key():
    (host, guest), (other_host, _) = meet(), meet()
    assert host.opening != other_host.opening
    with pytest.raises(Invalid):
        other_host.open(guest.seal(b"hello"))


@pytest.mark.parametrize(
    "deliveries",
    [
        pytest.param(lambda first, second, own: [first, first], id="replayed"),
        pytest.param(lambda first, second, own: [second], id="reordered"),
        pytest.param(lambda first, second, own: [own], id="reflected"),
        pytest.param(lambda first, second, own: [bytes([first[0] ^ 1]) + first[1:]], id="altered"),
        pytest.param(lambda first, second, own: [b""], id="empty"),
    ],
)
def test_only_the_next_sealed_message_opens(deliveries):
    host, guest = meet()
    *good, bad = deliveries(guest.seal(b"one"), guest.seal(b"two"), host.seal(b"one"))
    for data in good:
        host.open(data)
    with pytest.raises(Invalid):
        host.open(bad)


@pytest.mark.parametrize(
    "opening",
    [
        pytest.param(lambda own: own, id="reflected"),
        pytest.param(lambda own: b"A" + own[1:], id="reflected as a guest's"),
        pytest.param(lambda own: b"A" + (1).to_bytes(32, "little"), id="the identity"),
        pytest.param(lambda own: b"A" + bytes(32), id="of small order"),
        pytest.param(lambda own: b"A" + (2).to_bytes(32, "little"), id="off the curve"),
        pytest.param(lambda own: CodeChannel(CODE, host=False).opening + b"\0", id="long"),
        pytest.param(lambda own: b"", id="empty"),
    ],
)
def test_a_false_opening_is_refused(opening):
    host = CodeChannel(CODE, host=True)
    with pytest.raises(Invalid):
        host.accept(opening(host.opening))


def test_a_handshake_takes_one_guess():
    host, _ = meet("a wrong guess")
    with pytest.raises(Invalid):
        host.accept(CodeChannel(CODE, host=False).opening)
