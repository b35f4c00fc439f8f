"""All that one viewer knows at one time. A screen that attaches late needs nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from cli.model.lobby import Invitation, Lobby, Scoreboard
from cli.model.result import describe_transcript
from cli.model.shown import ShownCards
from cli.model.table import Choice, Table
from engine.contract import Drew, Rules, Seat
from engine.language import _, say
from engine.phrase import Part, parts_of
from engine.text import Problem, Text
from p2p.commands import SetGame
from p2p.config import Control
from p2p.judge.events import WentOut
from p2p.judge.header import SeatKind
from p2p.notices import Lent
from p2p.storage.friends import Friends

__all__ = ["REMARKS", "ChatLine", "FeedLine", "Lent", "LogEntry", "RoomNote", "Snapshot"]

FRESH = 8.0  # seconds for which a line of chat stands beside its speaker
# The ready-made remarks that a player can send with one key or tap. They travel in English.
REMARKS = (Text("Really?"), Text("Trust me."), Text("Well played!"), Text("Good game!"))


@dataclass(frozen=True)
class ChatLine:
    name: str
    text: str
    at: float

    @property
    def shown(self) -> str:
        """The text, or a ready-made remark in the reader's language."""
        return next((say(remark) for remark in REMARKS if remark.template == self.text), self.text)


@dataclass(frozen=True)
class RoomNote:
    """Something from the room itself, such as a new host."""

    text: Text
    at: float
    rings: bool = False
    is_about_the_game: bool = False  # so it is dropped when the game ends

    @property
    def shown(self) -> str:
        return say(self.text)


FeedLine = ChatLine | RoomNote | ShownCards


@dataclass(frozen=True)
class LogEntry:
    parts: tuple[Part, ...]
    kind: Literal["event", "minor", "chat", "note"]


