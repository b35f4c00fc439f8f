"""The one place where notices are read: a snapshot and a notice, or an action just taken, give the next snapshot."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat
from math import inf

from cli.model.actions import HandToBot, Leave, MakeMove, SetFirst, SetGame, Stop, ViewerAction
from cli.model.lobby import Invitation, Lobby, Scoreboard
from cli.model.result import GameResult
from cli.model.shown import ShownCards
from cli.model.snapshot import ChatLine, FeedLine, RoomNote, Snapshot
from cli.model.status import TableStatus
from cli.model.table import Choice, Table
from engine.text import Text
from p2p import notices
from p2p.config import Control
from p2p.judge.events import Moment
from p2p.judge.rounds import Task
from p2p.storage.friends import Friends

News = notices.Notice | ViewerAction | Friends
_FEED_KEPT = 200  # lines
_SHOWN_KEPT = 12


def update(snapshot: Snapshot, news: News, now: float) -> Snapshot:
    after = _in_room(snapshot, news, now)
    if not (table := after.table):
        return after
    answers = table.seat is not None and isinstance(after.control, Control) and not (after.leaving or after.stopped)
    if answers or not isinstance(news, notices.Asked):
        table = _at_table(table, news, now)
    if table.choice and not answers:
        table = replace(table, choice=None, sent=None)
    if table.plays != (answers and not after.is_away):
        table = replace(table, plays=not table.plays)
    return after if table is after.table else replace(after, table=table)


def _in_room(snapshot: Snapshot, news: News, now: float) -> Snapshot:
    match news:
        case notices.Listening(addresses, code, private):
            return replace(snapshot, invitation=Invitation(addresses, code, private))
        case notices.LobbyChanged():
            chosen = None if snapshot.chosen == SetGame(news.rules, news.options) else snapshot.chosen
            lobby = Lobby(**vars(news), friends=snapshot.friends)
            for text in _stand_in_news(snapshot.lobby, lobby):
                snapshot = _tell(snapshot, RoomNote(text, now, is_about_the_game=True))
            return replace(snapshot, lobby=lobby, chosen=chosen)
        case notices.TallyChanged(games, unfinished, standings):
            return replace(snapshot, tally=Scoreboard(games, unfinished, {each.name: each.wins for each in standings}))
        case notices.Started(header, seat, transcript, past):
            return replace(snapshot, table=Table(header, seat, transcript, past=past), chosen=None)
        case notices.Watching(header, transcript, past):
            return replace(snapshot, table=Table(header, None, transcript, past=past), chosen=None)
        case notices.Shelved(header, scores):
            standing = ", ".join(f"{name} {score}" for name, score in zip(header.names, scores, strict=False))
            told = Text("The game was put aside unfinished. Scores so far: {scores}.", scores=standing)
            note = RoomNote(told if scores else Text("The game was put aside unfinished."), now)
            return _tell(replace(_without_game_notes(snapshot), table=None, shelved_scores=scores), note)
        case notices.Finished():
            return _without_game_notes(snapshot)
        case notices.Hints(counts) if table := snapshot.table:
            for name, count, before in zip(table.names, counts, table.hints or repeat(0), strict=False):
                if count > before:
                    told = Text("{name} takes a hint.", name=name)
                    snapshot = _tell(snapshot, RoomNote(told, now, is_about_the_game=True))
            return snapshot
        case notices.Lent():
            return replace(snapshot, lent=news)
        case notices.Said(seat, text):
            return _tell(snapshot, ChatLine(snapshot.names[seat], text, now))
        case notices.Shown(table_id, seat, cards) if (table := snapshot.table) and table.header.id == table_id:
            shown = ShownCards(table.rules.name, seat, table.names[seat], cards, now)
            return _tell(replace(snapshot, table=replace(table, shown=(*table.shown, shown)[-_SHOWN_KEPT:])), shown)
        case notices.RoomSaid(name, text):
            return _tell(snapshot, ChatLine(name, text, now))
        case notices.Nudged(by):
            return _tell(snapshot, RoomNote(Text("{name} nudges you.", name=by), now, rings=True))
        case notices.Remark(text):
            return _tell(snapshot, RoomNote(text, now))
        case notices.RoomClosed(host):
            farewell = Text("{name} has ended the evening.", name=host)
            return _tell(replace(snapshot, farewell=farewell), RoomNote(farewell, now))
        case notices.Refused(problem):
            return replace(snapshot, refusal=problem, chosen=None)
        case notices.Stopped(problem, can_resume):
            leaving = snapshot.leaving or (snapshot.waits_to_leave and not problem)
            return replace(snapshot, stopped=True, leaving=leaving, problem=problem, lender_may_return=can_resume)
        case Friends():
            return replace(
                snapshot, friends=news, lobby=replace(snapshot.lobby, friends=news) if snapshot.lobby else None
            )
        case SetGame():
            return replace(snapshot, chosen=news)
        case SetFirst(name) if game := snapshot.chosen or snapshot.lobby:
            return replace(snapshot, chosen=SetGame(game.rules, {**game.options, "first": name}))
        case HandToBot(level):
            return replace(snapshot, control=level)
        case Leave() if snapshot.phones_are_playing:
            return replace(snapshot, waits_to_leave=True)
        case Leave() | Stop():
            return replace(snapshot, leaving=True)
    return snapshot


def _stand_in_news(before: Lobby | None, after: Lobby) -> Iterator[Text]:
    """Who has stepped away, and who has come back to a game that still goes on."""
    were_away = before.away if before else []
    for member in after.members:
        if member.away and member.name not in were_away:
            yield Text("{name} steps away, and a bot plays their seat.", name=member.name)
        elif member.name in were_away and member.playing and not member.away:
            yield Text("{name} is back.", name=member.name)


def _without_game_notes(snapshot: Snapshot) -> Snapshot:
    """They would crowd the chat out of the lobby, and head the next game's log."""
    kept = (line for line in snapshot.feed if not (isinstance(line, RoomNote) and line.is_about_the_game))
    return replace(snapshot, feed=tuple(kept))


