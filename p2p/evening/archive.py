"""This evening's games as the home keeps them, with the tally that they add up to."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

from engine.text import Problem
from p2p.config import Control, NodeConfig
from p2p.evening.offering import Proposal
from p2p.evening.places import next_order
from p2p.evening.played import Held, HeldParty, PlayedGame
from p2p.evening.reopening import reopen
from p2p.evening.surroundings import Surroundings
from p2p.judge.header import Games, Header
from p2p.judge.keys import new_seed
from p2p.judge.verify import Report
from p2p.net.addresses import Address
from p2p.party.local_seat import LocalSeat
from p2p.room.tally import RoomTally, result_of
from p2p.storage.evenings import SavedEvening
from p2p.storage.games import SavedGame, SavedSeat, read_game, table_name
from p2p.storage.journal import Journal
from p2p.storage.listing import keep_watched
from p2p.storage.transcript import check_new


class Archive:
    """Saves new games, opens saved ones, and records how each ended."""

    def __init__(
        self, config: NodeConfig, games: Games, opened: SavedEvening, tally: RoomTally, surroundings: Surroundings
    ) -> None:
        self._home, self._rules, self.tally, self._surroundings = config.home, games, tally, surroundings
        self.order, self._code = next_order(config.home), opened.code  # a game keeps both, in case the record is lost
        self.named_transcript = config.transcript  # it holds only the first game
        self.games: dict[bytes, SavedGame] = {}  # by table, the latest last
        self.whole: dict[bytes, Path] = {}  # the transcripts that have a result, the latest last
        for name in opened.games:
            with suppress(Problem):
                if game := read_game(config.home.folder / name):
                    self.games[game.id] = game
                    self._note_if_whole(game)

    def name_of(self, game: SavedGame) -> str:
        """Its folder, as the evening's record spells it."""
        return game.folder.relative_to(self._home.folder).as_posix()

    def open_game(self, table: bytes) -> SavedGame | None:
        """Our game at this table, if it has yet to end."""
        game = self.games.get(table)
        return game if game and game.seed and not game.is_over else None

    def hold(self, proposal: Proposal, seats: Sequence[SavedSeat]) -> Held:
        """Saves a new game, or raises `Problem` and leaves nothing behind."""
        header, port, named = proposal.header, proposal.port, self.named_transcript
        default = self._home.folder / "games" / f"{self._file_stem(header)}-{seats[0].seat}.nodealer"
        game = SavedGame(
            self._home.folder / "seats" / f"{table_name(header.id)}-{proposal.party}",
            header.raw,
            header.rules.name,
            header.names,
            started=self._surroundings.date(),
            transcript=(named or default).resolve(),
            seed=proposal.seed,
            party=proposal.party,
            seats=tuple(seats),
            order=self.order,
            bind=port.bind,
            port=port.port,
            peers=tuple(proposal.peers),
            code=self._code,
        )
        if named:  # it may have been let through as that of an unfinished game
            check_new(named)
        with ExitStack() as undo:
            undo.callback(game.delete)
            files = undo.enter_context(ExitStack())
            journal = files.enter_context(closing(Journal(game.folder)))
            game.save()
            undo.pop_all()
        files.callback(port.close)
        self.games[header.id] = game
        return Held(header, [HeldParty(game, journal, port)], files)

    def discard(self, table: bytes) -> None:
        """Forgets a table that nobody has begun."""
        self.games.pop(table).delete()

    def reopen(self, game: SavedGame, given: Path | None = None, hints: Sequence[Address] = ()) -> Held:
        """Makes it the evening's latest game. `given` is a transcript that the player has pointed to."""
        header = Header(game.header, self._rules)
        held = reopen(self._home, header, game, self._surroundings, given, self.named_transcript)
        self.games.pop(header.id, None)
        self.games[header.id] = held.parties[0].saved
        return replace(held, hints=hints)

    def put_aside(self, game: PlayedGame) -> tuple[int, ...]:
        """Stops the game. Returns the scores as they stand."""
        scores, table = game.put_aside(), game.header.id
        self.games[table] = replace(game.runners[0].saved, scores=scores)
        return scores

    def place_to_watch(self, header: Header) -> Path:
        """Raises `Problem`."""
        named, self.named_transcript = self.named_transcript, None
        if named:
            check_new(named)
        name = f"{self._file_stem(header)}-{new_seed()[:2].hex()}.nodealer"
        return (named or self._home.folder / "watched" / name).resolve()

    def count(self, report: Report, game: SavedGame | None) -> None:
        """Adds a result that we have verified to the tally. The transcript of `game` holds it."""
        assert report.header
        self.tally.add_verified(result_of(report.header, report.winners))
        if game and game.transcript:
            self.games.setdefault(game.id, game)
            self.whole[game.id] = game.transcript

    def keep_watched(self, transcript: Path, report: Report) -> None:
        game = None
        with suppress(Problem):  # the transcript is there all the same
            game = keep_watched(self._home, transcript, report, self._surroundings.date())
        if report.has_result:
            self.count(report, game)

    def learn_the_end(self, report: Report, records: Sequence[bytes], now: float) -> None:
        """Takes the `records` of another computer's transcript, which has the result in `report`."""
        assert report.header
        self._complete(report.header.id, records, now)
        self.count(report, None)

    def settle(self, *, but: SavedGame | None, now: float) -> None:
        """Brings the tally and the games' outcomes level, `but` for the game that is resumed.

        They are in different files, so a crash can come between them.
        """
        for table in sorted(self.tally.verified.difference([but.id] if but else [])):
            self._complete(table, (), now)
        for game in (self.games[table] for table in self.whole if table not in self.tally.verified):
            with suppress(Problem):
                if outcome := game.outcome:
                    self.tally.add_verified(result_of(Header(game.header, self._rules), outcome.winners))

    def _complete(self, table: bytes, records: Sequence[bytes], now: float) -> None:
        """Gives a game that we are not at its end, if that is in its own journal or in the `records`."""
        if not (saved := self.open_game(table)):
            return
        with suppress(Problem):  # it can still be resumed by hand
            header = Header(saved.header, self._rules)
            held = replace(reopen(self._home, header, saved, self._surroundings), imported=records)
            seats = {seat: LocalSeat(seat, header.players[seat].kind, Control.PROGRAM) for seat in held.seats}
            with closing(PlayedGame(held, seats, lambda notice: None, self._surroundings, now)) as game:
                game.finish_if_over(now)
            self._note_if_whole(game.lead.saved)

    def _note_if_whole(self, game: SavedGame) -> None:
        """One who went out early has a transcript that stops there."""
        if game.transcript and (outcome := game.outcome) and (outcome.winners or outcome.abandoned):
            self.whole[game.id] = game.transcript

    def _file_stem(self, header: Header) -> str:
        day = time.strftime("%Y-%m-%d", time.localtime(self._surroundings.date()))
        return f"{day}-{header.rules.name}-{header.id[:4].hex()}"
