"""Homes with past games in them, made without running a node."""

from p2p.storage.home import Home, Outcome, SavedSeat
from tests.p2p.judge.lockstep import Lockstep

JAN, EVE, ADA = (bytes([number]) * 32 for number in (1, 2, 3))  # the seeds of three other identities


def game_of(*identities, game="spicy", options=None, **seating):
    """Not yet played. The seats are called P0, P1 and so on."""
    return Lockstep(game, len(identities), options, identities=list(identities), **seating)


def keep(folder, lockstep, seat=0, started=0):
    """As a node leaves it, with no outcome unless the game is over."""
    home, header, judge = Home(folder), lockstep.header, lockstep.judge
    transcript = home.folder / "games" / f"{header.id.hex()[:8]}-{seat}.nodealer"
    transcript.parent.mkdir(parents=True, exist_ok=True)
    transcript.write_bytes(lockstep.transcript)
    table = header.raw, header.rules.name, header.names, seat, lockstep.keys[seat].seed
    place = None, "127.0.0.1", 0, ((),) * len(header.names), None
    saved = SavedSeat(home.seat_folder(header, seat), *table, started, transcript, *place)
    saved.save()
    if not judge.round:
        state = judge.protocol.game.state
        saved.finish(Outcome("valid", state.scores, state.winners(), tuple(out.seat for out in judge.outs)))
    return saved


def won_by(lockstep, seat):
    """All the others leave, once everyone has shown their key."""
    lockstep.step()
    return lockstep.remove(*(lockstep.leaving(other) for other in lockstep.judge.seats if other != seat)).play()