@dataclass(frozen=True)
class Snapshot:
    """Its parts are replaced only when they change, so `is` tells a front end what is new."""

    control: Control | str | None = None  # who answers for our seat: a person, a program, or a bot of this level
    friends: Friends = field(default_factory=Friends)  # as of the end of our last game
    invitation: Invitation | None = None
    lobby: Lobby | None = None  # it is kept up to date during a game too
    chosen: SetGame | None = None  # what we, as the host, have asked for, until the lobby shows it
    table: Table | None = None  # the game in progress, or else the last one
    shelved_scores: tuple[int, ...] = ()  # of the last game that was put aside
    lent: Lent | None = None
    tally: Scoreboard | None = None
    feed: tuple[FeedLine, ...] = ()  # the latest lines
    fed: int = 0  # how many there have been
    refusal: Problem | None = None  # the node's latest
    leaving: bool = False  # the viewer has asked to stop or to leave
    waits_to_leave: bool = False  # they have asked to leave, but their node stays until its phones have finished
    farewell: Text | None = None  # the host closed the room on purpose
    stopped: bool = False
    problem: Problem | None = None  # why the node stopped, unless all went well
    lender_may_return: bool = False  # for a guest whose lender has stopped

    @property
    def in_game(self) -> bool:
        """We are playing or watching."""
        return bool(self.table and not self.table.result)

    @property
    def is_seated(self) -> bool:
        """There is a game to return to, if the node stops now."""
        return bool(self.table and not self.table.result and self.table.seat is not None)

    @property
    def is_away(self) -> bool:
        return bool(self.lobby and self.lobby.you in self.lobby.away)

    @property
    def own_invitation(self) -> Invitation | None:
        """Only the host's address leads into the room."""
        hosting = self.lobby and self.lobby.hosting
        return self.invitation if hosting and self.invitation and not self.invitation.private else None

    @property
    def room_invitation(self) -> Invitation | None:
        """How a latecomer gets in, which anyone in the room may tell them."""
        lobby = self.lobby
        if self.own_invitation or not lobby or lobby.private or not lobby.addresses:
            return self.own_invitation
        return Invitation(lobby.addresses, lobby.code)

    @property
    def phones_are_playing(self) -> bool:
        """Whether guests of this computer, which is our own, are in a game."""
        members = self.lobby.members if self.lobby and self.lent else ()
        own = {each.computer for each in members if self.lobby and each.name == self.lobby.you}
        return any(each.playing and each.kind is SeatKind.PHONE and each.computer in own for each in members)

    @property
    def can_shelve(self) -> bool:
        """Whether we are the host, and no vote could go on with the game or its players agree to stop."""
        return bool(self.lobby and self.lobby.hosting and self.lobby.can_shelve)

    @property
    def rules(self) -> Rules | None:
        shown = self.table if self.in_game else self.lobby or self.table
        return shown.rules if shown else None

    @property
    def names(self) -> tuple[str, ...]:
        """Of the seats at `table`, or before there is one, in the lobby."""
        return self.table.names if self.table else self.lobby.names if self.lobby else ()

    @property
    def open_choice(self) -> Choice | None:
        return self.table.open_choice if self.table else None

    def seat_of(self, name: str) -> Seat | None:
        return self.names.index(name) if name in self.names else None

    def slow_players(self) -> list[str]:
        """The people whom the table is waiting for, and who can be nudged."""
        if not (self.table and self.table.status and self.lobby):
            return []
        seats = set(self.table.status.awaited) - self.table.status.unreachable.keys()
        awaited = {self.table.names[seat] for seat in seats} - {self.lobby.you, *self.lobby.away}
        return [each.name for each in self.lobby.members if each.name in awaited and each.kind is not SeatKind.BOT]

    def describe_absence(self, seat: Seat) -> str:
        """In a word or two, why a seat's own player may not be answering. Empty if nothing is amiss."""
        table, lobby = self.table, self.lobby
        if table and table.is_unreachable(seat):
            return _("offline")
        if table and lobby and table.names[seat] in (*lobby.away, *lobby.automatic):
            return _("bot plays")
        return _("phone away") if table and lobby and table.names[seat] in lobby.asleep else ""

    def describe_watching(self) -> str:
        """One who has gone out of this game is told how."""
        table, lobby = self.table, self.lobby
        if not (table and lobby):
            return ""
        outs = (
            table.sentence(place)
            for place, moment in enumerate(table.moments)
            if isinstance(moment.event, WentOut) and table.names[moment.event.seat] == lobby.you
        )
        return " ".join([*outs, lobby.describe_watching()])

    def describe_watchers(self) -> str:
        watching = self.lobby.watching if self.lobby else ()
        return _("Watching: {names}", names=", ".join(watching)) if watching else ""

    def feed_since(self, before: "Snapshot") -> tuple[FeedLine, ...]:
        return self.feed[before.fed - self.fed :] if self.fed > before.fed else ()

    def fresh_chat(self, now: float) -> dict[str, ChatLine]:
        """The line that each speaker has just said, the newest last."""
        fresh = {line.name: line for line in self.feed if isinstance(line, ChatLine) and now < line.at + FRESH}
        return dict(sorted(fresh.items(), key=lambda pair: pair[1].at))

    def log(self, now: float, *, events: bool = True) -> Iterator[LogEntry]:
        """The game's events among the feed's lines, the newest first. Take only as many as are shown."""
        table, feed = self.table.settled(now) if self.table and events else None, list(self.feed)
        place = len(table.moments) - 1 if table else -1
        while feed or place >= 0:
            if table and place >= 0 and not (feed and feed[-1].at >= table.shown_at[place]):
                is_minor = isinstance(table.moments[place].event, Drew)
                yield LogEntry(parts_of(table.sentence(place)), "minor" if is_minor else "event")
                place -= 1
            elif isinstance(line := feed.pop(), ChatLine):
                yield LogEntry(((line.name, self.seat_of(line.name)), (f": “{line.shown}”", None)), "chat")
            else:
                yield LogEntry(((line.shown, None),), "note" if isinstance(line, RoomNote) else "event")

    def last_words(self) -> list[str]:
        """What is worth leaving in the terminal once the screen has gone."""
        lines = []
        if self.table and self.table.result:
            lines = self.table.result.summary()
        elif self.table:
            lines = [describe_transcript(self.table.transcript)]
        if self.tally and self.tally.games > 1:
            lines.append(self.tally.describe())
        return lines + ([say(self.farewell)] if self.farewell else [])
