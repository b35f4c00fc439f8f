"""A node's seats: offering keys, saving a seat when its table is fixed, and reopening one after a restart."""

import shutil
import time
from collections.abc import Collection, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from crypto.hashing import digest
from crypto.signing import SigningKey
from engine.contract import Seat
from engine.text import Problem
from p2p.commands import ComeBack, Command, HandToBot, StepAway
from p2p.computer import Computer
from p2p.judge.header import Header, SeatKind, vouch
from p2p.judge.keys import SeatKeys, new_seed
from p2p.live.game import GameEvents, IgnoredGameEvents, PlayedGame, has_result
from p2p.live.watcher import WatchedGame
from p2p.net.addresses import Address, with_host
from p2p.net.listener import Listener
from p2p.node import Node
from p2p.notices import Finished
from p2p.resume import HeldSeat, listen_again, reopen_seats
from p2p.room.interfaces import Peers
from p2p.room.messages import Offer, Records
from p2p.storage.home import SavedSeat
from p2p.storage.journal import Journal, SeatTaken
from p2p.storage.transcript import check_new


@dataclass(frozen=True)
class _Offered:
    offer: Offer
    seed: bytes
    listener: Listener
    level: str | None  # of a bot


class LiveSeats:
    """The room's `Seats`, with real files and sockets. It is used only from the room's thread."""

    def __init__(
        self, node: Node, computer: Computer, listener: Listener, code: str | None, events: GameEvents
    ) -> None:
        """`listener` is the node's lasting port."""
        self._node, self._computer, self._lasting, self._code, self._events = node, computer, listener, code, events
        self._identity = node.config.home.identity()
        self._named_transcript = node.config.transcript  # it holds only the first game
        self.host_address: Address | None = None  # at which we reached the host
        self.hints: Sequence[Address] = ()  # at which any seat may now be
        self.games: list[PlayedGame] = []  # the last is the current one; the others linger for their peers
        self._watched: WatchedGame | None = None
        self._own: _Offered | None = None
        self._bots: list[_Offered] = []
        self._used_keys: list[bytes] = []
        self._held: tuple[Header, list[HeldSeat], ExitStack, bool] | None = None  # and whether they are resumed

    def offer(self) -> Offer:
        if not self._own:
            self._own = self._new_offer(
                self._identity, SeatKind.PHONE if self._node.config.lender else SeatKind.PERSON, None
            )
        return self._own.offer

    def bot_key(self, name: str) -> bytes:
        return SigningKey(self._bot_identity(name)).public

    def offer_bots(self, bots: Sequence[tuple[str, str]]) -> list[Offer]:
        self._withdraw(*self._bots)
        self._bots = []
        for name, level in bots:
            self._bots.append(self._new_offer(self._bot_identity(name), SeatKind.BOT, level))
        return [bot.offer for bot in self._bots]

    def own_seats(self, header: Header) -> list[Seat]:
        return list(self._offers_in(header))

    def offered_keys(self, header: Header) -> Collection[bytes]:
        return self._computer.offered_for(header.id)

    def hold(self, header: Header, peers: Peers) -> None:
        offers = self._offers_in(header)
        self._own, self._bots = None if self._own in offers.values() else self._own, []
        for key in self._used_keys:
            self._computer.withdraw(key)
        self._used_keys = [each.offer.entry.signing_key for each in offers.values()]
        if self.host_address and not offers.keys() & set(header.seats_on(0)):
            peers = tuple(
                with_host(self.host_address.host, addresses, self.host_address) if player.computer == 0 else addresses
                for player, addresses in zip(header.players, peers, strict=True)
            )
        with ExitStack() as stack:
            held: list[HeldSeat] = []
            # The player's own seat is saved last: once it can be resumed, so can its bots.
            for seat, offered in sorted(offers.items(), key=lambda pair: not pair[1].level):
                self._computer.offer(offered.offer.entry.signing_key, header.id)
                stack.callback(offered.listener.close)
                held.insert(0, self._save(header, seat, offered, peers, stack))
            self._held = header, held, stack.pop_all(), False

    def reopen(self, header: Header) -> bool:
        key, config = SigningKey(self._identity).public, self._node.config
        seats = [saved for saved in config.home.seats_at(header) if not saved.is_over]
        own = [saved for saved in seats if saved.transcript and header.players[saved.seat].entry.identity == key]
        if not self.games:  # the seat is from before this node started, and may be another player's in this home
            own = [saved for saved in own if config.answers_to(saved.names[saved.seat]) and not config.sits_out]
        for saved in sorted(own, key=lambda saved: saved.names[saved.seat] != config.name):
            with suppress(SeatTaken):  # another terminal of this home is playing it
                self.hold_again(header, saved, Journal(saved.folder), None)
                return True
        bots = [saved for saved in seats if saved.level and header.run_by[saved.seat] == saved.seat]
        with ExitStack() as stack, suppress(SeatTaken):
            journals = [stack.enter_context(closing(Journal(bot.folder))) for bot in bots]
            listeners = [listen_again(bot, self._lasting.bind, None, stack) for bot in bots]
            if bots:
                self._held = header, list(map(HeldSeat, bots, journals, listeners)), stack.pop_all(), True
        return bool(self._held)

    def hold_again(self, header: Header, saved: SavedSeat, journal: Journal, transcript: Path | None) -> None:
        config = replace(self._node.config, bind=self._lasting.bind, port=None, transcript=self._named_transcript)
        with ExitStack() as stack:
            stack.callback(journal.close)
            held = reopen_seats(config, header, saved, journal, transcript, stack)
            held[0].listener.also_at = self._lasting.port
            self._held = header, held, stack.pop_all(), True

    def begin(self) -> bool:
        assert self._held
        (header, held, stack, resumed), self._held = self._held, None
        for game in self.games:
            game.stop_bots_that_play_alone()
        self.games.append(
            PlayedGame(self._node.config, header, held, stack, self._events, resumed=resumed, hints=self.hints)
        )
        self.hints = ()
        if has_seat := bool(held[0].saved.transcript):
            self._named_transcript = None
        return has_seat

    def discard(self) -> None:
        if self._held:
            (_, held, stack, _), self._held = self._held, None
            stack.close()
            for each in held:
                shutil.rmtree(each.saved.folder, ignore_errors=True)
        self._withdraw(*self._bots, self._own)
        self._own, self._bots = None, []

    def obey(self, command: Command) -> None:
        if isinstance(command, HandToBot | StepAway | ComeBack) and not (self.games and self.games[-1].is_playing):
            return
        self.games[-1].send(command)

    def put_aside(self) -> None:
        if self._watched:
            self._watched.put_aside()
            self._watched = None
        if self.games:
            self.games[-1].put_aside()

    def read_records(self, offset: int) -> Records | None:
        return self.games[-1].read_records(offset) if self.games else None

    def watch(self, header: Header) -> None:
        name = f"{_file_stem(header)}-{self._computer.token[:2].hex()}.nodealer"
        path, self._named_transcript = self._transcript_or(self._node.config.home.folder / "watched" / name), None
        self._watched = WatchedGame(header, path, self._events)

    def show(self, records: Records) -> None:
        assert self._watched
        self._watched.show(records)

    def complete_seat(self, header: Header, watched: Finished) -> None:
        """A seat that was put aside, because it had missed the end, gets that end from the file that we watched."""
        config = replace(self._node.config, bind=self._lasting.bind, port=None, transcript=None)
        own = [game for game in self.games if game.was_put_aside and game.saved.header == header.raw]
        if own and has_result(watched.report):
            own[0].wait()
            with ExitStack() as stack, suppress(Problem):  # it can still be resumed by hand
                journal = stack.enter_context(closing(Journal(own[0].saved.folder)))
                held = reopen_seats(config, header, own[0].saved, journal, watched.transcript, stack)
                self.games.insert(
                    0, PlayedGame(config, header, held, stack.pop_all(), IgnoredGameEvents(), resumed=True, hints=())
                )

    def date(self) -> int:
        return int(time.time())

    def tidy(self) -> None:
        """Closes the files of the games whose seats have all stopped."""
        for game in self.games:
            game.close_if_ended()
        self.games[:-1] = [game for game in self.games[:-1] if not game.ended]

    def close(self) -> None:
        """Stops every seat. Those that are saved stay resumable."""
        if self._watched:
            self._watched.stop()
        for game in self.games:
            game.stop()
        for game in self.games:
            game.wait()
        if self._held:
            self._held[2].close()
        self._withdraw(*self._bots, self._own)
        for key in self._used_keys:
            self._computer.withdraw(key)

    def _transcript_or(self, default: Path) -> Path:
        """The file that the player named may have been let through as that of an unfinished game."""
        if self._named_transcript:
            check_new(self._named_transcript)
        return (self._named_transcript or default).resolve()

    def _bot_identity(self, name: str) -> bytes:
        """The same each evening, so that a bot keeps its place in a tally."""
        return digest("secret/bot", self._identity, name.encode())

    def _new_offer(self, identity: bytes, kind: SeatKind, level: str | None) -> _Offered:
        seed, listener = new_seed(), Listener(self._lasting.bind, 0)
        listener.also_at = None if level else self._lasting.port
        entry = SeatKeys(seed).entry(identity)
        self._computer.offer(entry.signing_key)
        return _Offered(
            Offer(entry, vouch(self._computer.seed, kind, entry), listener.addresses()), seed, listener, level
        )

    def _withdraw(self, *offers: _Offered | None) -> None:
        for offered in filter(None, offers):
            self._computer.withdraw(offered.offer.entry.signing_key)
            offered.listener.close()

    def _offers_in(self, header: Header) -> dict[Seat, _Offered]:
        offers = {each.offer.entry: each for each in (self._own, *self._bots) if each}
        return {seat: offers[player.entry] for seat, player in enumerate(header.players) if player.entry in offers}

    def _save(self, header: Header, seat: Seat, offered: _Offered, peers: Peers, stack: ExitStack) -> HeldSeat:
        home, listener = self._node.config.home, offered.listener
        default = home.folder / "games" / f"{_file_stem(header)}-{seat}.nodealer"
        journal = stack.enter_context(closing(Journal(folder := home.seat_folder(header, seat))))
        saved = SavedSeat(
            folder=folder,
            header=header.raw,
            game=header.rules.name,
            names=header.names,
            seat=seat,
            seed=offered.seed,
            started=time.time(),
            transcript=None if offered.level else self._transcript_or(default),
            level=offered.level,
            bind=listener.bind,
            port=listener.port,
            peers=peers,
            code=self._code,
        )
        saved.save()
        return HeldSeat(saved, journal, listener)


def _file_stem(header: Header) -> str:
    return f"{time.strftime('%Y-%m-%d')}-{header.rules.name}-{header.id[:4].hex()}"
