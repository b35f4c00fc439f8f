"""A game followed without a seat. Every record goes through the same checks as in a file that is verified."""

from io import BytesIO
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO

from engine.contract import Priority
from engine.text import Text
from p2p.judge.header import Header
from p2p.judge.records import PREFIX_SIZE, Damaged, frame, read_records
from p2p.judge.verify import Report, TranscriptReader, Verdict, verify
from p2p.live.game import GameEvents, GameNotices
from p2p.notices import CheckWords, Finished, Shelved, Waiting, Watching
from p2p.room.feed import Feed
from p2p.room.messages import Records
from p2p.storage import stored
from p2p.wire.encoding import Malformed
from p2p.wire.wordlist import check_words


class WatchedGame:
    """Checks and stores the records on a thread of its own, and tells the moments that they prove."""

    def __init__(self, header: Header, path: Path, events: GameEvents) -> None:
        self._header, self._path, self._events, self._notices = header, path, events, GameNotices(events)
        self._feed = Feed(header.id)
        self._news: SimpleQueue[tuple[int, bytes, bool, bool] | None] = SimpleQueue()
        self._passed_on = self._rewrites = 0
        self._moments_told: int | None = None
        self._words = ""
        self._waiting: Waiting | None = None
        self._thread = Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def show(self, records: Records) -> None:
        feed, was_behind = self._feed, self._feed.more
        feed.put(records)
        start = self._passed_on if feed.rewrites == self._rewrites else 0
        self._passed_on, self._rewrites = len(feed.data), feed.rewrites
        if start < self._passed_on or feed.complete or (was_behind and not feed.more):
            self._news.put((start, bytes(feed.data[start:]), feed.more, feed.complete))

    def put_aside(self) -> None:
        self._notices.close(Shelved())
        self._news.put(None)

    def stop(self) -> None:
        self._notices.close(None)
        self._news.put(None)
        self._thread.join()

    def _run(self) -> None:
        try:
            if first := self._news.get():
                with stored.writing(self._path):
                    self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                    with self._path.open("w+b") as file:
                        self._follow(file, first)
        except Exception as error:
            self._events.failed(error)

    def _follow(self, file: BinaryIO, news: tuple[int, bytes, bool, bool] | None) -> None:
        reader: TranscriptReader | None = None
        unread = skip = b""
        while news and self._notices.is_open:
            start, data, more, complete = news
            if not start:
                reader, unread, skip = TranscriptReader(self._header), b"", frame(self._header.raw)
                file.truncate(file.seek(0))
            file.write(data)
            file.flush()
            unread += data
            if skip and len(unread) >= len(skip):
                reader, unread, skip = reader if unread.startswith(skip) else None, unread[len(skip) :], b""
            try:
                for record in read_records(BytesIO(unread)) if reader and not skip else ():
                    if not (reader and self._notices.is_open):
                        return None
                    reader.take(record)
                    unread = unread[PREFIX_SIZE + len(record) :]
            except (Damaged, Malformed):
                reader = None  # nothing more is shown, unless another player sends a sound file
            if reader and (complete or not more or self._moments_told is not None):
                self._report(reader)
            if complete:
                return self._finish(file, reader if not (unread or skip) else None)
            news = self._news.get()
        return None

    def _report(self, reader: TranscriptReader) -> None:
        judge, moments, tell = reader.judge, reader.judge.protocol.moments, self._notices.tell
        if self._moments_told is None:
            self._moments_told = 0
            tell(Watching(self._header, self._path, len(moments)))
        if (coin := judge.protocol.coin) and not self._words:
            self._words = check_words(coin)
            tell(CheckWords(self._words))
        for moment in moments[self._moments_told :]:
            tell(moment)
        self._moments_told = max(self._moments_told, len(moments))
        if round := judge.round:
            ask = round.ask
            due = tuple(seat for seat in judge.awaited if not (ask and Priority.WAIT in ask.choices[seat]))
            if (waiting := Waiting(round.task, due or judge.awaited, judge.seats)) != self._waiting:
                self._waiting = waiting
                tell(waiting)

    def _finish(self, file: BinaryIO, reader: TranscriptReader | None) -> None:
        stored.sync(file)
        report = reader.report() if reader else verify(file, {self._header.rules.name: self._header.rules})
        if not (report.header and report.header.id == self._header.id):
            report = Report(Verdict.INVALID, self._header, flaw=Text("It is the transcript of another table."))
        if self._moments_told is None:
            self._notices.tell(Watching(self._header, self._path))
        self._events.finished(self._notices, self._header, Finished(report, self._path))
