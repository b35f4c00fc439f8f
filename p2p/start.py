"""The ways to a table: host one, join one, resume a game, or play again with the same people."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.contract import Seat
from engine.text import Problem
from p2p.addresses import DEFAULT_PORT, Address, read_bind, resolve
from p2p.files.home import Home, SavedSeat
from p2p.files.journal import Journal, SeatTaken
from p2p.files.stored import writing
from p2p.files.transcript import check_new
from p2p.judge.header import Charter, Games
from p2p.judge.keys import SeatKeys, new_seed
from p2p.judge.verify import read_charter
from p2p.listener import Listener
from p2p.lobby.door import Hello
from p2p.lobby.gathering import Lobby, OwnSeat
from p2p.lobby.seating import SeatingPlan
from p2p.lobby.visit import NoTable, Visit
from p2p.node import Node, Tell
from p2p.notices import Listening, Notice, Stopped
from p2p.plans import Me, Plan
from p2p.sitting import Sitting
from p2p.words import read_code

Peers = tuple[tuple[Address, ...], ...]
Taken = tuple[SavedSeat, Journal, Listener]  # a seat that this process holds


def host(me: Me, plan: Plan, tell: Tell) -> Node:
    return Node(me, tell, partial(_host, plan=plan))


def join(me: Me, address: Address, code: str | None, games: Games, tell: Tell) -> Node:
    return Node(me, tell, partial(_join, address=address, code=code, games=games))


def resume(me: Me, transcript: Path | None, games: Games, tell: Tell, peers: Sequence[Address] = ()) -> Node:
    return Node(me, tell, partial(_resume, transcript=transcript, games=games, hints=peers))


def rematch(last: Node, tell: Tell) -> Node:
    """The host opens its door again, for the same people, and a guest waits for that."""

    def run(node: Node) -> None:
        last.wait()
        saved, charter = last.saved, last.charter
        assert saved and charter
        node.me = replace(node.me, name=saved.names[saved.seat], bind=saved.bind, port=saved.port, transcript=None)
        if saved.seat:
            return _join(node, saved.peers[0][0], saved.code, {charter.rules.name: charter.rules}, last=saved)
        levels = tuple(bot.level for bot in node.me.home.seats_at(charter) if bot.level)
        guests = tuple(each.entry.identity for seat, each in enumerate(charter.players) if each.run_by == seat > 0)
        plan = Plan(charter.rules, charter.options, len(charter.players), code=saved.code, invited=guests)
        return _host(node, replace(plan, private=not guests), levels)

    return Node(last.me, tell, run)


def _host(node: Node, plan: Plan, levels: Sequence[str] = ()) -> None:
    plan = replace(plan, code=plan.code and read_code(plan.code))
    seating = SeatingPlan(plan)
    with ExitStack() as stack:
        _prepare(node.me)
        listener = _listen(node.me, 0 if plan.private else DEFAULT_PORT, stack)
        taken: list[Taken] = []

        def save(charter: Charter, peers: Peers, own: dict[Seat, OwnSeat]) -> None:
            node.charter = charter
            # The host's own seat comes last: once it can be resumed, so can its bots.
            for seat in sorted(own, reverse=True):
                taken.insert(0, _take_seat(node.me, charter, seat, own[seat], peers, plan.code, stack))

        Lobby(node, plan, seating, listener, stack).gather(levels or [plan.level] * plan.bots, save)
        _sit(node, taken)


def _join(node: Node, address: Address, code: str | None, games: Games, *, last: SavedSeat | None = None) -> None:
    """For a rematch, `last` is our seat in the game before, and we wait for the door to open."""
    code = code and read_code(code)
    with ExitStack() as stack:
        _prepare(node.me)
        own = OwnSeat(new_seed(), _listen_again(last, None, None, stack) if last else _listen(node.me, 0, stack))
        hello = Hello(node.me.name, SeatKeys(own.seed).entry(node.me.home.identity()), own.listener.addresses())
        taken: list[Taken] = []

        def save(charter: Charter, seat: Seat, peers: Peers) -> None:
            node.charter = charter
            taken.append(_take_seat(node.me, charter, seat, own, peers, code, stack))

        while not taken:
            try:
                Visit(node, address, code, hello, games).attend(save)
            except NoTable:
                if not last:
                    raise
                time.sleep(0.2)
        _sit(node, taken)


def _resume(node: Node, transcript: Path | None, games: Games, hints: Sequence[Address]) -> None:
    me = node.me
    with ExitStack() as stack:
        saved, journal = _find_seat(me.home, transcript, games)
        stack.callback(journal.close)
        charter = node.charter = Charter(saved.header, games)
        if me.transcript and me.transcript.resolve() != saved.transcript:
            check_new(me.transcript)
            saved = replace(saved, transcript=me.transcript.resolve())
        elif transcript and not (saved.transcript and saved.transcript.exists()):  # it has been moved
            saved = replace(saved, transcript=transcript.resolve())
        taken = [(saved, journal, _listen_again(saved, me.bind, me.port, stack))]
        for bot in me.home.seats_at(charter):
            if bot.level and charter.players[bot.seat].run_by == saved.seat and not bot.outcome:
                taken.append(
                    (bot, stack.enter_context(closing(Journal(bot.folder))), _listen_again(bot, me.bind, None, stack))
                )
        here = {each.seat: listener.addresses() for each, _, listener in taken}
        for at, (each, journal, listener) in enumerate(taken):
            peers = tuple(here.get(seat, known) for seat, known in enumerate(each.peers))
            taken[at] = replace(each, bind=listener.bind, port=listener.port, peers=peers), journal, listener
            taken[at][0].save()
        node.tell(Listening(here[saved.seat]))
        _sit(node, taken, resumed=True, hints=[found for hint in hints for found in resolve(hint)])


def _prepare(me: Me) -> None:
    """Whatever can fail on this computer fails before anyone else is kept waiting."""
    me.home.identity()
    if me.transcript:
        check_new(me.transcript)
    with writing(me.home.folder):
        (me.home.folder / "seats").mkdir(0o700, exist_ok=True)
    check_new(me.home.folder / "seats" / "new")


def _listen(me: Me, default_port: int, stack: ExitStack) -> Listener:
    return stack.enter_context(closing(Listener(read_bind(me.bind), default_port if me.port is None else me.port)))


def _take_seat(
    me: Me, charter: Charter, seat: Seat, own: OwnSeat, peers: Peers, code: str | None, stack: ExitStack
) -> Taken:
    folder, game, listener = me.home.seat_folder(charter, seat), charter.rules.name, own.listener
    default = me.home.folder / "games" / f"{time.strftime('%Y-%m-%d')}-{game}-{charter.id[:4].hex()}-{seat}.nodealer"
    transcript = None if own.level else (me.transcript or default).resolve()
    journal = stack.enter_context(closing(Journal(folder)))
    saved = SavedSeat(
        folder,
        charter.raw,
        game,
        charter.names,
        seat,
        own.seed,
        time.time(),
        transcript,
        own.level,
        listener.bind,
        listener.port,
        peers,
        code,
    )
    saved.save()
    return saved, journal, listener


def _find_seat(home: Home, transcript: Path | None, games: Games) -> tuple[SavedSeat, Journal]:
    if transcript:
        seats = [saved for saved in home.games() if saved.transcript == transcript.resolve()][:1]
        seats = seats or [saved for saved in home.seats_at(_charter_of(transcript, games)) if saved.transcript]
        problem = Problem("No seat of that game is kept in {home}. Resume it where you played it.", home=home.folder)
    else:
        seats = [saved for saved in home.games() if not saved.outcome]
        problem = Problem("There is no unfinished game in {home}. 'nodealer games' lists past ones.", home=home.folder)
    for saved in seats:
        # Another terminal may be playing one seat of the latest game while its other seat waits to be resumed.
        if saved.header == seats[0].header:
            try:
                return saved, Journal(saved.folder)
            except SeatTaken as taken:
                problem = taken
    raise problem


def _charter_of(transcript: Path, games: Games) -> Charter:
    try:
        if not transcript.is_file():
            raise Problem("There is no file {path}. Check its name and folder.", path=transcript)
        with transcript.open("rb") as file:
            try:
                return read_charter(file, games)
            except Problem as problem:
                raise Problem("{path} cannot be resumed. {flaw}", path=transcript, flaw=problem.text) from None
    except OSError as error:
        raise Problem("{path} cannot be read: {reason}.", path=transcript, reason=error.strerror) from None


def _listen_again(saved: SavedSeat, bind: str | None, port: int | None, stack: ExitStack) -> Listener:
    """As it was, if that can be. Peers learn a new port from our heartbeats."""
    bind = read_bind(bind or saved.bind)
    if port is None:
        with suppress(Problem):
            return stack.enter_context(closing(Listener(bind, saved.port)))
    return stack.enter_context(closing(Listener(bind, port or 0)))


def _sit(node: Node, taken: Sequence[Taken], *, resumed: bool = False, hints: Sequence[Address] = ()) -> None:
    """Play the first seat, and run the others as bots, each a whole node with its own thread and sockets."""
    charter, troubles = node.charter, []
    assert charter

    def watch(notice: Notice) -> None:
        if isinstance(notice, Stopped) and notice.problem:
            troubles.append(notice.problem)
            node.stop()

    def run(seat: Taken, bots: Sequence[Node] = ()) -> Callable[[Node], None]:
        return lambda runner: Sitting(runner, charter, seat[0], bots).play(*seat[1:], resumed=resumed, hints=hints)

    bots = [Node(node.me.played_by(str(seat[0].level)), watch, run(seat)) for seat in taken[1:]]
    node.saved = taken[0][0]
    try:
        run(taken[0], bots)(node)
    except BaseException:
        for bot in bots:
            bot.stop()
        raise
    finally:
        for bot in bots:
            bot.wait()
        if troubles:
            raise troubles[0]