def _tell(snapshot: Snapshot, line: FeedLine) -> Snapshot:
    return replace(snapshot, feed=(*snapshot.feed, line)[-_FEED_KEPT:], fed=snapshot.fed + 1)


def _at_table(table: Table, news: News, now: float) -> Table:
    match news:
        case Moment():
            return _see(table, news, now)
        case notices.CheckWords(words):
            return replace(table, check_words=words)
        case notices.Hints(counts):
            return replace(table, hints=counts)
        case notices.Asked():
            return replace(table, choice=Choice(**vars(news)), sent=None)
        case notices.AskOver(number) if table.open_choice and table.open_choice.number == number:
            return replace(table, choice=replace(table.open_choice, is_open=False))
        case MakeMove(move) if table.choice:
            return replace(table, choice=replace(table.choice, is_open=False), sent=move)
        case notices.Waiting() if not table.result:
            return replace(table, status=TableStatus(**vars(news)))
        case notices.Finished(report, transcript):
            result = GameResult(table.header, report, transcript, table.moments)
            return replace(table, result=result, choice=None, status=None)
    return table


def _see(table: Table, moment: Moment, now: float) -> Table:
    shown_at = now if len(table.moments) >= table.past else -inf
    landed = table.text.lays_card(moment.event) not in (None, table.seat)
    status = table.status
    if status and status.task is Task.SHOW and status.awaited:  # this moment is what they showed
        status = replace(status, awaited=())
    return replace(
        table,
        moments=(*table.moments, moment),
        shown_at=(*table.shown_at, shown_at),
        landed_at=shown_at if landed else table.landed_at,
        sent=None,
        status=status,
    )
