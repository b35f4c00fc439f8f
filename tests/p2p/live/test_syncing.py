"""What a real node has on its disk before it sends or shows anything."""

from collections import defaultdict
from threading import get_ident

from p2p.evening.screen import Screen
from p2p.judge.events import Moment
from p2p.judge.message import Kind
from p2p.net.links import Links
from p2p.notices import Asked
from p2p.storage import stored
from p2p.storage.journal import Journal
from tests.p2p.simulator.node import message_in


def test_a_node_syncs_its_message_before_it_sends_it_and_a_step_before_it_shows_it(club, monkeypatch):
    synced, unsynced = defaultdict(list), defaultdict(list)  # by thread, and each node has one
    journals, sent, shown = set(), [], []
    append, sync, send, tell = Journal.append, stored.sync, Links.send, Screen.tell

    def note_append(journal, record):
        unsynced[get_ident()].append(record)
        journals.add(journal._file)
        append(journal, record)

    def note_sync(file):
        sync(file)
        if file in journals:
            synced[get_ident()] += unsynced.pop(get_ident(), [])

    def note_send(links, party, packet, now):
        message = message_in(packet)
        if message.party != party and message.kind is not Kind.STATUS:
            sent.append(packet in synced[get_ident()])
        send(links, party, packet, now)

    def note_tell(screen, notice):
        if isinstance(notice, Moment):
            shown.append(not unsynced[get_ident()])
        tell(screen, notice)

    monkeypatch.setattr(Journal, "append", note_append)
    monkeypatch.setattr(stored, "sync", note_sync)
    monkeypatch.setattr(Links, "send", note_send)
    monkeypatch.setattr(Screen, "tell", note_tell)
    host, guest = club.hosted(players=2), club.join()
    host.next(Asked), guest.next(Moment)
    assert set(sent) == set(shown) == {True}
